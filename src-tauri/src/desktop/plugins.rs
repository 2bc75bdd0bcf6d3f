//! Plugins are added on first use: start-up does not wait for them, and the page, which exists by
//! then, gets none of their scripts.

use baleen_store::{Fault, Result};
use tauri::plugin::Plugin;
use tauri::{AppHandle, Manager, Wry};

/// A plugin's state. Not for the main thread, which may hold the list of plugins.
pub fn state<T: Send + Sync + 'static, P: Plugin<Wry> + 'static>(
    app: &AppHandle,
    plugin: impl FnOnce() -> P,
) -> Result<&T> {
    if app.try_state::<T>().is_none() {
        app.plugin_boxed(Box::new(plugin())).map_err(Fault::internal)?;
    }
    Ok(app.state::<T>().inner())
}
