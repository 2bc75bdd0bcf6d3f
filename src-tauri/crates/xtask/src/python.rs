//! The Python environment of the tests and the benchmarks.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::shell::{Run, command};
use crate::{Result, paths, stamp, system};

const REQUIREMENTS: &[&str] = &["tests/requirements.txt", "benches/requirements.txt"];

/// The environment's interpreter, once its packages are installed.
pub fn interpreter() -> Result<Command> {
    environment("python", REQUIREMENTS).map(command)
}

/// The interpreter of the gateways that Baleen is compared with, whose packages the tests do not need.
pub fn gateway_peers() -> Result<PathBuf> {
    environment("gateways", &["benches/gateway-peers.txt"])
}

/// The interpreter that has bm25s and FAISS.
pub fn search_peers() -> Result<PathBuf> {
    environment("search", &["benches/search-peers.txt"])
}

pub fn reading_peers() -> Result<PathBuf> {
    environment("reading", &["benches/reading-peers.txt"])
}

fn environment(name: &str, requirements: &[&str]) -> Result<PathBuf> {
    let folder = paths::tools().join(name);
    let lists: Vec<_> =
        requirements.iter().map(|list| paths::root().join(list)).filter(|list| list.exists()).collect();
    stamp::when_changed(&folder.join(".installed"), &lists, || {
        system::ensure(&[system::PYTHON])?;
        let mut pip = command(create_environment(&folder)?);
        pip.args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]);
        for list in &lists {
            pip.arg("--requirement").arg(list);
        }
        pip.run()
    })?;
    Ok(interpreter_in(&folder))
}

/// Makes an empty virtual environment and returns its interpreter.
fn create_environment(folder: &Path) -> Result<PathBuf> {
    system::python().args(["-m", "venv", "--clear"]).arg(folder).run()?;
    Ok(interpreter_in(folder))
}

fn interpreter_in(environment: &Path) -> PathBuf {
    environment.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" })
}

pub fn ruff(arguments: &str) -> Result {
    let mut ruff = interpreter()?;
    ruff.args(["-m", "ruff"]).args(arguments.split(' ')).args(["--config", "tests/ruff.toml"]).run()
}
