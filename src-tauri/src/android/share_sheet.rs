//! Takes what other apps share, one share at a time.

use std::sync::Arc;

use baleen_runtime::Share;
use baleen_runtime::phone::Sent;
use baleen_store::{Result, blocking};
use tauri::AppHandle;

use super::device;
use crate::link::Link;
use crate::shares;

pub async fn take_all(app: AppHandle, link: Arc<Link>) {
    loop {
        let share = take_next(&link).await;
        shares::push(&app, share.unwrap_or_else(|fault| Share { refused: vec![fault], ..Share::default() }));
    }
}

async fn take_next(link: &Link) -> Result<Share> {
    // It fails if the intent holds something that only its sender can unpack.
    let described = blocking(device::next_share).await.map_err(|_| Sent::not_understood())?;
    let sent: Sent = serde_json::from_str(&described)?;
    Ok(sent.receive(&link.runtime().await?, device::copy_shared).await)
}
