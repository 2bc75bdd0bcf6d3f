//! The system's own dialogs. The page can open one, and learns only what the user chose in it.

use std::path::{Path, PathBuf};

use baleen_store::{Code, Fault, Result, blocking, report};
use tauri::{AppHandle, Manager, WebviewWindow, Wry};
use tauri_plugin_dialog::{Dialog, FileDialogBuilder, FilePath, MessageDialogKind};

use crate::words::Words;

#[tauri::command]
pub async fn pick_files(window: WebviewWindow, title: String) -> Result<Vec<PathBuf>> {
    let dialog = chooser(&window)?.set_title(title);
    blocking(|| dialog.blocking_pick_files().into_iter().flatten().map(path_of).collect()).await
}

#[tauri::command]
pub async fn pick_folder(window: WebviewWindow, title: String) -> Result<Option<PathBuf>> {
    let mut dialog = chooser(&window)?.set_title(title);
    // GTK would begin in Recent, where no folder can be chosen.
    if let Ok(home) = window.path().home_dir() {
        dialog = dialog.set_directory(home);
    }
    blocking(|| dialog.blocking_pick_folder().map(path_of).transpose()).await
}

/// Asks where, and gives the path. None if the user thought better of it.
#[tauri::command]
pub async fn save_file(window: WebviewWindow, name: String, text: String) -> Result<Option<PathBuf>> {
    let name = Path::new(&name).file_name().ok_or_else(|| Fault::invalid("The file needs a name."))?;
    let mut dialog = chooser(&window)?.set_file_name(name.to_string_lossy());
    if let Ok(folder) = window.path().download_dir().or_else(|_| window.path().home_dir()) {
        dialog = dialog.set_directory(folder);
    }
    blocking(move || {
        let Some(path) = dialog.blocking_save_file().map(path_of).transpose()? else { return Ok(None) };
        replace(&path, &text).map_err(|error| {
            let detail = format!("{}: {error}", path.display());
            Fault::new(Code::Storage, format!("Cannot save {detail}. Choose another place.")).detail(detail)
        })?;
        Ok(Some(path))
    })
    .await
}

/// If the disk fills up, a file that was there stays whole.
fn replace(path: &Path, text: &str) -> std::io::Result<()> {
    let file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?.into_temp_path();
    std::fs::write(&file, text)?;
    Ok(file.persist(path)?)
}

fn chooser(window: &WebviewWindow) -> Result<FileDialogBuilder<Wry>> {
    Ok(dialog(window.app_handle())?.file().set_parent(window))
}

fn dialog(app: &AppHandle) -> Result<&Dialog<Wry>> {
    super::plugins::state(app, tauri_plugin_dialog::init)
}

fn path_of(chosen: FilePath) -> Result<PathBuf> {
    chosen.into_path().map_err(Fault::internal)
}

/// For a failure before there is an app. Returns when the user has seen it.
pub fn cannot_start(fault: Fault) {
    #[cfg(target_os = "linux")]
    if ["DISPLAY", "WAYLAND_DISPLAY"].iter().all(|name| std::env::var_os(name).is_none()) {
        return report(Err(fault));
    }
    let app = tauri::Builder::default().setup(|app| {
        give_up(app.handle(), fault);
        Ok(())
    });
    if let Ok(app) = app.build(crate::context()) {
        app.run_return(|_, _| {});
    }
}

/// Says why the app cannot start, and ends it. Someone who double-clicked it has no terminal to read.
pub fn give_up(app: &AppHandle, fault: Fault) {
    let (app, words) = (app.clone(), Words::of_system());
    let text = match (fault.code, &fault.detail) {
        (Code::Storage, Some(cause)) => {
            words.say(fault.message.clone(), format!("无法使用数据文件夹（{cause}）。请检查剩余空间和权限。"))
        }
        _ => fault.message.clone(),
    };
    report(Err(fault));
    tauri::async_runtime::spawn_blocking(move || {
        if let Ok(dialog) = dialog(&app) {
            let title = words.say("Baleen could not start", "Baleen 无法启动");
            dialog.message(text).title(title).kind(MessageDialogKind::Error).blocking_show();
        }
        app.exit(1);
    });
}
