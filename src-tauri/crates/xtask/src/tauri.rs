//! Tauri's command line, at the version that `src-tauri/packaging` pins.

use std::path::PathBuf;
use std::process::Command;

use crate::shell::command;
use crate::{Result, paths, ui};

pub fn packaging() -> PathBuf {
    paths::root().join("src-tauri/packaging")
}

pub fn cli() -> Result<Command> {
    ui::install_tools(&packaging())?;
    let mut node = command("node");
    node.arg(packaging().join("node_modules/@tauri-apps/cli/tauri.js"));
    Ok(node)
}
