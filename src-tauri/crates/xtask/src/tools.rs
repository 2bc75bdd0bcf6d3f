//! The real peers that the tests drive: a WebDriver, a model server, a model and the gateway's clients.

use std::path::PathBuf;
use std::process::Command;

use crate::shell::{Run, cargo, command};
use crate::{Result, paths, python, stamp, ui};

const TAURI_DRIVER_VERSION: &str = "2.1.0";

pub fn tauri_driver() -> Result<PathBuf> {
    let folder = paths::tools().join(format!("tauri-driver-{TAURI_DRIVER_VERSION}"));
    let driver = folder.join("bin").join(paths::executable("tauri-driver"));
    if !driver.exists() {
        let mut install = cargo("install tauri-driver --debug --locked --version");
        install.arg(TAURI_DRIVER_VERSION).arg("--root").arg(&folder).env_remove("CARGO_TARGET_DIR").run()?;
    }
    Ok(driver)
}

pub fn llama_server() -> Result<PathBuf> {
    let Some(folder) = from_conda_forge("llama.cpp", "llama.cpp=*=cpu*")? else {
        let advice = "The tests need llama.cpp. Put `llama-server` on PATH (`brew install llama.cpp`, \
            `winget install llama.cpp`), or install micromamba, which fetches it from conda-forge.";
        return paths::on_path("llama-server").ok_or_else(|| advice.into());
    };
    Ok(folder.join(if cfg!(windows) { "Library/bin" } else { "bin" }).join(paths::executable("llama-server")))
}

pub fn actionlint() -> Result<Command> {
    let advice = "The workflows' check needs actionlint. Put it on PATH (`brew install actionlint`, \
        `winget install actionlint`), or install micromamba, which fetches it from conda-forge.";
    let fetched = from_conda_forge("actionlint", "actionlint=1.7.*")?;
    let fetched = fetched.map(|folder| folder.join("bin").join(paths::executable("actionlint")));
    let mut actionlint = command(fetched.or_else(|| paths::on_path("actionlint")).ok_or(advice)?);
    // Named, since it finds them itself only in a Git checkout.
    actionlint.arg(".github/workflows/release.yml");
    Ok(actionlint)
}

/// OpenAI's SDK needs a newer Node.js than the UI does.
pub fn node() -> Result<PathBuf> {
    let is_recent = |node: &PathBuf| {
        command(node)
            .args(["--eval", "process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)"])
            .succeeds()
    };
    if let Some(node) = paths::on_path("node").filter(is_recent) {
        return Ok(node);
    }
    let advice =
        "The tests need Node.js 22 or later. Install it, or micromamba, which fetches it from conda-forge.";
    let folder = from_conda_forge("node", "nodejs=24.*")?.ok_or(advice)?;
    Ok(folder.join(if cfg!(windows) { "node.exe" } else { "bin/node" }))
}

/// OpenAI's SDK for Node.js, Codex and Claude Code. Their programs are used as they come, with no install script.
pub fn node_clients() -> Result {
    ui::install_tools(&paths::root().join("tests/node"))
}

/// The folder that holds `packages`, or nothing if there is no micromamba to fetch them.
pub fn from_conda_forge(name: &str, packages: &str) -> Result<Option<PathBuf>> {
    let Some(micromamba) = paths::on_path("micromamba") else { return Ok(None) };
    let folder = paths::tools().join(name);
    stamp::when_changed(&folder.join(".installed"), &[], || {
        let _ = std::fs::remove_dir_all(&folder);
        let mut create = command(micromamba);
        create.args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]);
        create.arg("--prefix").arg(&folder).args(packages.split(' ')).run()
    })?;
    Ok(Some(folder))
}

pub fn small_model() -> Result<PathBuf> {
    let converter = paths::root().join("tests/support/make_gguf.py");
    let model = paths::tools().join("small-model/smollm2-135m.gguf");
    stamp::when_changed(&model.with_file_name(".converted"), std::slice::from_ref(&converter), || {
        python::interpreter()?.arg(&converter).arg(&model).run()
    })?;
    Ok(model)
}
