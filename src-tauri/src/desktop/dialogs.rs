//! The system's own dialogs. The page can open one, and learns only what the user chose in it.

use std::path::{Path, PathBuf};

use baleen_store::{Code, Fault, Result, blocking};
use tauri::{AppHandle, Manager, WebviewWindow, Wry};
use tauri_plugin_dialog::{Dialog, DialogExt, FileDialogBuilder, FilePath, MessageDialogKind};

use crate::words::Words;

#[tauri::command]
pub async fn pick_files(window: WebviewWindow, title: String) -> Result<Vec<PathBuf>> {
    let dialog = chooser(&window)?.set_title(title);
    blocking(|| dialog.blocking_pick_files().into_iter().flatten().map(path_of).collect()).await
}

#[tauri::command]
pub async fn pick_folder(window: WebviewWindow, title: String) -> Result<Option<PathBuf>> {
    let dialog = chooser(&window)?.set_title(title);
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
    let dialog: &Dialog<Wry> = super::plugins::state(window.app_handle(), tauri_plugin_dialog::init)?;
    Ok(dialog.file().set_parent(window))
}

fn path_of(chosen: FilePath) -> Result<PathBuf> {
    chosen.into_path().map_err(Fault::internal)
}

/// Someone who double-clicked the app has no terminal to read. Returns when they have seen this.
pub fn cannot_start(fault: &Fault) {
    #[cfg(target_os = "linux")]
    if ["DISPLAY", "WAYLAND_DISPLAY"].iter().all(|name| std::env::var_os(name).is_none()) {
        return;
    }
    let words = Words::of_system();
    let title = words.say("Baleen could not start", "Baleen 无法启动");
    let text = match (fault.code, &fault.detail) {
        (Code::Storage, Some(cause)) => words
            .say(fault.message.clone(), format!("无法使用数据文件夹（{cause}）。请检查剩余空间和权限。")),
        _ => fault.message.clone(),
    };
    let tell = move |app: &AppHandle| {
        let handle = app.clone();
        app.dialog().message(text).title(title).kind(MessageDialogKind::Error).show(move |_| handle.exit(1));
    };
    let app = tauri::Builder::default().plugin(tauri_plugin_dialog::init()).setup(|app| {
        tell(app.handle());
        Ok(())
    });
    if let Ok(app) = app.build(crate::context()) {
        app.run_return(|_, _| {});
    }
}
