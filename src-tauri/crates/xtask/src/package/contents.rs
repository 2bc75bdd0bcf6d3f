//! What every installer carries.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use baleen_native::pdfium::this_platform;

use super::{Kind, licences, scratch, tessdata};
use crate::app::{OCR_PROGRAM, Profile};
use crate::shell::{Run, cargo};
use crate::system::{self, COMPILER, TESSERACT, WEBVIEW};
use crate::{Result, paths, pdfium, tauri, ui};

pub struct Contents {
    /// Holds `baleen` and, unless this is for a server, `baleen-desktop`.
    programs: PathBuf,
    pub ocr: PathBuf,
    pub pdfium: PathBuf,
    /// Each other file, and its place in the installed folder of resources.
    pub resources: Vec<(PathBuf, String)>,
}

impl Contents {
    pub fn gather(kind: Kind, built: Option<&Path>) -> Result<Self> {
        let packages: &[&str] =
            if kind == Kind::Server { &["baleen"] } else { &["baleen", "baleen-desktop"] };
        let (programs, ocr_folder) = match built {
            Some(folder) => (folder.to_owned(), folder.to_owned()),
            None => (build_programs(kind, packages)?, build_ocr(kind)?),
        };
        let platform = this_platform();
        let notices = scratch("licences")?.join(licences::FILE);
        let carried = licences::Carried {
            packages: &[packages, &["baleen-ocr"]].concat(),
            target: &licences::host()?,
            platform: &platform,
            tesseract: true,
        };
        licences::write(&notices, &carried)?;
        let mut resources =
            vec![(paths::root().join("LICENSE"), "LICENSE.txt".into()), (notices, licences::FILE.into())];
        resources
            .extend(tessdata::fetch()?.into_iter().map(|(file, name)| (file, format!("tessdata/{name}"))));
        let ocr = ocr_folder.join(paths::executable("baleen-ocr"));
        Ok(Self { programs, ocr, pdfium: pdfium::fetch(&platform)?, resources })
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.programs.join(paths::executable(name))
    }

    pub fn pdfium_name(&self) -> String {
        self.pdfium.file_name().expect("the library is a file").to_string_lossy().into()
    }
}

fn build_programs(kind: Kind, packages: &[&str]) -> Result<PathBuf> {
    system::ensure(if kind == Kind::Server { &[COMPILER] } else { &[COMPILER, WEBVIEW] })?;
    ui::build()?;
    release_build(&format!("--package {}", packages.join(" --package ")))?.run()?;
    Ok(Profile::Release.folder())
}

fn build_ocr(kind: Kind) -> Result<PathBuf> {
    if !kind.compiles_tesseract() {
        system::ensure(&[TESSERACT])?;
        release_build(OCR_PROGRAM)?.run()?;
        return Ok(Profile::Release.folder());
    }
    system::ensure(&[system::CMAKE])?;
    // Apart, since it would replace the one that reads the system's language data.
    let target = paths::tools().join("bundled-ocr");
    release_build("--package baleen-ocr --features bundled --target-dir")?.arg(&target).run()?;
    Ok(target.join("release"))
}

fn release_build(arguments: &str) -> Result<Command> {
    let mut build = cargo(&format!("build --release --locked {arguments}"));
    // Otherwise the C libraries are compiled for the builder's own macOS.
    if cfg!(target_os = "macos") {
        let settings: serde_json::Value =
            serde_json::from_slice(&fs::read(tauri::packaging().join("bundle.json"))?)?;
        let oldest = settings["bundle"]["macOS"]["minimumSystemVersion"].as_str();
        build.env("MACOSX_DEPLOYMENT_TARGET", oldest.ok_or("bundle.json names no oldest macOS.")?);
    }
    Ok(build)
}
