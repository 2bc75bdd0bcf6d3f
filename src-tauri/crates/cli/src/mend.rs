//! `baleen doctor --mend`: what `cargo install` cannot bring, since it installs one program and nothing else.

use std::path::Path;
use std::process::Command;

use baleen_native::pdfium::{self, Wheel};
use baleen_native::{Installation, LIBRARY_FOLDER};
use baleen_store::{Fault, Result};

use crate::terminal;

const TESSERACT: &str = if cfg!(target_os = "macos") {
    "brew install pkgconf tesseract tesseract-lang"
} else {
    "apt-get install pkg-config libtesseract-dev libleptonica-dev tesseract-ocr-eng tesseract-ocr-chi-sim"
};

pub fn run() -> Result<()> {
    let installation = Installation::current()?;
    let Some(source) = installation.cargo_source() else {
        return Err(Fault::invalid(
            "This Baleen was not installed by `cargo install`. Its PDFium and OCR come with it.",
        ));
    };
    let folder = installation.prefix().join(LIBRARY_FOLDER);
    Wheel::pinned(&pdfium::this_platform())
        .and_then(|wheel| wheel.unpack(&folder))
        .map_err(|error| Fault::invalid(format!("PDFium was not put in {}: {error}", folder.display())))?;
    // Everything else works without it.
    if let Err(fault) = install_ocr(&source, installation.prefix()) {
        terminal::note(&fault.message);
    }
    Ok(())
}

/// From the same source as this program, and beside it.
fn install_ocr(source: &str, root: &Path) -> Result<()> {
    let not_read = |cause: &str| Fault::invalid(format!("Scans and images are not read: {cause}"));
    if cfg!(windows) {
        return Err(not_read("on Windows, OCR comes only with Baleen's installer."));
    }
    let succeeds = |command: &mut Command| command.status().is_ok_and(|status| status.success());
    if !succeeds(Command::new("pkg-config").args(["--atleast-version=5", "tesseract"])) {
        let remedy = format!("Install it (`{TESSERACT}`), and run this again.");
        return Err(not_read(&format!("Tesseract 5 or its headers are missing. {remedy}")));
    }
    let mut cargo = Command::new("cargo");
    cargo.args(["install", "--locked", "--features", "tesseract", "--root"]).arg(root);
    match source.strip_prefix("git+").and_then(|source| source.rsplit_once('#')) {
        Some((url, commit)) => {
            let url = url.split_once('?').map_or(url, |(url, _branch)| url);
            cargo.args(["--git", url, "--rev", commit, "baleen-ocr"])
        }
        None => cargo.arg("--path").arg(Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("ocr")),
    };
    match succeeds(&mut cargo) {
        true => Ok(()),
        false => Err(not_read("Cargo could not build baleen-ocr. Mend that, and run this again.")),
    }
}
