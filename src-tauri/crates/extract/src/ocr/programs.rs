//! Runs `baleen-ocr`, and the user's command for formulas.

use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use baleen_native::Installation;
use baleen_store::settings::OcrMode;
use baleen_store::{Code, Fault, Result};
use image::{GrayImage, ImageFormat};

use super::Ocr;

const PAGE_TIME: Duration = Duration::from_secs(120);
const MAX_OUTPUT_BYTES: u64 = 16 << 20;

/// Starts Tesseract, and gives its version and languages.
pub fn check_ocr() -> Result<String> {
    if Ocr::from_environment()?.settings.ocr_mode == OcrMode::Off {
        return Ok("off, as OCR_MODE says".into());
    }
    if crate::in_app::scan_reader().is_some() {
        return Ok("the device's own".into());
    }
    run(command(&find()?).arg("--check"), Vec::new()).map_err(|error| {
        let remedy = "Install Tesseract 5 with its English and Simplified Chinese data (Debian, Ubuntu: \
            apt-get install libtesseract5 tesseract-ocr-eng tesseract-ocr-chi-sim)";
        unavailable(&format!("Tesseract did not start ({error}). {remedy}"))
    })
}

pub(super) fn find() -> Result<PathBuf> {
    let name = format!("baleen-ocr{}", env::consts::EXE_SUFFIX);
    let installation = Installation::current().map_err(Fault::internal)?;
    installation
        .find(&name)
        .map_err(|_| unavailable(&format!("{name} is not beside the program. {}", installation.remedy())))
}

/// With the language data that came with Baleen. Without any, Tesseract reads the system's.
fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    if let Ok(Ok(data)) = Installation::current().map(|installation| installation.find("tessdata")) {
        // Relative, because on Windows Tesseract cannot open a path that is outside the code page.
        command.current_dir(data).env("TESSDATA_PREFIX", ".");
    }
    command
}

fn unavailable(cause_and_remedy: &str) -> Fault {
    Fault::new(Code::FileNoText, format!("Scans and images are not read: {cause_and_remedy}."))
}

/// Tesseract's table of the words in `scan`.
pub(super) fn tesseract(program: &Path, scan: &GrayImage) -> io::Result<String> {
    let mut command = command(program);
    // Its threads spend ten times longer waiting for each other than they save.
    command.env("OMP_THREAD_LIMIT", "1").args([scan.width(), scan.height()].map(|side| side.to_string()));
    run(&mut command, scan.to_vec())
}

pub(super) fn formulas(line: &str, scan: &GrayImage) -> Result<String> {
    let mut png = Vec::new();
    scan.write_to(&mut Cursor::new(&mut png), ImageFormat::Png).map_err(Fault::internal)?;
    let mut shell = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    // cmd does not undo the usual quoting of an argument, but with /S takes off one pair of quotes.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(&mut shell, format!("/S /C \"{line}\""));
    #[cfg(not(windows))]
    shell.args(["-c", line]);
    run(&mut shell, png)
        .map_err(|error| Fault::invalid(format!("OCR_FORMULA_CMD failed ({error}). Mend or unset it.")))
}

fn run(command: &mut Command, input: Vec<u8>) -> io::Result<String> {
    #[cfg(windows)]
    crate::worker::hide_console(command);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut stdin = child.stdin.take().expect("standard input is piped");
    let mut stdout = child.stdout.take().expect("standard output is piped").take(MAX_OUTPUT_BYTES);
    let (sender, printed) = mpsc::channel();
    thread::spawn(move || stdin.write_all(&input));
    thread::spawn(move || {
        let mut output = Vec::new();
        sender.send(stdout.read_to_end(&mut output).map(|_| output))
    });
    let Ok(output) = printed.recv_timeout(PAGE_TIME) else {
        child.kill().and_then(|()| child.wait())?;
        return Err(io::ErrorKind::TimedOut.into());
    };
    let output = String::from_utf8_lossy(&output?).trim().to_owned();
    match child.wait()? {
        status if status.success() => Ok(output),
        status => Err(io::Error::other(output.lines().next().map_or(status.to_string(), str::to_owned))),
    }
}
