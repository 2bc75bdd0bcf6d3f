//! Runs other programs, and says which one failed.

use std::env;
use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{Result, paths};

/// A command that starts in the repository's root.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(paths::root());
    command
}

pub fn cargo(arguments: &str) -> Command {
    cargo_at(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()), arguments)
}

pub fn cargo_at(program: impl AsRef<OsStr>, arguments: &str) -> Command {
    let mut cargo = command(program);
    cargo.args(arguments.split(' ')).env("CARGO_TARGET_DIR", paths::target());
    // Some build scripts watch the variables that `cargo run` set for this program, and would
    // rebuild each time a developer changes between `cargo xtask` and plain `cargo`.
    for name in env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
        if name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(name);
        }
    }
    cargo
}

pub trait Run {
    /// Shows the command, runs it, and fails unless it succeeds.
    fn run(&mut self) -> Result {
        self.run_with(Stdio::inherit()).map(drop)
    }

    /// Like `run`, giving what it printed.
    fn capture(&mut self) -> Result<Vec<u8>> {
        self.run_with(Stdio::piped())
    }

    fn run_with(&mut self, stdout: Stdio) -> Result<Vec<u8>>;

    /// Runs it silently, as a question.
    fn succeeds(&mut self) -> bool;
}

impl Run for Command {
    fn run_with(&mut self, stdout: Stdio) -> Result<Vec<u8>> {
        let program = Path::new(self.get_program()).file_stem().unwrap_or_default();
        let words: Vec<_> =
            [program].into_iter().chain(self.get_args()).map(OsStr::to_string_lossy).collect();
        let line = words.join(" ");
        eprintln!("$ {line}");
        let child =
            self.stdout(stdout).spawn().map_err(|error| format!("`{line}` could not start: {error}"))?;
        let output = child.wait_with_output()?;
        if output.status.success() {
            Ok(output.stdout)
        } else {
            Err(format!("`{line}` failed ({}).", output.status).into())
        }
    }

    fn succeeds(&mut self) -> bool {
        self.stdin(Stdio::null()).output().is_ok_and(|output| output.status.success())
    }
}
