//! The window's size and place, from one start to the next. All in logical pixels.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tauri::{AppHandle, LogicalPosition, LogicalSize, Monitor, WebviewWindow, WebviewWindowBuilder, Wry};

use super::preferences;

const KEY: &str = "window";
/// A window changes size before it reports being maximised, so it is measured only at rest.
const STILL_AFTER: Duration = Duration::from_millis(400);
const TITLE_BAR: f64 = 40.0;

/// While the window is maximised, `area` is where it will return to.
#[derive(Default, Serialize, Deserialize)]
struct Placement {
    area: Option<Area>,
    maximized: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Area {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

impl Area {
    fn new(LogicalPosition { x, y }: LogicalPosition<f64>, size: LogicalSize<f64>) -> Self {
        Self { x, y, width: size.width, height: size.height }
    }

    fn usable_on(monitor: &Monitor) -> Self {
        let (area, scale) = (monitor.work_area(), monitor.scale_factor());
        Self::new(area.position.to_logical(scale), area.size.to_logical(scale))
    }

    /// How much of this lies on `screen`, or for an area that is off it, minus how far away it is.
    fn affinity(self, screen: Self) -> f64 {
        let across = (self.x + self.width).min(screen.x + screen.width) - self.x.max(screen.x);
        let down = (self.y + self.height).min(screen.y + screen.height) - self.y.max(screen.y);
        if across > 0.0 && down > 0.0 { across * down } else { across.min(0.0) + down.min(0.0) }
    }

    /// Shrunk and moved as little as it takes to lie wholly on `screen`.
    fn onto(self, screen: Self) -> Self {
        let (width, height) = (self.width.min(screen.width), self.height.min(screen.height - TITLE_BAR));
        Self {
            x: self.x.min(screen.x + screen.width - width).max(screen.x),
            y: self.y.min(screen.y + screen.height - TITLE_BAR - height).max(screen.y),
            width,
            height,
        }
    }
}

type Builder<'a> = WebviewWindowBuilder<'a, Wry, AppHandle>;

/// The screen that the window was on may be gone, or smaller now.
pub fn restore<'a>(app: &AppHandle, window: Builder<'a>) -> tauri::Result<Builder<'a>> {
    let Placement { area, maximized } = preferences::get(app, KEY).unwrap_or_default();
    let window = window.maximized(maximized);
    let Some(area) = area else { return Ok(window.prevent_overflow()) };
    let screens = app.available_monitors()?;
    let nearest =
        screens.iter().map(Area::usable_on).max_by(|a, b| area.affinity(*a).total_cmp(&area.affinity(*b)));
    let Area { x, y, width, height } = nearest.map_or(area, |screen| area.onto(screen));
    Ok(window.position(x, y).inner_size(width, height))
}

pub fn remember_when_still(app: &AppHandle) {
    static CHANGES: AtomicU64 = AtomicU64::new(0);
    let (app, change) = (app.clone(), CHANGES.fetch_add(1, Ordering::Relaxed) + 1);
    tauri::async_runtime::spawn(async move {
        tokio::time::sleep(STILL_AFTER).await;
        if CHANGES.load(Ordering::Relaxed) == change {
            let _ = app.clone().run_on_main_thread(move || remember(&app));
        }
    });
}

/// Only on the main thread.
pub fn remember(app: &AppHandle) {
    let before = preferences::get(app, KEY).unwrap_or_default();
    if let Some(Ok(Some(placement))) = super::window::find(app).map(|window| measure(&window, before)) {
        // A full disk has its message elsewhere.
        let _ = preferences::set(app, KEY, placement);
    }
}

fn measure(window: &WebviewWindow, before: Placement) -> tauri::Result<Option<Placement>> {
    if !window.is_visible()? || window.is_minimized()? || window.is_fullscreen()? {
        return Ok(None);
    }
    let maximized = window.is_maximized()?;
    Ok(Some(Placement { area: if maximized { before.area } else { Some(area_of(window)?) }, maximized }))
}

/// Tauri's size includes the frame and shadow that GTK draws on Wayland, so it would grow at each start.
#[cfg(target_os = "linux")]
fn area_of(window: &WebviewWindow) -> tauri::Result<Area> {
    use gtk::prelude::GtkWindowExt;
    let window = window.gtk_window()?;
    Ok(Area::new(window.position().into(), window.size().into()))
}

#[cfg(not(target_os = "linux"))]
fn area_of(window: &WebviewWindow) -> tauri::Result<Area> {
    let scale = window.scale_factor()?;
    Ok(Area::new(window.outer_position()?.to_logical(scale), window.inner_size()?.to_logical(scale)))
}
