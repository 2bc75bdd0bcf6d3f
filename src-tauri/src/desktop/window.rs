//! Opening, closing and bringing back the window.

use tauri::{AppHandle, Manager, WebviewWindow, WebviewWindowBuilder, Window, WindowEvent};

use super::preferences::CLOSE_TO_TRAY;
use super::{placement, tray};

pub fn open(app: &AppHandle, visible: bool) -> tauri::Result<()> {
    let window = WebviewWindowBuilder::from_config(app, &app.config().app.windows[0])?;
    let window = placement::restore(app, window.on_navigation(crate::is_own_page))?;
    window.visible(visible).build().map(drop)
}

pub fn find(app: &AppHandle) -> Option<WebviewWindow> {
    app.get_webview_window(&app.config().app.windows[0].label)
}

pub fn reveal(app: &AppHandle) {
    let handle = app.clone();
    let _ = app.run_on_main_thread(move || {
        // Looked for only now, because a second launch can come before the window is made.
        let Some(window) = find(&handle) else { return };
        // Tauri's calls are queued there, and would skip focusing a window that is not yet shown.
        #[cfg(target_os = "linux")]
        if let Ok(window) = window.gtk_window() {
            use gtk::prelude::{GtkWindowExt, WidgetExt};
            window.show_all();
            window.present();
        }
        #[cfg(not(target_os = "linux"))]
        let _ = (window.show(), window.unminimize(), window.set_focus());
    });
}

pub fn handle(window: &Window, event: &WindowEvent) {
    match event {
        WindowEvent::Moved(_) | WindowEvent::Resized(_) => {
            placement::remember_when_still(window.app_handle())
        }
        WindowEvent::CloseRequested { api, .. } => {
            api.prevent_close();
            placement::remember(window.app_handle());
            tauri::async_runtime::spawn(close(window.clone()));
        }
        _ => {}
    }
}

/// The app runs on without its window only where the user can see a way back to it.
async fn close(window: Window) {
    let app = window.app_handle();
    let runs_on = CLOSE_TO_TRAY.get(app) && tray::is_shown(app).await;
    let _ = window.hide();
    if !runs_on {
        app.exit(0);
    }
}
