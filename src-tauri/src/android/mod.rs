//! Android: how the app starts, and outlives its activities. The Kotlin side is in `android/`.

mod commands;
mod device;
mod jvm;
pub mod notifications;
pub mod permissions;
mod service;
mod share_sheet;

use baleen_runtime::phone::Uploads;
use baleen_store::settings::Overrides;
use baleen_store::{Fault, Folder, Result, report};
use tauri::async_runtime::spawn;
use tauri::{AppHandle, Builder, Manager, RunEvent, WebviewWindowBuilder, WindowEvent};

use crate::link::Link;
use crate::{ipc, shares};

/// Runs once in a process, on a thread of its own, when the first activity is created.
#[tauri::mobile_entry_point]
fn enter() {
    if let Err(fault) = start() {
        report(device::toast(&fault.message));
    }
}

fn start() -> Result<()> {
    let private = device::private_folder()?;
    baleen_extract::parse_in_app(private.join("parsing"), device::read_scan);
    baleen_runtime::phone::spare_metered_networks(|| device::is_metered().unwrap_or(false));
    // res/xml/data_extraction_rules.xml names this folder.
    let link = crate::start_link(Link::new(Folder::at(&private.join("data"))?, Overrides::default()));

    let app = Builder::default()
        .manage(link.clone())
        .manage(ipc::Listener::default())
        .manage(shares::Shares::default())
        .manage(Uploads::default())
        .invoke_handler(tauri::generate_handler![
            ipc::call,
            ipc::listen,
            ipc::download,
            shares::take_shares,
            commands::upload_part,
            commands::save_file,
            commands::open_link,
            commands::paint_bars,
        ])
        .setup(|app| Ok(open_window(app.handle(), None)?))
        .build(crate::context())
        .map_err(Fault::internal)?;

    spawn(service::follow_duties(link.clone()));
    spawn(share_sheet::take_all(app.handle().clone(), link.clone()));
    spawn(permissions::regain_local_network(app.handle().clone(), link));
    app.run(|app, event| match event {
        // The activity was swiped away. Runs go on, and Android ends the process when it sees fit.
        RunEvent::ExitRequested { api, .. } => api.prevent_exit(),
        // Without a window of its own, the next activity of this process would stay blank.
        RunEvent::ActivityRequested { activity_id, .. } => {
            pause_notices(app, false);
            report(open_window(app, Some(activity_id)));
        }
        RunEvent::WindowEvent { event: WindowEvent::Suspended, .. } => pause_notices(app, true),
        RunEvent::WindowEvent { event: WindowEvent::Resumed, .. } => pause_notices(app, false),
        _ => {}
    });
    Ok(())
}

/// wry's queue to the UI thread holds eight messages, and that thread adds one itself as an activity is
/// destroyed or made anew. If an answer's text had filled the queue, it would wait for itself for ever.
fn pause_notices(app: &AppHandle, paused: bool) {
    app.state::<ipc::Listener>().paused.send_replace(paused);
}

/// Each has a label of its own, because an activity may be created before the last one is destroyed.
fn open_window(app: &AppHandle, activity: Option<i32>) -> Result<()> {
    let mut config = app.config().app.windows[0].clone();
    config.label = activity.map_or("activity-first".into(), |id| format!("activity-{id}"));
    let mut window = WebviewWindowBuilder::from_config(app, &config).map_err(Fault::internal)?;
    if let Some(id) = activity {
        window = window.activity_id(id);
    }
    window.on_navigation(crate::is_own_page).build().map(drop).map_err(Fault::internal)
}
