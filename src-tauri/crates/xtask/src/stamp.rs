//! Skips set-up whose inputs have not changed.

use std::fs;
use std::path::{Path, PathBuf};

use baleen_native::sha256;

use crate::{Result, paths};

/// Does `work` unless `stamp` records that it was finished for these very `inputs`.
pub fn when_changed(stamp: &Path, inputs: &[PathBuf], work: impl FnOnce() -> Result) -> Result {
    let mut fingerprint = String::new();
    for input in inputs {
        let content = fs::read(input).map_err(|error| format!("{}: {error}", input.display()))?;
        fingerprint += &format!("{} {}\n", sha256(&content), input.strip_prefix(paths::root())?.display());
    }
    if fs::read_to_string(stamp).is_ok_and(|recorded| recorded == fingerprint) {
        return Ok(());
    }
    // Interrupted work must not pass for the earlier, finished work.
    let _ = fs::remove_file(stamp);
    work()?;
    Ok(fs::write(stamp, fingerprint)?)
}
