//! The UI's packages and its build.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::shell::{Run, command};
use crate::{Result, paths, stamp};

/// What is in `ui/` but is no input of the build.
const NOT_SOURCES: &[&str] = &["node_modules", "dist", "e2e", "test-results", "playwright-report"];

pub fn npm(arguments: &str) -> Command {
    let mut npm = command(if cfg!(windows) { "npm.cmd" } else { "npm" });
    npm.args(arguments.split(' ')).current_dir(folder());
    npm
}

pub fn install() -> Result {
    stamp::when_changed(
        &folder().join("node_modules/.installed"),
        &[folder().join("package-lock.json")],
        || {
            if !npm("--version").succeeds() {
                return Err("npm is missing. Install Node.js 20.19 or later from https://nodejs.org.".into());
            }
            npm("ci --include=dev --no-audit --no-fund").run()
        },
    )
}

/// Installs the programs that the lock file in `folder` names, without their install scripts.
pub fn install_tools(folder: &Path) -> Result {
    stamp::when_changed(&folder.join("node_modules/.installed"), &[folder.join("package-lock.json")], || {
        npm("ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error")
            .current_dir(folder)
            .run()
    })
}

/// Makes `ui/dist`, which both programs embed. Left alone when current, so that they are not rebuilt.
pub fn build() -> Result {
    install()?;
    let stamp = folder().join("node_modules/.built");
    if !folder().join("dist/index.html").exists() {
        let _ = fs::remove_file(&stamp);
    }
    let mut sources = Vec::new();
    collect_sources(&folder(), &mut sources)?;
    sources.sort();
    stamp::when_changed(&stamp, &sources, || npm("run build").run())
}

pub fn folder() -> PathBuf {
    paths::root().join("ui")
}

fn collect_sources(folder: &Path, sources: &mut Vec<PathBuf>) -> Result {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if !path.is_dir() {
            sources.push(path);
        } else if !NOT_SOURCES.iter().any(|name| path.ends_with(name)) {
            collect_sources(&path, sources)?;
        }
    }
    Ok(())
}
