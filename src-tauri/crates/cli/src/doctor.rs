use baleen_runtime::commands::{Check, Report, Verdict};
use baleen_store::{Code, Fault, Folder, Result};
use serde_json::json;

use crate::session::Session;
use crate::terminal;

#[derive(clap::Args)]
pub struct Options {
    /// Also contact each provider, to test its address, key and balance
    #[arg(long)]
    live: bool,
    /// First add what `cargo install` leaves out: PDFium, which reads PDFs, and OCR
    #[arg(long)]
    mend: bool,
    #[arg(long)]
    json: bool,
}

/// Everything else works without it.
fn ocr() -> Check {
    match Check::of("OCR", baleen_extract::check_ocr()) {
        check if check.verdict == Verdict::Failed => Check { verdict: Verdict::Warning, ..check },
        check => check,
    }
}

pub async fn run(Options { live, mend, json }: Options) -> Result<()> {
    if mend {
        crate::mend::run()?;
    }
    let mut checks = vec![
        Check::of("data folder", Folder::locate().map(|folder| folder.path().display().to_string())),
        Check::of("PDF reader", baleen_extract::check_pdfium().map(|library| library.display().to_string())),
        ocr(),
    ];
    match Session::with(async |session| session.call("app.doctor", json!({"live": live})).await).await {
        Ok(Report { checks: more }) => checks.extend(more),
        Err(fault) => checks.push(Check::of("start-up", Err(fault))),
    }

    let failure = checks.iter().find(|check| check.verdict == Verdict::Failed);
    if json {
        terminal::print_json(&json!({"ok": failure.is_none(), "checks": checks}))?;
    } else {
        let line = |Check { name, verdict, message }: &Check| {
            let verdict = match verdict {
                Verdict::Ok => "ok",
                Verdict::Warning => "warning",
                Verdict::Failed => "FAILED",
            };
            format!("{verdict:<9}{name:<13}{message}\n")
        };
        terminal::print(&checks.iter().map(line).collect::<String>())?;
    }
    failure
        .map_or(Ok(()), |check| Err(Fault::new(Code::Internal, format!("{}: {}", check.name, check.message))))
}
