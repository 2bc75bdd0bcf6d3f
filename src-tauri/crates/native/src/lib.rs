//! PDFium and OCR are files beside Baleen's programs. This says where, and fetches PDFium.

mod installation;
pub mod pdfium;

use sha2::{Digest, Sha256};

pub use installation::{Installation, LIBRARY_FOLDER};

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
