//! The desktop app's command line.

use std::ffi::OsString;
use std::path::PathBuf;

use baleen_store::{Fault, Result};
use url::Url;

#[derive(Debug, Default, PartialEq)]
pub struct Launch {
    /// Start in the tray, as at login.
    pub hidden: bool,
    pub data_dir: Option<PathBuf>,
    pub files: Vec<PathBuf>,
}

impl Launch {
    pub const HIDDEN: &str = "--hidden";
    pub const DATA_DIR: &str = "--data-dir";

    /// `arguments` come without the program's name. A file manager may give a file as a `file:` URL.
    pub fn parse(arguments: impl IntoIterator<Item = OsString>) -> Result<Self> {
        let (mut launch, mut arguments) = (Self::default(), arguments.into_iter());
        while let Some(argument) = arguments.next() {
            match argument.to_str() {
                Some(Self::HIDDEN) => launch.hidden = true,
                Some(Self::DATA_DIR) => {
                    let path = arguments.next().filter(|path| !path.is_empty());
                    launch.data_dir = Some(path.ok_or_else(|| misuse("--data-dir needs a folder."))?.into());
                }
                Some("--") => launch.files.extend(arguments.by_ref().map(file)),
                // macOS adds a process serial number to an app's first launch.
                Some(option) if option.is_empty() || option.starts_with("-psn_") => {}
                Some(option) if option.starts_with("--") => {
                    return Err(misuse(&format!("There is no option {option}.")));
                }
                _ => launch.files.push(file(argument)),
            }
        }
        Ok(launch)
    }
}

fn file(argument: OsString) -> PathBuf {
    let url = argument.to_str().filter(|text| text.starts_with("file://")).map(Url::parse);
    url.and_then(|url| url.ok()?.to_file_path().ok()).unwrap_or_else(|| argument.into())
}

fn misuse(problem: &str) -> Fault {
    Fault::invalid(format!("{problem} Usage: baleen-desktop [--hidden] [--data-dir FOLDER] [FILE]..."))
}
