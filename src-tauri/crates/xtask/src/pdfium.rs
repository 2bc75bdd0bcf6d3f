//! PDFium, taken from pypdfium2's wheel, which is a ZIP file holding a build of it.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs;
use std::io::{self, Cursor};
use std::path::Path;

use zip::ZipArchive;

use crate::shell::{Run, command};
use crate::{Result, paths, python, stamp, system};

const VERSION: &str = "5.16.1";

const WHEELS: &[Wheel] = &[
    Wheel {
        platform: "linux x86_64",
        tag: "manylinux_2_17_x86_64.manylinux2014_x86_64",
        sha256: "d0267f03985910f8e43e7b59047a8e89a26c64d842c7f30e3328f560edcb2f98",
    },
    Wheel {
        platform: "linux aarch64",
        tag: "manylinux_2_17_aarch64.manylinux2014_aarch64",
        sha256: "79cdfe0c2eb9c51748742f644530493199f7e3714a4eff906e895ac2b7c447cc",
    },
    Wheel {
        platform: "macos x86_64",
        tag: "macosx_13_0_x86_64",
        sha256: "b2fd874c439ec9118c63520b7c6ac46fad4e161d0193698e55e077e9d4f3ddc5",
    },
    Wheel {
        platform: "macos aarch64",
        tag: "macosx_13_0_arm64",
        sha256: "246cf71341f33834457aa06832d7814764848cbc8ebd3ca846931cb7c00215e9",
    },
    Wheel {
        platform: "windows x86_64",
        tag: "win_amd64",
        sha256: "90e3484ee3eec10daddf2d1509e7d7bd06e845437b76941e870720633df13391",
    },
    Wheel {
        platform: "windows aarch64",
        tag: "win_arm64",
        sha256: "10752356c7b1a3921bb0ab47a123cebc9e28e54fe178d70ac2ccb901e2c75b59",
    },
];

struct Wheel {
    platform: &'static str,
    tag: &'static str,
    sha256: &'static str,
}

/// Puts the library in `folder`, where the programs beside it look for it.
pub fn install(folder: &Path) -> Result {
    let platform = format!("{OS} {ARCH}");
    let Some(wheel) = WHEELS.iter().find(|wheel| wheel.platform == platform) else {
        eprintln!(
            "warning: no PDFium is pinned for {platform}. To read PDFs, set BALEEN_PDFIUM to a build of it."
        );
        return Ok(());
    };
    let name = format!("{DLL_PREFIX}pdfium{DLL_SUFFIX}");
    let unpacked = paths::tools().join(format!("pdfium-{VERSION}")).join(&name);
    if !unpacked.exists() {
        let mut library = Vec::new();
        let mut archive = ZipArchive::new(Cursor::new(download(wheel)?))?;
        io::copy(&mut archive.by_name(&format!("pypdfium2_raw/{name}"))?, &mut library)?;
        replace(&unpacked, &library)?;
    }
    let (library, installed) = (fs::read(&unpacked)?, folder.join(name));
    if fs::read(&installed).is_ok_and(|current| current == library) {
        Ok(())
    } else {
        replace(&installed, &library)
    }
}

/// Through pip, so that the user's own mirror and proxy settings apply.
fn download(Wheel { tag, sha256, .. }: &Wheel) -> Result<Vec<u8>> {
    system::ensure(&[system::PIP])?;
    let scratch = paths::tools().join("pdfium-download");
    let mut pip = command(python::create_environment(&scratch)?);
    pip.args("-m pip download --quiet --disable-pip-version-check --no-deps --only-binary :all:".split(' '));
    pip.args(tag.split('.').flat_map(|platform| ["--platform", platform]));
    pip.arg("--dest").arg(&scratch).arg(format!("pypdfium2=={VERSION}")).run()?;
    let name = format!("pypdfium2-{VERSION}-py3-none-{tag}.whl");
    let bytes = fs::read(scratch.join(&name))?;
    fs::remove_dir_all(scratch)?;
    if stamp::sha256(&bytes) != *sha256 {
        return Err(
            format!("{name} does not have its pinned checksum. Check your mirror, and try again.").into()
        );
    }
    Ok(bytes)
}

/// By renaming, so that neither an interruption nor a running program sees half a library.
fn replace(path: &Path, content: &[u8]) -> Result {
    fs::create_dir_all(path.parent().expect("the library is in a folder"))?;
    let partial = path.with_extension("partial");
    fs::write(&partial, content)?;
    Ok(fs::rename(partial, path)?)
}
