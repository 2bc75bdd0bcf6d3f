//! `release-check deb` and `release-check install`, whose tests are in `tests/release`.

use std::ffi::OsString;
use std::path::Path;

use crate::app::Profile;
use crate::package::{self, Kind};
use crate::shell::{Run, cargo};
use crate::system::{self, CHINESE_FONT, CLEAN_ROOT, COMPILER, TESSERACT, VIRTUAL_DISPLAY};
use crate::{Result, paths, python};

pub fn deb(arguments: &[&str]) -> Result {
    let (built, arguments) = package::built_programs(arguments)?;
    system::ensure(&[COMPILER, CLEAN_ROOT, VIRTUAL_DISPLAY, CHINESE_FONT])?;
    let (deb, server) =
        (package::make(Kind::Deb, built.as_deref())?, package::make(Kind::Server, built.as_deref())?);
    build_provider()?;
    let mut pytest = system::env_as_root();
    pytest.args([
        assignment("BALEEN_DEB", &deb),
        assignment("BALEEN_SERVER_ARCHIVE", &server),
        assignment("BALEEN_ROOTS", &paths::tools().join("roots")),
        assignment("BALEEN_BIN_DIR", &Profile::Debug.folder()),
    ]);
    // What the tests mount and start is seen by no one else, and ends with them.
    pytest.args(["unshare", "--mount", "--propagation=private", "--pid", "--kill-child", "--mount-proc"]);
    pytest.arg(python::interpreter()?.get_program());
    pytest.args(["-B", "-m", "pytest", "-p", "no:cacheprovider", "release/test_packages.py"]).args(arguments);
    pytest.current_dir(paths::root().join("tests")).run()
}

pub fn cargo_install(arguments: &[&str]) -> Result {
    system::ensure(&[COMPILER, TESSERACT, CHINESE_FONT])?;
    build_provider()?;
    let mut pytest = python::interpreter()?;
    pytest.args(["-m", "pytest", "release/test_cargo_install.py"]);
    let arguments = match arguments {
        ["--debug", rest @ ..] => {
            pytest.env("BALEEN_INSTALL_DEBUG", "1");
            rest
        }
        all => all,
    };
    pytest.env("BALEEN_BIN_DIR", Profile::Debug.folder());
    pytest.args(arguments).current_dir(paths::root().join("tests")).run()
}

fn build_provider() -> Result {
    cargo("build --package baleen-testkit").run()
}

fn assignment(name: &str, value: &Path) -> OsString {
    let mut assignment = OsString::from(format!("{name}="));
    assignment.push(value);
    assignment
}
