//! Windows, macOS and Linux: how the app starts and ends.

mod dialogs;
#[cfg(target_os = "linux")]
mod graphics;
mod links;
mod login;
mod menus;
pub mod notifications;
mod options;
mod placement;
mod plugins;
mod preferences;
mod terminal;
mod tray;
mod updates;
mod window;

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use baleen_runtime::local::Instance;
use baleen_runtime::{Launch, Share, stop_signal};
use baleen_store::settings::Overrides;
use baleen_store::{Fault, Folder, Result};
use serde::{Deserialize, Serialize};
use tauri::async_runtime::{block_on, spawn};
use tauri::{AppHandle, Manager, RunEvent};
use tokio::time::{sleep, timeout};

use crate::ipc::Listener;
use crate::link::Link;
use crate::{ipc, shares};

/// A page that has not drawn by then holds nothing up.
const FIRST_FRAME_WITHIN: Duration = Duration::from_secs(3);
/// The page's first reads go before the tray.
const AFTER_FIRST_FRAME: Duration = Duration::from_millis(300);

/// What a launch asks of the window, whether that is its own or an earlier launch's.
#[derive(Serialize, Deserialize)]
struct Request {
    show: bool,
    share: Share,
}

/// Must be called before the process has a second thread.
pub fn run() -> ExitCode {
    #[cfg(target_os = "linux")]
    graphics::avoid_blank_window();
    match start() {
        Ok(()) => ExitCode::SUCCESS,
        Err(fault) => {
            dialogs::cannot_start(fault);
            ExitCode::FAILURE
        }
    }
}

fn start() -> Result<()> {
    let Launch { hidden, data_dir, files } = Launch::parse(std::env::args_os().skip(1))?;
    let folder = data_dir.as_deref().map_or_else(Folder::locate, Folder::at)?;
    let request = Request { show: !hidden || !files.is_empty(), share: Share::of_files(files) };
    let Some(instance) = block_on(Instance::claim(&folder, &request))? else { return Ok(()) };
    let overrides = Overrides::from_environment()?;
    let stop = block_on(async { survive_hangup().and_then(|()| stop_signal()) })?;
    let link = crate::start_link(Link::new(folder, overrides));

    let mut context = crate::context();
    updates::configure(context.config_mut());
    let app = tauri::Builder::default()
        .invoke_handler(tauri::generate_handler![
            ipc::call,
            ipc::listen,
            ipc::upload,
            ipc::download,
            shares::take_shares,
            links::open_link,
            dialogs::save_file,
            dialogs::pick_files,
            dialogs::pick_folder,
            options::desktop_options,
            options::set_desktop_option,
            terminal::find_command_line,
            updates::check_update,
            updates::install_update,
        ])
        .manage(Listener::default())
        .manage(shares::Shares::default())
        .manage(link)
        .manage(updates::Downloaded::default())
        .plugin(tauri_plugin_store::Builder::new().build())
        .on_menu_event(menus::act)
        .on_window_event(window::handle)
        .setup(move |app| {
            let app = app.handle();
            shares::push(app, request.share);
            match preferences::open(app)
                .and_then(|()| window::open(app, request.show).map_err(Fault::internal))
            {
                Ok(()) => drop(spawn(serve_desktop(app.clone(), request.show))),
                Err(fault) => dialogs::give_up(app, fault),
            }
            Ok(())
        })
        .build(context)
        .map_err(Fault::internal)?;

    let handle = app.handle().clone();
    spawn(async move {
        stop.await;
        handle.exit(0);
    });
    let handle = app.handle().clone();
    let launches = spawn(async move {
        loop {
            take(&handle, instance.next().await);
        }
    });
    app.run(move |app, event| match event {
        RunEvent::ExitRequested { .. } => placement::remember(app),
        RunEvent::Exit => {
            // From here a new launch opens a window of its own.
            launches.abort();
            block_on(app.state::<Arc<Link>>().close());
            updates::restart_if_installed(app);
        }
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => window::reveal(app),
        #[cfg(target_os = "macos")]
        RunEvent::Opened { urls } => {
            let files = urls.iter().filter_map(|url| url.to_file_path().ok());
            take(app, Request { show: true, share: Share::of_files(files) });
        }
        _ => {}
    });
    Ok(())
}

fn take(app: &AppHandle, Request { show, share }: Request) {
    shares::push(app, share);
    if show {
        window::reveal(app);
    }
}

/// Everything that can wait until the page is on screen.
async fn serve_desktop(app: AppHandle, shown: bool) {
    if shown {
        let _ = timeout(FIRST_FRAME_WITHIN, app.state::<Listener>().first_frame.notified()).await;
        sleep(AFTER_FIRST_FRAME).await;
    }
    let stay_reachable = async {
        if !shown && !tray::appears(&app).await {
            window::reveal(&app);
        }
    };
    tokio::join!(menus::keep_current(&app), stay_reachable, updates::keep_looking(&app));
}

/// At logout, SIGHUP comes right behind SIGTERM and would cut the stop short.
fn survive_hangup() -> Result<()> {
    #[cfg(unix)]
    drop(tokio::signal::unix::signal(tokio::signal::unix::SignalKind::hangup())?);
    Ok(())
}
