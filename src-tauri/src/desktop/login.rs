//! Starting at login. The system's entry is the only record, so its own settings can turn it off too.

use std::path::Path;
use std::sync::Arc;

use auto_launch::{AutoLaunch, AutoLaunchBuilder, WindowsEnableMode};
use baleen_runtime::Launch;
use baleen_store::{Code, Fault, Result};
use tauri::{AppHandle, Manager};

use crate::link::Link;

pub fn is_on(app: &AppHandle) -> Result<bool> {
    entry(app)?.is_enabled().map_err(refused)
}

pub fn set(app: &AppHandle, on: bool) -> Result<()> {
    let entry = entry(app)?;
    if on { entry.enable() } else { entry.disable() }.map_err(refused)
}

fn entry(app: &AppHandle) -> Result<AutoLaunch> {
    let program = tauri::process::current_binary(&app.env())?;
    // The folder is named because a login session may not have the variables that chose it.
    let folder = quoted(app.state::<Arc<Link>>().folder.path());
    AutoLaunchBuilder::new()
        .set_app_name("Baleen")
        .set_app_path(&quoted(&program))
        .set_args(&[Launch::HIDDEN, Launch::DATA_DIR, &folder])
        .set_bundle_identifiers(&[&app.config().identifier])
        .set_windows_enable_mode(WindowsEnableMode::CurrentUser)
        .build()
        .map_err(refused)
}

/// The library writes paths into the entry as they are given.
fn quoted(path: &Path) -> String {
    let path = path.to_string_lossy();
    if cfg!(target_os = "macos") {
        // A property list.
        path.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
    } else if cfg!(windows) {
        // A command line, where a last backslash would escape the quote.
        format!("\"{path}{}\"", if path.ends_with('\\') { "\\" } else { "" })
    } else {
        // A desktop entry's Exec: quoted as an argument, then escaped as a value.
        let argument = ['\\', '"', '`', '$']
            .iter()
            .fold(path.into_owned(), |text, &special| text.replace(special, &format!("\\{special}")));
        format!("\"{}\"", argument.replace('\\', "\\\\").replace('\n', "\\n").replace('%', "%%"))
    }
}

fn refused(error: auto_launch::Error) -> Fault {
    let message = format!("The system's list of programs to start at login could not be used ({error}).");
    Fault::new(Code::Storage, message).detail(error.to_string())
}
