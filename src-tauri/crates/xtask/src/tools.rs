//! The real peers that the tests drive: a WebDriver, a model server and a model.

use std::path::PathBuf;

use crate::shell::{Run, cargo, command};
use crate::{Result, paths, python, stamp};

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
    let Some(micromamba) = paths::on_path("micromamba") else {
        let advice = "The tests need llama.cpp. Put `llama-server` on PATH (`brew install llama.cpp`, \
            `winget install llama.cpp`), or install micromamba, which fetches it from conda-forge.";
        return paths::on_path("llama-server").ok_or_else(|| advice.into());
    };
    let folder = paths::tools().join("llama.cpp");
    stamp::when_changed(&folder.join(".installed"), &[], || {
        let _ = std::fs::remove_dir_all(&folder);
        let mut create = command(micromamba);
        create.args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]);
        create.arg("--prefix").arg(&folder).arg("llama.cpp=*=cpu*").run()
    })?;
    Ok(folder.join(if cfg!(windows) { "Library/bin" } else { "bin" }).join(paths::executable("llama-server")))
}

pub fn small_model() -> Result<PathBuf> {
    let converter = paths::root().join("tests/support/make_gguf.py");
    let model = paths::tools().join("small-model/smollm2-135m.gguf");
    stamp::when_changed(&model.with_file_name(".converted"), std::slice::from_ref(&converter), || {
        python::interpreter()?.arg(&converter).arg(&model).run()
    })?;
    Ok(model)
}
