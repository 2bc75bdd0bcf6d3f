//! Tells the user of what ended while the app was out of sight.

use std::sync::Arc;

use baleen_runtime::Errand;
use baleen_store::{blocking, report};
use tauri::{AppHandle, Manager};

use super::device;
use crate::link::Link;
use crate::words::Words;

pub fn follow(app: AppHandle, errand: Errand) {
    tauri::async_runtime::spawn(async move {
        let link = app.state::<Arc<Link>>();
        let news = async { errand.news(&link.reach().await?, || device::is_shown().unwrap_or(false)).await };
        // If the run cannot be followed, the page says why.
        if let Ok(Some(news)) = news.await {
            let text = Words::of_user(&link).await.news(news);
            report(blocking(move || device::announce(&text)).await);
        }
    });
}
