//! `test`: the quick parts first.

use crate::app::{self, Profile};
use crate::shell::{Run, cargo};
use crate::system::{self, CHINESE_FONT, CHROMIUM, COMPILER, TESSERACT, VIRTUAL_DISPLAY, WEBDRIVER, WEBVIEW};
use crate::{Part, Result, paths, python, tools, ui};

pub const PARTS: &[Part] = &[
    ("format", format),
    ("lint", lint),
    ("ui", ui),
    ("rust", rust),
    ("browser", browser),
    ("phone", phone),
    ("clients", clients),
];

/// Every build here names the same packages and includes their tests, because any other choice would
/// switch on other features and compile the dependencies again. Windows cannot replace a running xtask.
const PACKAGES: &str = "--workspace --exclude xtask";

fn format(_: &[&str]) -> Result {
    cargo("fmt --all --check").run()?;
    python::ruff("format --check")
}

fn lint(_: &[&str]) -> Result {
    system::ensure(&[COMPILER, WEBVIEW, TESSERACT])?;
    ui::build()?;
    cargo("clippy --workspace --all-targets -- -D warnings").run()?;
    cargo(&format!("clippy {} -- -D warnings", app::OCR_PROGRAM)).run()?;
    python::ruff("check")?;
    tools::actionlint()?.run()
}

fn ui(arguments: &[&str]) -> Result {
    ui::install()?;
    ui::npm("run lint").run()?;
    ui::npm("run typecheck").run()?;
    ui::npm("run test --").args(arguments).run()
}

fn rust(arguments: &[&str]) -> Result {
    build()?;
    cargo(&format!("test {PACKAGES} --no-fail-fast")).args(arguments).run()
}

fn browser(arguments: &[&str]) -> Result {
    system::ensure(&[CHROMIUM, CHINESE_FONT])?;
    build()?;
    ui::npm("run e2e --").args(arguments).env("BALEEN_BIN_DIR", Profile::Debug.folder()).run()
}

fn phone(arguments: &[&str]) -> Result {
    if !cfg!(target_os = "linux") {
        eprintln!("warning: the phone's tests need network namespaces, so they run only on Linux.");
        return Ok(());
    }
    system::ensure(&[CHROMIUM, system::NETWORK_TOOLS])?;
    if !crate::shell::command("unshare").args(["--map-root-user", "--net", "true"]).succeeds() {
        return Err("The phone's tests need user namespaces. On Ubuntu: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0".into());
    }
    build()?;
    ui::npm("run e2e:lan --").args(arguments).env("BALEEN_BIN_DIR", Profile::Debug.folder()).run()
}

fn clients(arguments: &[&str]) -> Result {
    system::ensure(&[COMPILER, VIRTUAL_DISPLAY, system::DESKTOP, WEBDRIVER, CHINESE_FONT])?;
    let mut pytest = python::interpreter()?;
    pytest.args(["-m", "pytest"]).args(arguments).current_dir(paths::root().join("tests"));
    pytest.env("BALEEN_BIN_DIR", Profile::Debug.folder());
    pytest
        .env("BALEEN_LLAMA_SERVER", tools::llama_server()?)
        .env("BALEEN_SMALL_MODEL", tools::small_model()?);
    tools::node_clients()?;
    pytest.env("BALEEN_NODE", tools::node()?);
    if cfg!(target_os = "linux") {
        pytest.env("BALEEN_TAURI_DRIVER", tools::tauri_driver()?);
    } else {
        eprintln!("warning: the window's tests need Xvfb and WebKitGTK, so they run only on Linux.");
        pytest.args(["--ignore=test_window.py", "--ignore=linux"]);
    }
    build()?;
    pytest.run()
}

fn build() -> Result {
    system::ensure(&[COMPILER, WEBVIEW, TESSERACT, CHINESE_FONT])?;
    app::compile(Profile::Debug, &format!("build {PACKAGES} --bins --tests"))
}
