//! `bench` and `release-check`.

use std::fs;

use crate::app::{self, Profile};
use crate::shell::{Run, cargo};
use crate::system::{self, CHINESE_FONT, CHROMIUM, COMPILER, VIRTUAL_DISPLAY, WEBVIEW};
use crate::{Part, Result, paths, python};

pub const PARTS: &[Part] = &[("benches", benches), ("crashes", crashes)];

const KILLS: &str = "100";

pub fn bench(chosen: &[&str]) -> Result {
    let names = bench_names()?;
    match chosen {
        [] => run_benches(&names, &[]),
        [name, arguments @ ..] if names.iter().any(|known| known == name) => {
            run_benches(&[(*name).to_owned()], arguments)
        }
        [name, ..] => {
            Err(format!("There is no benchmark `{name}`. Choose from: {}.", names.join(", ")).into())
        }
    }
}

fn benches(_: &[&str]) -> Result {
    run_benches(&bench_names()?, &["--check"])
}

fn crashes(arguments: &[&str]) -> Result {
    system::ensure(&[COMPILER])?;
    app::compile(Profile::Debug, "build --package baleen --tests")?;
    cargo("test --package baleen crash").args(arguments).env("BALEEN_KILLS", KILLS).run()
}

/// Runs them all, so that one missed target does not hide the other figures.
fn run_benches(names: &[String], arguments: &[&str]) -> Result {
    system::ensure(&[COMPILER, WEBVIEW, VIRTUAL_DISPLAY, CHROMIUM, CHINESE_FONT])?;
    app::compile(Profile::Release, "build -p baleen -p baleen-desktop -p baleen-testkit -p empty-window")?;
    let mut failed = Vec::new();
    for name in names {
        let mut bench = python::interpreter()?;
        bench.arg(format!("benches/{name}.py")).args(arguments);
        bench.env("BALEEN_BIN_DIR", Profile::Release.folder()).env("PYTHONPATH", paths::root().join("tests"));
        if bench.run().is_err() {
            failed.push(name.as_str());
        }
    }
    if failed.is_empty() {
        Ok(())
    } else {
        Err(format!("These benchmarks failed: {}.", failed.join(", ")).into())
    }
}

/// A name that starts with `_` is a module that the benchmarks share.
fn bench_names() -> Result<Vec<String>> {
    let files = fs::read_dir(paths::root().join("benches")).map_err(|error| format!("benches/: {error}"))?;
    let mut names: Vec<_> = files
        .filter_map(|file| Some(file.ok()?.file_name().to_str()?.strip_suffix(".py")?.to_owned()))
        .filter(|name| !name.starts_with('_'))
        .collect();
    names.sort();
    Ok(names)
}
