//! Which `baleen` the user's terminal would run. One of another version cannot talk to this app.

use std::env;
use std::io::{IsTerminal, stdin};
use std::path::PathBuf;
use std::time::Duration;

use baleen_store::Result;
use serde::Serialize;
use tauri::{AppHandle, Manager, Wry};
use tauri_plugin_shell::Shell;
use tauri_plugin_shell::process::Command;
use tokio::time::timeout;

const ANSWERS_WITHIN: Duration = Duration::from_secs(5);

#[derive(Serialize)]
pub struct CommandLine {
    on_path: Option<Program>,
    /// The one that came with the app. An AppImage's has no path that lasts.
    bundled: Option<PathBuf>,
}

#[derive(Serialize)]
struct Program {
    path: PathBuf,
    /// None if it does not run.
    version: Option<String>,
    is_current: bool,
}

#[tauri::command]
pub async fn find_command_line(app: AppHandle) -> Result<CommandLine> {
    let shell: &Shell<Wry> = super::plugins::state(&app, tauri_plugin_shell::init)?;
    let name = format!("baleen{}", env::consts::EXE_SUFFIX);
    let folders = terminal_path(shell).await.or_else(|| env::var("PATH").ok()).unwrap_or_default();
    let found = env::split_paths(&folders)
        .map(|folder| folder.join(&name))
        .find(|path| path.is_absolute() && path.is_file());
    let mut on_path = None;
    if let Some(path) = found {
        let said = output_of(shell.command(&path).arg("--version")).await.unwrap_or_default();
        let version = said.trim().strip_prefix("baleen ").map(str::to_owned);
        on_path =
            Some(Program { path, is_current: version.as_deref() == Some(baleen_runtime::VERSION), version });
    }
    let beside = tauri::process::current_binary(&app.env())?.with_file_name(name);
    Ok(CommandLine { on_path, bundled: Some(beside).filter(|path| path.is_file()) })
}

/// An app opened from the Dock or a launcher lacks what the shell's profile adds to PATH.
async fn terminal_path(shell: &Shell<Wry>) -> Option<String> {
    let login_shell = env::var_os("SHELL").filter(|_| cfg!(unix) && !stdin().is_terminal())?;
    // `printenv` reads alike in every shell. It comes last, after whatever the profile prints.
    let said = output_of(shell.command(login_shell).args(["-l", "-i", "-c", "echo; printenv PATH"])).await?;
    said.lines().rfind(|line| line.contains("/bin")).map(str::to_owned)
}

async fn output_of(command: Command) -> Option<String> {
    let output = timeout(ANSWERS_WITHIN, command.set_process_group(true).kill_on_drop(true).output())
        .await
        .ok()?
        .ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}
