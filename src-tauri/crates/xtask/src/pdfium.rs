//! PDFium, kept among the tools.

use std::fs;
use std::path::{Path, PathBuf};

use baleen_native::pdfium::{self, LICENCES, VERSION, Wheel};

use crate::{Result, paths, system};

/// The library for a platform such as `linux x86_64`. Its licences are beside it.
pub fn fetch(platform: &str) -> Result<PathBuf> {
    let wheel = Wheel::pinned(platform)?;
    let folder = paths::tools().join(format!("pdfium-{VERSION}")).join(platform.replace(' ', "-"));
    if !folder.join(LICENCES).exists() {
        system::ensure(&[system::PIP])?;
        eprintln!("Fetching PDFium for {platform}.");
        wheel.unpack(&folder)?;
    }
    Ok(folder.join(wheel.library_name()))
}

/// Puts the library in `folder`, where the programs beside it look for it.
pub fn install(folder: &Path) -> Result {
    let platform = pdfium::this_platform();
    let installed = match Wheel::pinned(&platform) {
        Ok(wheel) => folder.join(wheel.library_name()),
        Err(error) => {
            eprintln!("warning: {error}");
            return Ok(());
        }
    };
    let library = fs::read(fetch(&platform)?)?;
    if fs::read(&installed).is_ok_and(|current| current == library) {
        return Ok(());
    }
    fs::create_dir_all(folder)?;
    Ok(pdfium::replace(&installed, &library)?)
}
