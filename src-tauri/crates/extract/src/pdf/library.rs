//! Finds and loads the PDFium library.

use std::env;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, PoisonError};

use baleen_native::Installation;
use baleen_store::{Code, Fault, Result};
use pdfium_render::prelude::Pdfium;

const VARIABLE: &str = "BALEEN_PDFIUM";

/// Loads PDFium, and says where it is.
pub fn check_pdfium() -> Result<PathBuf> {
    load()?;
    find()
}

pub(super) fn load() -> Result<&'static Pdfium> {
    static PDFIUM: OnceLock<Pdfium> = OnceLock::new();
    // A process may bind the library only once, but a failure must not be remembered.
    static BINDING: Mutex<()> = Mutex::new(());
    let _binding = BINDING.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(pdfium) = PDFIUM.get() {
        return Ok(pdfium);
    }
    let path = find()?;
    let bindings = Pdfium::bind_to_library(&path).map_err(|_| missing("could not be loaded from", path))?;
    Ok(PDFIUM.get_or_init(|| Pdfium::new(bindings)))
}

fn find() -> Result<PathBuf> {
    let name = Pdfium::pdfium_platform_library_name();
    // The system's loader finds an APK's libraries by name.
    if cfg!(target_os = "android") {
        return Ok(name.into());
    }
    let found = match env::var_os(VARIABLE).filter(|value| !value.is_empty()).map(PathBuf::from) {
        Some(named) => match if named.is_dir() { named.join(name) } else { named } {
            file if file.is_file() => Ok(file),
            file => Err(file),
        },
        None => Installation::current().map_err(Fault::internal)?.find(&name.to_string_lossy()),
    };
    std::path::absolute(found.map_err(|place| missing("is not at", place))?).map_err(Fault::internal)
}

fn missing(cause: &str, path: PathBuf) -> Fault {
    let path = path.display().to_string();
    let remedy = Installation::current().map_or("Reinstall Baleen", |installation| installation.remedy());
    let message =
        format!("PDFium, which reads PDFs, {cause} {path}. {remedy}, or set {VARIABLE} to the library.");
    Fault::new(Code::PdfiumMissing, message).detail(path)
}
