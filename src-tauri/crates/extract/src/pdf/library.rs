//! Finds and loads the PDFium library.

use std::env;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, PoisonError};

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
    let in_folder = Pdfium::pdfium_platform_library_name_at_path;
    let candidates = match env::var_os(VARIABLE).filter(|value| !value.is_empty()).map(PathBuf::from) {
        Some(folder) if folder.is_dir() => vec![in_folder(folder.as_path())],
        Some(file) => vec![file],
        // Cargo puts test executables one folder down.
        None => {
            let executable = env::current_exe().and_then(|path| path.canonicalize().or(Ok(path)));
            executable.map_err(Fault::internal)?.ancestors().skip(1).take(2).map(in_folder).collect()
        }
    };
    match candidates.iter().find(|path| path.is_file()) {
        Some(found) => std::path::absolute(found).map_err(Fault::internal),
        None => Err(missing("is not at", candidates.into_iter().next().unwrap_or_default())),
    }
}

fn missing(cause: &str, path: PathBuf) -> Fault {
    let path = path.display().to_string();
    let remedy =
        format!("Reinstall Baleen (from source: `cargo xtask build`), or set {VARIABLE} to the library.");
    Fault::new(Code::PdfiumMissing, format!("PDFium, which reads PDFs, {cause} {path}. {remedy}"))
        .detail(path)
}
