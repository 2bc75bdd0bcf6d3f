//! `package`: installers for this platform, in `target/installers`.

mod bundle;
mod contents;
pub mod licences;
mod open_with;
mod server;
mod tessdata;
mod updates;

use std::env::consts::OS;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::{Result, paths};
use contents::Contents;
use updates::Updates;

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Deb,
    Rpm,
    AppImage,
    Server,
    Dmg,
    Nsis,
}

/// Each kind's name, and the system that makes it. A system's first is its default.
const KINDS: &[(Kind, &str, &str)] = &[
    (Kind::Deb, "deb", "linux"),
    (Kind::Rpm, "rpm", "linux"),
    (Kind::AppImage, "appimage", "linux"),
    (Kind::Server, "server", "linux"),
    (Kind::Dmg, "dmg", "macos"),
    (Kind::Nsis, "nsis", "windows"),
];

impl Kind {
    fn name(self) -> &'static str {
        KINDS.iter().find(|(kind, ..)| *kind == self).expect("every kind is listed").1
    }

    /// Debian and Ubuntu have `libtesseract.so.5`. Elsewhere there is none, or its name changes with each release.
    fn compiles_tesseract(self) -> bool {
        matches!(self, Self::Rpm | Self::Dmg | Self::Nsis)
    }
}

pub fn run(arguments: &[&str]) -> Result {
    let (built, names) = built_programs(arguments)?;
    let possible: Vec<_> =
        KINDS.iter().filter(|(.., system)| *system == OS).map(|(kind, ..)| *kind).collect();
    let named = |name: &&str| {
        possible.iter().copied().find(|kind| kind.name() == *name).ok_or_else(|| {
            let names: Vec<_> = possible.iter().map(|kind| kind.name()).collect();
            format!("`{name}` cannot be made on {OS}. Choose from: {}.", names.join(", "))
        })
    };
    let kinds = match names {
        [] => vec![*possible.first().ok_or_else(|| format!("There is no installer for {OS}."))?],
        names => names.iter().map(named).collect::<std::result::Result<_, _>>()?,
    };
    for kind in kinds {
        let installer = make(kind, built.as_deref())?;
        println!("{} ({:.1} MB)", installer.display(), fs::metadata(&installer)?.len() as f64 / 1e6);
    }
    Ok(())
}

/// Takes `--from DIR` off the front of the arguments.
pub fn built_programs<'a>(arguments: &'a [&'a str]) -> Result<(Option<PathBuf>, &'a [&'a str])> {
    match arguments {
        ["--from", folder, rest @ ..] => Ok((Some(std::path::absolute(folder)?), rest)),
        ["--from"] => Err("`--from` needs the folder that holds the built programs.".into()),
        rest => Ok((None, rest)),
    }
}

/// Packs the programs in `built`, or else a release build.
pub fn make(kind: Kind, built: Option<&Path>) -> Result<PathBuf> {
    let updates = Updates::from_environment()?;
    let contents = Contents::gather(kind, built)?;
    fs::create_dir_all(installers())?;
    match kind {
        Kind::Server => server::archive(&contents),
        _ => bundle::make(kind, &contents, updates.as_ref()),
    }
}

pub fn installers() -> PathBuf {
    paths::target().join("installers")
}

/// An empty folder for one step's work.
fn scratch(name: &str) -> Result<PathBuf> {
    let folder = paths::target().join("package").join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

fn copy(from: &Path, to: &Path) -> Result {
    fs::create_dir_all(to.parent().expect("a file is in a folder"))?;
    fs::copy(from, to).map(drop).map_err(|error| format!("{}: {error}", from.display()).into())
}

/// GitHub sets a variable to nothing when its secret does not exist.
fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.trim().is_empty())
}
