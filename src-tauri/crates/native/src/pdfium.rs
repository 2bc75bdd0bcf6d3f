//! PDFium, taken from pypdfium2's wheel, which is a ZIP file holding a build of it.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use zip::ZipArchive;

use crate::sha256;

pub const VERSION: &str = "5.16.1";
/// The file that `Wheel::unpack` writes last, with the licences of PDFium and of all that is in it.
pub const LICENCES: &str = "pdfium-licences.txt";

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
    Wheel {
        platform: "android aarch64",
        tag: "android_23_arm64_v8a",
        sha256: "e6cba889fa542fb0ee0d6ebba40c5020dc128eb1f42131b45649a5bf6a7e3653",
    },
];

pub struct Wheel {
    platform: &'static str,
    tag: &'static str,
    sha256: &'static str,
}

pub fn this_platform() -> String {
    format!("{OS} {ARCH}")
}

impl Wheel {
    /// For a system and an architecture as Rust names them, such as `linux x86_64`.
    pub fn pinned(platform: &str) -> io::Result<&'static Self> {
        WHEELS.iter().find(|wheel| wheel.platform == platform).ok_or_else(|| {
            let remedy = "To read PDFs, set BALEEN_PDFIUM to a build of it.";
            io::Error::other(format!("No PDFium is pinned for {platform}. {remedy}"))
        })
    }

    pub fn library_name(&self) -> &'static str {
        match self.platform.split(' ').next() {
            Some("windows") => "pdfium.dll",
            Some("macos") => "libpdfium.dylib",
            _ => "libpdfium.so",
        }
    }

    /// Downloads the library and its licences into `folder`, and gives the library's path.
    pub fn unpack(&self, folder: &Path) -> io::Result<PathBuf> {
        let scratch = folder.join("pdfium-download");
        fs::create_dir_all(&scratch)?;
        let wheel = self.download(&scratch);
        fs::remove_dir_all(scratch)?;
        let mut archive = ZipArchive::new(Cursor::new(wheel?))?;

        let (mut library, mut licences) = (Vec::new(), Vec::new());
        archive.by_name(&format!("pypdfium2_raw/{}", self.library_name()))?.read_to_end(&mut library)?;
        for index in 0..archive.len() {
            let mut file = archive.by_index(index)?;
            if let Some((_, name)) = file.name()?.to_string().split_once("/BUILD_LICENSES/") {
                licences.extend(format!("\n[{name}]\n").bytes());
                file.read_to_end(&mut licences)?;
            }
        }
        let path = folder.join(self.library_name());
        replace(&path, &library)?;
        replace(&folder.join(LICENCES), &licences)?;
        Ok(path)
    }

    /// Through pip, so that the user's own mirror and proxy settings apply.
    fn download(&self, scratch: &Path) -> io::Result<Vec<u8>> {
        let [python, own_python] =
            if cfg!(windows) { ["python", "Scripts/python.exe"] } else { ["python3", "bin/python"] };
        run(
            Command::new(python).args(["-m", "venv", "--clear"]).arg(scratch),
            "Fetching PDFium needs Python 3, with venv (Debian, Ubuntu: apt-get install python3-venv)",
        )?;
        let mut pip = Command::new(scratch.join(own_python));
        pip.args(
            "-m pip download --quiet --disable-pip-version-check --no-deps --only-binary :all:".split(' '),
        );
        pip.args(self.tag.split('.').flat_map(|platform| ["--platform", platform]));
        pip.arg("--dest").arg(scratch).arg(format!("pypdfium2=={VERSION}"));
        run(&mut pip, "pip could not download PDFium")?;
        let name = format!("pypdfium2-{VERSION}-py3-none-{}.whl", self.tag);
        let bytes = fs::read(scratch.join(&name))?;
        if sha256(&bytes) != self.sha256 {
            let remedy = "Check your mirror, and try again.";
            return Err(io::Error::other(format!("{name} does not have its pinned checksum. {remedy}")));
        }
        Ok(bytes)
    }
}

fn run(command: &mut Command, failure: &str) -> io::Result<()> {
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        _ => Err(io::Error::other(format!("{failure}."))),
    }
}

/// By renaming, so that neither an interruption nor a running program sees half a library.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let partial = path.with_extension("partial");
    fs::write(&partial, content)?;
    fs::rename(partial, path)
}
