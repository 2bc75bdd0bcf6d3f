//! Tells the user of what ended while they looked elsewhere.

use std::sync::{Arc, Once};

use baleen_runtime::Errand;
use baleen_store::{Fault, Result, report};
use tauri::{AppHandle, Manager, Wry};
use tauri_plugin_notification::Notification;
use tokio::task::block_in_place;

use super::preferences::NOTIFICATIONS;
use super::{plugins, window};
use crate::link::Link;
use crate::words::Words;

pub fn follow(app: AppHandle, errand: Errand) {
    tauri::async_runtime::spawn(async move {
        let link = app.state::<Arc<Link>>();
        let news = async { errand.news(&link.reach().await?, || block_in_place(|| is_in_front(&app))).await };
        // If the run cannot be followed, the page says why.
        if let Ok(Some(news)) = news.await {
            report(show(&app, &Words::of_user(&link).await.news(news)));
        }
    });
}

pub fn show(app: &AppHandle, text: &str) -> Result<()> {
    static CLICKS: Once = Once::new();
    if !NOTIFICATIONS.get(app) {
        return Ok(());
    }
    let service: &Notification<Wry> = plugins::state(app, tauri_plugin_notification::init)?;
    let app = app.clone();
    CLICKS.call_once(|| drop(service.on_action(move |_| window::reveal(&app))));
    service.builder().title("Baleen").body(text).show().map_err(Fault::internal)
}

fn is_in_front(app: &AppHandle) -> bool {
    window::find(app).is_some_and(|window| window.is_focused().unwrap_or(false))
}
