//! Wires Baleen together. Every interface is a thin layer over [`Runtime`] and its command table.

pub mod commands;
mod describe;
mod errand;
mod keys;
pub mod lan;
mod launch;
pub mod local;
mod notices;
pub mod phone;
mod runtime;
mod share;
mod signals;
mod storage;

pub use baleen_meter::TOKEN_KEY;
pub use commands::{Caller, Via};
pub use describe::{openapi, typescript};
pub use errand::{Errand, News};
pub use keys::{Grant, Key, Keys, Scope};
pub use launch::Launch;
pub use notices::Notice;
pub use runtime::{Host, PortState, Runtime};
pub use share::Share;
pub use signals::stop_signal;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
