//! What the page may ask only on Android, or is answered differently there.

use std::sync::Arc;

use baleen_runtime::phone::{Part, Uploads};
use baleen_store::{Code, Fault, Result, blocking};
use tauri::{State, Url};

use super::device;
use crate::link::Link;

#[tauri::command]
pub async fn upload_part(
    link: State<'_, Arc<Link>>,
    uploads: State<'_, Uploads>,
    part: Part,
) -> Result<Option<String>> {
    uploads.receive(&link.runtime().await?, part).await
}

/// Among the phone's downloads. Gives the path.
#[tauri::command]
pub async fn save_file(name: String, text: String) -> Result<String> {
    let saved = blocking(move || device::save_download(&name, &text)).await;
    saved.map_err(|fault| Fault { code: Code::Storage, ..fault })
}

#[tauri::command]
pub async fn open_link(url: Url) -> Result<()> {
    crate::check_link(&url)?;
    blocking(move || device::open_link(url.as_str())).await
}

/// The system's bars lie outside the page, and take its colour.
#[tauri::command]
pub async fn paint_bars(color: [u8; 3], dark: bool) -> Result<()> {
    blocking(move || device::paint_bars(color, dark)).await
}
