//! The program finds PDFium and the OCR data wherever an installer puts them.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use tokio::process::Command;

use crate::support::*;

struct Installed(TempDir);

impl Installed {
    fn new() -> Self {
        Self(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    fn path(&self, place: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(place)
    }

    /// Puts one of the built files in `folder`.
    fn add(&self, folder: &str, name: &str) -> PathBuf {
        fs::create_dir_all(self.path(folder)).unwrap();
        let file = self.path(folder).join(name);
        fs::hard_link(Path::new(env!("CARGO_BIN_EXE_baleen")).with_file_name(name), &file).unwrap();
        file
    }

    async fn run(&self, program: &Path, command: &str) -> String {
        let mut baleen = Command::new(program);
        baleen.args(command.split(' ')).env_clear().env("BALEEN_DATA_DIR", self.path("data"));
        let output = baleen.output().await.unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }
}

#[tokio::test]
async fn each_layout_is_found_through_a_link_on_the_path() {
    let linux = ["usr/bin", "usr/lib/Baleen", "usr/lib/Baleen"];
    let macos = ["Contents/MacOS", "Contents/Frameworks", "Contents/Resources"];
    let windows = ["Baleen"; 3];
    for [programs, libraries, resources] in [linux, macos, windows] {
        let installed = Installed::new();
        let link = installed.path("link");
        std::os::unix::fs::symlink(installed.add(programs, "baleen"), &link).unwrap();
        installed.add(programs, "baleen-ocr");
        let pdfium = installed.add(libraries, &format!("{DLL_PREFIX}pdfium{DLL_SUFFIX}"));
        let report = installed.run(&link, "doctor").await;
        assert_has(&report, &format!("ok       PDF reader   {}\n", pdfium.display()));
        assert_has(&report, "English and Chinese");

        // The installed data is read in place of the system's, so an empty folder shows.
        fs::create_dir_all(installed.path(resources).join("tessdata")).unwrap();
        assert_has(installed.run(&link, "doctor").await, "it has no data for eng");
    }
}

#[tokio::test]
async fn what_is_missing_gets_the_remedy_for_how_baleen_was_installed() {
    let installed = Installed::new();
    let program = installed.add("bin", "baleen");
    assert_has(installed.run(&program, "doctor").await, "Reinstall Baleen");
    assert_has(installed.run(&program, "doctor --mend").await, "not installed by `cargo install`");

    let record = "[v1]\n\"baleen 0.1.0 (git+file:///source#0123abc)\" = [\"baleen\"]\n";
    fs::write(installed.path(".crates.toml"), record).unwrap();
    assert_has(installed.run(&program, "doctor").await, "Run `baleen doctor --mend`");
}
