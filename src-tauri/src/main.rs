#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

use std::process::ExitCode;

fn main() -> ExitCode {
    baleen_extract::serve_if_worker();
    baleen_shell::run()
}
