//! The data folder: database, snapshots, blobs, secrets, settings and the change feed.
//!
//! Knows no feature. Each feature's crate brings its own [`Schema`] and SQL.

mod blobs;
mod db;
mod fault;
mod feed;
mod folder;
mod heap;
mod http;
pub mod keywords;
mod lock;
mod migrations;
mod page;
mod secrets;
pub mod settings;
mod snapshots;
mod sql;
mod usage;

pub use blobs::Blobs;
pub use db::{Db, Tx};
pub use fault::{Code, Fault, Result};
pub use feed::{Change, Feed, Topic};
pub use folder::Folder;
pub use heap::{limit_heaps, trim as trim_heap};
pub use http::{BUNDLED_ROOTS, http_client};
pub use lock::try_lock;
pub use migrations::Schema;
pub use page::{Page, Paging};
pub use rusqlite::{Connection, Row};
pub use secrets::{Secret, Secrets};
pub use settings::{Settings, SettingsStore};
pub use snapshots::{Snapshot, Snapshots};
pub use sql::{Json, Name, Query};
pub use usage::Usage;

/// A UUIDv7: ids sort by the time they were made.
pub fn new_id() -> String {
    uuid::Uuid::now_v7().to_string()
}

/// Milliseconds since the epoch.
pub fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

/// The length in UTF-16 code units, in which every offset of the API is given.
pub fn utf16_len(text: &str) -> u32 {
    text.chars().map(|c| c.len_utf16() as u32).sum()
}

/// Runs disk or CPU work off the async threads.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(Fault::internal)?
}

/// For work that nobody is waiting for.
pub fn report(outcome: Result<()>) {
    use std::io::Write;
    if let Err(fault) = outcome {
        let _ = writeln!(std::io::stderr(), "baleen: {fault}");
    }
}

/// Reads a typed value from JSON; a failure names the field.
pub fn from_json<T: serde::de::DeserializeOwned>(value: serde_json::Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| Fault::invalid(error.to_string()))
}
