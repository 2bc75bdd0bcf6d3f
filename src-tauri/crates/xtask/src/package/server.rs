//! `baleen` with no window, as an archive to unpack in `/usr/local`.

use std::env::consts::ARCH;
use std::path::PathBuf;

use baleen_native::LIBRARY_FOLDER;

use super::{Contents, VERSION, copy, installers, scratch};
use crate::shell::{Run, command};
use crate::{Result, paths};

pub fn archive(contents: &Contents) -> Result<PathBuf> {
    let deploy = paths::root().join("deploy");
    let mut files = vec![
        (contents.program("baleen"), "bin/baleen".to_owned()),
        (contents.ocr.clone(), "bin/baleen-ocr".into()),
        (contents.pdfium.clone(), format!("{LIBRARY_FOLDER}/{}", contents.pdfium_name())),
        (deploy.join("baleen.service"), "lib/systemd/system/baleen.service".into()),
        (deploy.join("baleen.sysusers"), "lib/sysusers.d/baleen.conf".into()),
    ];
    files.extend(
        contents.resources.iter().map(|(file, place)| (file.clone(), format!("{LIBRARY_FOLDER}/{place}"))),
    );
    let tree = scratch("server")?;
    for (file, place) in &files {
        copy(file, &tree.join(place))?;
    }
    let archive = installers().join(format!("baleen-server_{VERSION}_{ARCH}.tar.gz"));
    let mut tar = command("tar");
    tar.args(["--create", "--gzip", "--owner=0", "--group=0", "--mode=u=rwX,go=rX", "--file"]).arg(&archive);
    // Files alone, so that unpacking leaves the owner and mode of the system's folders.
    tar.arg("--directory").arg(tree).args(files.iter().map(|(_, place)| place)).run()?;
    Ok(archive)
}
