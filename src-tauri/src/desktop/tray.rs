//! The icon that keeps the app within reach while its window is closed.

use std::time::Duration;

use tauri::menu::Menu;
use tauri::tray::{MouseButton, MouseButtonState, TrayIconBuilder, TrayIconEvent};
use tauri::{AppHandle, Wry};
use tokio::time::{sleep, timeout};

use super::window;

const ID: &str = "baleen";
/// At login the desktop's panel may start after the app.
const PANEL_STARTS_WITHIN: Duration = Duration::from_secs(10);
const LOOK_EVERY: Duration = Duration::from_millis(250);

/// Makes the icon, or gives it a new menu.
pub fn show(app: &AppHandle, menu: Menu<Wry>) -> tauri::Result<()> {
    if let Some(tray) = app.tray_by_id(ID) {
        return tray.set_menu(Some(menu));
    }
    // In macOS's menu bar any click opens the menu, and a title would be drawn beside the icon.
    let in_menu_bar = cfg!(target_os = "macos");
    TrayIconBuilder::with_id(ID)
        .icon(tauri::include_image!("icons/32x32.png"))
        .title(if in_menu_bar { "" } else { "Baleen" })
        .tooltip("Baleen")
        .menu(&menu)
        .show_menu_on_left_click(in_menu_bar)
        .on_tray_icon_event(move |tray, event| {
            if let TrayIconEvent::Click { button, button_state, .. } = event
                && (button, button_state) == (MouseButton::Left, MouseButtonState::Up)
                && !in_menu_bar
            {
                window::reveal(tray.app_handle());
            }
        })
        .build(app)
        .map(drop)
}

/// Whether the user can see the icon now.
pub async fn is_shown(app: &AppHandle) -> bool {
    app.tray_by_id(ID).is_some() && has_host().await
}

pub async fn appears(app: &AppHandle) -> bool {
    let shown = async {
        while !is_shown(app).await {
            sleep(LOOK_EVERY).await;
        }
    };
    timeout(PANEL_STARTS_WITHIN, shown).await.is_ok()
}

/// Making the icon succeeds even where nothing will draw it, as on plain GNOME.
#[cfg(target_os = "linux")]
async fn has_host() -> bool {
    const WATCHER: &str = "org.kde.StatusNotifierWatcher";
    const ANSWERS_WITHIN: Duration = Duration::from_secs(2);
    let ask = async {
        let bus = zbus::Connection::session().await?;
        let watcher = zbus::Proxy::new(&bus, WATCHER, "/StatusNotifierWatcher", WATCHER).await?;
        watcher.get_property::<bool>("IsStatusNotifierHostRegistered").await
    };
    matches!(timeout(ANSWERS_WITHIN, ask).await, Ok(Ok(true)))
}

#[cfg(not(target_os = "linux"))]
async fn has_host() -> bool {
    true
}
