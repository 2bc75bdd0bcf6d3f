//! The UI's build is not committed, so a program that must carry it makes it here if `cargo xtask` has not.

use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

const ROOT: &str = "../../..";

fn main() -> ExitCode {
    let ui = Path::new(ROOT).join("ui");
    let is_release = env::var("PROFILE").is_ok_and(|profile| profile == "release");
    // Cargo leaves this file in the checkouts that it makes for `cargo install --git`.
    let is_installing = Path::new(ROOT).join(".cargo-ok").exists();
    if !is_release && !is_installing {
        // A debug build reads the UI from disk.
        println!("cargo::rerun-if-changed=build.rs");
        return ExitCode::SUCCESS;
    }
    // The files' names change with their content.
    println!("cargo::rerun-if-changed={ROOT}/ui/dist");
    if !ui.join("dist/index.html").exists()
        && let Err(error) = build(&ui)
    {
        eprintln!("Baleen's UI could not be built. {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn build(ui: &Path) -> Result<(), String> {
    let npm = |arguments: &str| {
        let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
        // Cargo reads this script's standard output as instructions.
        let status = npm.args(arguments.split(' ')).current_dir(ui).stdout(std::io::stderr()).status();
        let need = "It needs Node.js 20.19 or later, with npm, from https://nodejs.org.";
        match status {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(format!("`npm {arguments}` failed ({status}). {need}")),
            Err(error) => Err(format!("npm did not start ({error}). {need}")),
        }
    };
    let packages = ui.join("node_modules");
    if packages.exists() {
        return npm("run build");
    }
    let outcome =
        npm("ci --include=dev --ignore-scripts --no-audit --no-fund").and_then(|()| npm("run build"));
    // They are large, and Cargo keeps its checkouts.
    let _ = fs::remove_dir_all(packages);
    outcome
}
