//! What the page may ask of the shell.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use baleen_runtime::{Errand, Notice};
use baleen_store::{Blobs, Fault, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::StreamExt;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tauri::ipc::{Channel, InvokeBody, Request, Response};
use tauri::{AppHandle, State};
use tokio::sync::{Notify, watch};
use tokio::task::JoinHandle;

use crate::link::Link;
use crate::platform::notifications;

/// Each message to the page costs a script evaluation, so notices go in one batch a frame.
const FRAME: Duration = Duration::from_millis(16);
const MAX_BATCH: usize = 1024;

#[derive(Default)]
pub struct Listener {
    /// The task that feeds the page. A reload replaces it.
    feed: Mutex<Option<JoinHandle<()>>>,
    /// The page begins to listen once it is on screen.
    pub first_frame: Notify,
    /// While this is set, notices wait. If too many do, the page gets a reset instead.
    pub paused: watch::Sender<bool>,
}

#[tauri::command]
pub async fn call(
    app: AppHandle,
    link: State<'_, Arc<Link>>,
    command: String,
    input: Option<Value>,
) -> Result<Response> {
    let (route, input) = (link.reach().await?, input.unwrap_or_default());
    let output = cfg_select! {
        target_os = "android" => crate::android::permissions::call(&route, &command, input).await?,
        _ => route.call(&command, input).await?,
    };
    if let Some(errand) = Errand::of(&command, &output) {
        notifications::follow(app, errand);
    }
    Ok(Response::new(String::from(Box::<str>::from(output))))
}

#[tauri::command]
pub async fn listen(
    link: State<'_, Arc<Link>>,
    listener: State<'_, Listener>,
    channel: Channel<Vec<Notice>>,
) -> Result<()> {
    let batches = link.inner().clone().notices().ready_chunks(MAX_BATCH);
    let mut paused = listener.paused.subscribe();
    let feed = async move {
        let mut batches = pin!(batches);
        while let Some(batch) = batches.next().await
            && paused.wait_for(|paused| !paused).await.is_ok()
            && channel.send(batch).is_ok()
        {
            tokio::time::sleep(FRAME).await;
        }
    };
    listener.feed.lock().replace(tokio::spawn(feed)).inspect(JoinHandle::abort);
    listener.first_frame.notify_one();
    Ok(())
}

/// For files that the page holds, from the picker or the clipboard. The size is checked when they are added.
#[cfg_attr(mobile, expect(dead_code, reason = "Android's WebView sends no raw bytes"))]
#[tauri::command]
pub async fn upload(link: State<'_, Arc<Link>>, request: Request<'_>) -> Result<Value> {
    let InvokeBody::Raw(content) = request.body() else {
        return Err(Fault::invalid("An upload must be raw bytes."));
    };
    Ok(json!({"blob": Blobs::of(&link.folder).put(content.as_slice(), u64::MAX).await?}))
}

#[tauri::command]
pub async fn download(link: State<'_, Arc<Link>>, blob: String) -> Result<Response> {
    if let Ok(path) = Blobs::of(&link.folder).path(&blob) {
        return Ok(Response::new(tokio::fs::read(path).await?));
    }
    // A rendered page is only in the memory of the folder's owner, which may be another process.
    let picture = link.reach().await?.call("documents.rendered", json!({"blob": blob})).await?;
    let picture: Value = serde_json::from_str(picture.get())?;
    let bytes = BASE64_STANDARD.decode(picture["base64"].as_str().unwrap_or_default());
    Ok(Response::new(bytes.map_err(Fault::internal)?))
}
