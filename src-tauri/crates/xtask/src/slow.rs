//! `bench` and `release-check`.

use std::fs;

use crate::app::{self, Profile};
use crate::shell::{Run, cargo};
use crate::system::{self, CHINESE_FONT, CHROMIUM, COMPILER, LOAD_TOOLS, VIRTUAL_DISPLAY, WEBVIEW};
use crate::{Part, Result, cross, installations, paths, python};

pub const PARTS: &[Part] = &[
    ("benches", benches),
    ("crashes", crashes),
    ("deb", installations::deb),
    ("install", installations::cargo_install),
    ("android", cross::android),
    ("windows", cross::windows),
    ("macos", cross::macos),
];

const GATEWAY: &str = "gateway";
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
    prepare(names, arguments)?;
    let mut failed = Vec::new();
    for name in names {
        let mut bench = python::interpreter()?;
        bench.arg(format!("benches/{name}.py")).args(arguments);
        bench.env("BALEEN_BIN_DIR", Profile::Release.folder()).env("PYTHONPATH", paths::root().join("tests"));
        if name == GATEWAY {
            system::ensure(&[LOAD_TOOLS])?;
            bench.env("BALEEN_PEERS_PYTHON", python::gateway_peers()?);
        }
        if name == "reading" {
            bench.env("BALEEN_PEERS_PYTHON", python::reading_peers()?);
        }
        if name == "search" {
            bench.env("BALEEN_PEERS_PYTHON", python::search_peers()?);
        }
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

/// The gateway's benchmark needs no window, and no build of Baleen if it is given one.
fn prepare(names: &[String], arguments: &[&str]) -> Result {
    if names != [GATEWAY] {
        system::ensure(&[COMPILER, WEBVIEW, VIRTUAL_DISPLAY, CHROMIUM, CHINESE_FONT])?;
        let build = "build -p baleen -p baleen-desktop -p baleen-testkit -p empty-window -p fast-provider -p search-driver";
        return app::compile(Profile::Release, build);
    }
    system::ensure(&[COMPILER])?;
    if !arguments.contains(&"--baleen") {
        app::compile(Profile::Release, "build -p baleen")?;
    }
    cargo("build --release -p fast-provider").run()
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
