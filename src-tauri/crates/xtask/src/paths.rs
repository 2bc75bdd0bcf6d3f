//! Where things are.

use std::env;
use std::path::PathBuf;

pub fn root() -> PathBuf {
    // Read at run time first, since two checkouts may share a target folder.
    let manifest = env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into());
    PathBuf::from(manifest).ancestors().nth(3).expect("xtask is in src-tauri/crates").to_owned()
}

/// Wherever Cargo put this program, which honours `CARGO_TARGET_DIR` and Cargo's configuration.
pub fn target() -> PathBuf {
    let executable = env::current_exe().expect("a running program has a path");
    executable.ancestors().nth(2).expect("xtask is in <target>/debug").to_owned()
}

pub fn tools() -> PathBuf {
    target().join("tools")
}

pub fn executable(name: &str) -> String {
    format!("{name}{}", env::consts::EXE_SUFFIX)
}

pub fn on_path(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(executable(name)))
        .find(|path| path.is_file())
}
