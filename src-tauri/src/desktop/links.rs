//! Links open in the user's own browser or mail program.

use baleen_store::{Fault, Result};
use tauri::Url;

#[tauri::command]
pub async fn open_link(url: Url) -> Result<()> {
    crate::check_link(&url)?;
    tauri_plugin_opener::open_url(url, None::<&str>).map_err(Fault::internal)
}
