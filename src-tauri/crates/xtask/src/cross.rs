//! Checks the code for Android, Windows and macOS from a Linux machine that has none of their SDKs.

use std::env::{self, consts::ARCH};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::shell::{Run, cargo_at, command};
use crate::system::{self, COMPILER, CROSS_CLANG, WINE};
use crate::{Result, paths, pdfium, tools, ui};

const WINDOWS: &str = "x86_64-pc-windows-gnu";
const BOTH_PROGRAMS: &str = "--package baleen --package baleen-desktop";

/// These need `baleen-ocr`, whose Tesseract is built for Windows only on Windows.
const TESTS_OF_OCR: &[&str] = &[
    "commands::doctor_tells_a_sound_installation",
    "reader::a_scan_is_read_upside_down",
    "reader::every_kind_of_image_is_read",
    "reader::f3_a_scanned_page",
    "reader::scanned_chinese",
    "reindex::a_scan_keeps_its_text",
];

/// Rust's standard library asks for this function, which Wine has only from version 8.8.
const PROCESS_PRNG: &str = "
__declspec(dllimport) unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long length) {
    return SystemFunction036(bytes, length);
}";

pub fn android(arguments: &[&str]) -> Result {
    lint_unlinked("aarch64-linux-android", "--package baleen-desktop --lib", arguments)
}

pub fn macos(arguments: &[&str]) -> Result {
    lint_unlinked("aarch64-apple-darwin", BOTH_PROGRAMS, arguments)
}

pub fn windows(arguments: &[&str]) -> Result {
    prepare(WINE)?;
    cargo_for(WINDOWS, &format!("clippy {BOTH_PROGRAMS}"))?.args(["--", "--deny", "warnings"]).run()?;
    let programs = folder().join(WINDOWS).join("debug");
    fs::create_dir_all(&programs)?;
    fs::copy(pdfium::fetch("windows x86_64")?, programs.join("pdfium.dll"))?;
    let tests = "test --no-fail-fast --package baleen --package baleen-runtime --package baleen-store";
    let mut tests = cargo_for(WINDOWS, tests)?;
    tests.envs(wine()?).env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "wine");
    tests.arg("--").args(TESTS_OF_OCR.iter().flat_map(|test| ["--skip", test])).args(arguments).run()
}

/// Build scripts insist on compiling their C, but Clippy links nothing. So it is compiled as for Linux on
/// the same processor, whose headers Debian has.
fn lint_unlinked(target: &str, selection: &str, arguments: &[&str]) -> Result {
    prepare(CROSS_CLANG)?;
    let compiler = folder().join("clang-for-linux");
    fs::write(&compiler, include_str!("clang-for-linux.sh"))?;
    command("chmod").arg("+x").arg(&compiler).run()?;
    let suffix = target.replace('-', "_");
    let mut clippy = cargo_for(target, &format!("clippy {selection}"))?;
    clippy.env(format!("CC_{suffix}"), compiler).env(format!("AR_{suffix}"), "llvm-ar");
    clippy.args(arguments).args(["--", "--deny", "warnings"]).run()
}

fn prepare(compiler: system::Need) -> Result {
    if !cfg!(target_os = "linux") || ARCH != "x86_64" {
        return Err("The checks for other platforms run on x86-64 Linux.".into());
    }
    system::ensure(&[COMPILER, compiler])?;
    fs::create_dir_all(folder())?;
    ui::build()
}

/// Apart from the usual builds, which another toolchain would make stale.
fn folder() -> PathBuf {
    paths::target().join("cross")
}

/// Builds the standard library too, so that one toolchain serves every target.
fn cargo_for(target: &str, arguments: &str) -> Result<Command> {
    let version = env!("CARGO_PKG_RUST_VERSION");
    let toolchain = tools::from_conda_forge("rust", &format!("rust={version}.* rust-src={version}.*"))?;
    let programs =
        toolchain.ok_or("Install micromamba, which fetches Rust's sources from conda-forge.")?.join("bin");
    let path = env::var_os("PATH").unwrap_or_default();
    let mut cargo = cargo_at(programs.join("cargo"), arguments);
    cargo.args(["-Zbuild-std", "--target", target]).env("CARGO_TARGET_DIR", folder());
    cargo.env("PATH", env::join_paths([programs].into_iter().chain(env::split_paths(&path)))?);
    cargo.env("RUSTC_BOOTSTRAP", "1").env("CARGO_INCREMENTAL", "0");
    // `cargo xtask` names its own toolchain's libraries here, and this rustc would load them.
    cargo.env_remove("LD_LIBRARY_PATH");
    Ok(cargo)
}

/// Sets up a Windows of its own, and gives the variables that select it.
fn wine() -> Result<[(&'static str, PathBuf); 3]> {
    let prefix = paths::tools().join("wine");
    let library = prefix.join("drive_c/windows/system32/bcryptprimitives.dll");
    let source = folder().join("bcryptprimitives.c");
    // Without a Unicode locale, Wine cannot name a file in Chinese.
    let variables = [("WINEPREFIX", prefix), ("WINEDEBUG", "-all".into()), ("LC_ALL", "C.UTF-8".into())];
    if !library.exists() {
        command("wineboot").arg("--init").envs(variables.clone()).run()?;
    }
    if !library.exists() {
        fs::write(&source, PROCESS_PRNG)?;
        command("x86_64-w64-mingw32-gcc")
            .args(["-shared", "-o"])
            .args([library, source])
            .arg("-ladvapi32")
            .run()?;
    }
    Ok(variables)
}
