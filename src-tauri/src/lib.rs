//! The window around the runtime. This is the only code that knows Tauri.
//!
//! What every platform has is here. A platform's module starts the app, and adds what only it has.

#[cfg(target_os = "android")]
mod android;
#[cfg(desktop)]
mod desktop;
mod ipc;
mod link;
mod shares;
mod words;

use std::sync::Arc;

use tauri::{Context, Url};

#[cfg(target_os = "android")]
use android as platform;
#[cfg(desktop)]
use desktop as platform;
#[cfg(desktop)]
pub use desktop::run;
use link::Link;

fn context() -> Context {
    tauri::generate_context!()
}

/// The runtime opens while the WebView starts. A failure comes back with the window's first call.
fn start_link(link: Link) -> Arc<Link> {
    let link = Arc::new(link);
    let early = link.clone();
    tauri::async_runtime::spawn(async move { drop(early.reach().await) });
    link
}

/// The window never leaves the app, whatever is clicked or dropped in it.
fn is_own_page(url: &Url) -> bool {
    url.scheme() == "tauri" || url.host_str() == Some("tauri.localhost")
}

/// Any other scheme could start a program.
fn check_link(url: &Url) -> baleen_store::Result<()> {
    match url.scheme() {
        "http" | "https" | "mailto" => Ok(()),
        _ => Err(baleen_store::Fault::invalid("Only web and mail links can be opened.")),
    }
}
