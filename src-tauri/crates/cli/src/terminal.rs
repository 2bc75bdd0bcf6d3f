//! Output. Text from files and models is shown as text, never as a terminal's control sequences.

use std::io::{ErrorKind, Write};
use std::process::ExitCode;
use std::time::Duration;

use baleen_store::{Code, Fault, Result};
use indicatif::{ProgressBar, ProgressFinish};
use serde::Serialize;

pub fn print(text: &str) -> Result<()> {
    let mut out = std::io::stdout().lock();
    match out.write_all(inert(text).as_bytes()).and_then(|()| out.flush()) {
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => {
            outcome.map_err(|error| Fault::new(Code::Storage, format!("Cannot write the output: {error}.")))
        }
    }
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    print(&(serde_json::to_string_pretty(value)? + "\n"))
}

/// One line on standard error.
pub fn note(text: &str) {
    let _ = writeln!(std::io::stderr(), "baleen: {}", inert(text).replace('\n', " "));
}

pub fn fail(fault: &Fault) -> ExitCode {
    note(&fault.message);
    ExitCode::FAILURE
}

/// Shown on standard error if that is a terminal, until it is dropped.
pub fn spinner(message: &'static str) -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_message(message).with_finish(ProgressFinish::AndClear);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
    spinner
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A file's name, with the page if it has pages.
pub fn place(name: &str, page: Option<u32>) -> String {
    page.map_or(name.into(), |page| format!("{name}, page {page}"))
}

fn inert(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "")
}
