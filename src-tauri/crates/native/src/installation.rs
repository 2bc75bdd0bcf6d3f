//! The layouts in which Baleen is installed.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Under the folder that holds `bin`: in Linux's packages, on a server, and after `cargo install`.
pub const LIBRARY_FOLDER: &str = "lib/Baleen";

/// The place of the running program, with links followed.
pub struct Installation {
    programs: PathBuf,
}

impl Installation {
    pub fn current() -> io::Result<Self> {
        let executable = env::current_exe()?;
        // Windows would give a `\\?\` path, which not every program takes. It installs no links.
        let resolved = if cfg!(windows) { None } else { executable.canonicalize().ok() };
        let mut programs = resolved.unwrap_or(executable);
        programs.pop();
        Ok(Self { programs })
    }

    /// The folder that holds the programs' folder, such as `/usr`.
    pub fn prefix(&self) -> &Path {
        self.programs.parent().unwrap_or(&self.programs)
    }

    /// A file or folder that came with the program. The error is the first place that was tried.
    pub fn find(&self, name: &str) -> Result<PathBuf, PathBuf> {
        let prefix = self.prefix();
        let others = match self.programs.file_name().and_then(|folder| folder.to_str()) {
            Some("bin") => vec![prefix.join(LIBRARY_FOLDER)],
            Some("MacOS") => vec![prefix.join("Frameworks"), prefix.join("Resources")],
            // Cargo's tests and examples.
            Some("deps" | "examples") => vec![prefix.to_owned()],
            _ => Vec::new(),
        };
        let places: Vec<_> = others.iter().chain([&self.programs]).map(|folder| folder.join(name)).collect();
        places.iter().find(|place| place.exists()).cloned().ok_or_else(|| places[0].clone())
    }

    /// What `cargo install` recorded as the source of `baleen`, such as `git+URL#COMMIT`.
    pub fn cargo_source(&self) -> Option<String> {
        let record = fs::read_to_string(self.prefix().join(".crates.toml")).ok()?;
        let entry = record.lines().find_map(|line| line.strip_prefix("\"baleen "))?;
        Some(entry.split_once(" (")?.1.rsplit_once(")\"")?.0.to_owned())
    }

    /// How to get what is missing, as a sentence without its full stop.
    pub fn remedy(&self) -> &'static str {
        match self.cargo_source() {
            Some(_) => "Run `baleen doctor --mend`",
            None => "Reinstall Baleen (from source: `cargo xtask build`)",
        }
    }
}
