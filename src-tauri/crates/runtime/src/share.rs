//! What another program hands to the window. The page puts it in a new chat's draft.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

use baleen_library::Upload;
use baleen_store::{Code, Fault};
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub title: Option<String>,
    pub text: Option<String>,
    pub url: Option<String>,
    /// Absolute. Their size and kind are judged when they are added, as a dropped file's are.
    pub paths: Vec<String>,
    /// Copies of files that were only lent.
    pub uploads: Vec<Upload>,
    pub refused: Vec<Fault>,
}

impl Share {
    /// A path that cannot be opened is refused by itself, so that the others still arrive.
    pub fn of_files(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut share = Self::default();
        for path in paths {
            let shown = path.display().to_string();
            match usable(path) {
                Ok(path) => share.paths.push(path),
                Err(error) => {
                    let detail = format!("{shown}: {error}");
                    let message = format!("Cannot open {detail}. Check the path and its permissions.");
                    share.refused.push(Fault::new(Code::FileUnreadable, message).detail(detail));
                }
            }
        }
        share
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

fn usable(path: PathBuf) -> io::Result<String> {
    match fs::metadata(&path)? {
        found if found.is_file() => drop(File::open(&path)?),
        found if found.is_dir() => drop(fs::read_dir(&path)?),
        _ => return Err(io::Error::other("it is not a regular file")),
    }
    let path = std::path::absolute(path)?.into_os_string();
    path.into_string().map_err(|_| io::Error::other("its path is not valid Unicode"))
}
