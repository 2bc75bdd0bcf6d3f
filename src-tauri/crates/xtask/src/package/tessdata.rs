//! Tesseract's data for English and Simplified Chinese.

use std::fs;
use std::path::{Path, PathBuf};

use baleen_native::sha256;

use crate::shell::{Run, command};
use crate::{Result, paths};

const SOURCE: &str = "https://raw.githubusercontent.com/tesseract-ocr/tessdata_fast/4.1.0";
/// Debian's and Ubuntu's packages hold the same files.
const SYSTEM_FOLDER: &str = "/usr/share/tesseract-ocr/5/tessdata";
const FILES: &[(&str, &str)] = &[
    ("eng.traineddata", "7d4322bd2a7749724879683fc3912cb542f19906c83bcc1a52132556427170b2"),
    ("chi_sim.traineddata", "a5fcb6f0db1e1d6d8522f39db4e848f05984669172e584e8d76b6b3141e1f730"),
];

/// Each file's path and name.
pub fn fetch() -> Result<Vec<(PathBuf, &'static str)>> {
    FILES.iter().map(|(name, checksum)| Ok((file(name, checksum)?, *name))).collect()
}

fn file(name: &str, checksum: &str) -> Result<PathBuf> {
    let is_right = |path: &Path| fs::read(path).is_ok_and(|content| sha256(&content) == checksum);
    let (system, fetched) = (Path::new(SYSTEM_FOLDER).join(name), paths::tools().join("tessdata").join(name));
    if is_right(&system) {
        return Ok(system);
    }
    if !is_right(&fetched) {
        let mut curl = command("curl");
        curl.args(["--fail", "--location", "--silent", "--show-error", "--create-dirs", "--output"]);
        curl.arg(&fetched).arg(format!("{SOURCE}/{name}")).run()?;
    }
    match is_right(&fetched) {
        true => Ok(fetched),
        false => Err(format!("{name} does not have its pinned checksum.").into()),
    }
}
