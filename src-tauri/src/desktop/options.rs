//! The switches of Settings → Desktop.

use baleen_store::Result;
use serde::{Deserialize, Serialize};
use tauri::AppHandle;

use super::preferences::{CLOSE_TO_TRAY, LOOK_FOR_UPDATES, NOTIFICATIONS};
use super::{login, tray, updates};

/// An option that this desktop does not have is null.
#[derive(Serialize)]
pub struct Options {
    close_to_tray: Option<bool>,
    start_at_login: bool,
    notifications: bool,
    look_for_updates: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Name {
    CloseToTray,
    StartAtLogin,
    Notifications,
    LookForUpdates,
}

#[tauri::command]
pub async fn desktop_options(app: AppHandle) -> Result<Options> {
    Ok(Options {
        close_to_tray: tray::is_shown(&app).await.then(|| CLOSE_TO_TRAY.get(&app)),
        start_at_login: login::is_on(&app)?,
        notifications: NOTIFICATIONS.get(&app),
        look_for_updates: updates::are_configured(&app).then(|| LOOK_FOR_UPDATES.get(&app)),
    })
}

#[tauri::command]
pub async fn set_desktop_option(app: AppHandle, name: Name, on: bool) -> Result<Options> {
    match name {
        Name::CloseToTray => CLOSE_TO_TRAY.set(&app, on),
        Name::StartAtLogin => login::set(&app, on),
        Name::Notifications => NOTIFICATIONS.set(&app, on),
        Name::LookForUpdates => LOOK_FOR_UPDATES.set(&app, on),
    }?;
    desktop_options(app).await
}
