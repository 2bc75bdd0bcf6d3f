//! Files to text with positions: plain text, Office files, web pages, e-books, PDFs and pictures.

mod archive;
mod delimited;
mod epub;
mod faults;
#[cfg(target_os = "linux")]
mod fork;
mod html;
mod in_app;
mod kind;
mod layout;
mod markdown;
mod ocr;
mod office;
mod palette;
mod parts;
mod pdf;
mod picture;
mod plain;
mod rtf;
mod viewer;
mod words;
mod worker;
mod xml;

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use baleen_store::{Result, blocking};
use serde::{Deserialize, Serialize};

use archive::Archive;
use faults::Parsed;
pub use in_app::parse_in_app;
use kind::Kind;
pub use kind::is_supported;
pub use layout::{Heading, Layout, Unit};
pub use ocr::{ScanReader, SeenWord, check_ocr};
pub use parts::Job;
use parts::Part;
pub use pdf::check_pdfium;
pub use viewer::{PageSize, Viewer};
pub use words::{Piece, Recognised, Rect};
pub use worker::serve_if_worker;

/// The most text that one file may hold or unpack to.
const MAX_TEXT_BYTES: u64 = 1 << 30;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Extracted {
    /// One for each page that has text, or one in all for a file without pages.
    pub sections: Vec<Section>,
    pub pages: Option<u32>,
    /// Pages that give no text or only some of it, such as scans and damaged pages. Blank pages are not among them.
    pub unread_pages: Vec<u32>,
    pub layout: Layout,
    pub recognised: Vec<Recognised>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Section {
    /// Counts from 1.
    pub page: Option<u32>,
    /// Markdown, or a plain file as it stands. Lines end in `\n`.
    pub text: String,
}

impl Extracted {
    fn plain(text: String) -> Self {
        Self { sections: vec![Section { page: None, text }], ..Self::default() }
    }

    /// The text, with a comment where each page starts and for each page that was not read.
    pub fn to_markdown(&self) -> String {
        let unit = match self.layout.unit {
            Unit::Page => "page",
            Unit::Slide => "slide",
            Unit::Sheet => "sheet",
            Unit::Chapter => "chapter",
        };
        let read = self.sections.iter().map(|Section { page, text }| match page {
            Some(number) => (*number, format!("<!-- {unit} {number} -->\n\n{text}\n")),
            None => (0, format!("{}\n", text.trim_end_matches('\n'))),
        });
        let unread = self.unread_pages.iter().map(|&number| {
            let has_text = self.sections.binary_search_by_key(&Some(number), |section| section.page).is_ok();
            (
                number,
                format!("<!-- {unit} {number} was not {}read -->\n", if has_text { "fully " } else { "" }),
            )
        });
        let mut parts: Vec<_> = read.chain(unread).collect();
        parts.sort_by_key(|&(number, _)| number);
        parts.into_iter().map(|(_, part)| part).collect::<Vec<_>>().join("\n")
    }
}

/// Reads the file at `path`, which the user knows as `name`. Dropping the future stops its parser.
pub async fn extract(path: &Path, name: &str, password: Option<&str>) -> Result<Extracted> {
    let job = Job::new(path, name, password);
    match blocking(move || Ok((read_if_plain(&job)?, job))).await? {
        (Some(plain), _) => Ok(plain),
        (None, job) => worker::read(job).await?.require_text(name),
    }
}

/// As [`extract`], for a program that does nothing else: it blocks, and so starts the parser sooner.
pub async fn extract_alone(path: &Path, name: &str, password: Option<&str>) -> Result<Extracted> {
    let job = Job::new(path, name, password);
    match read_if_plain(&job)? {
        Some(plain) => Ok(plain),
        None => worker::read_alone(job).await?.require_text(name),
    }
}

/// Refuses a file that no reader takes, by its first bytes.
pub fn check_kind(path: &Path, name: &str) -> Result<()> {
    Kind::of(path, name).map(drop)
}

/// Plain text has no parser that could crash, so it needs no child process.
fn read_if_plain(Job { path, name, .. }: &Job) -> Result<Option<Extracted>> {
    match Kind::of(path, name)? {
        Kind::Plain => plain::read(path, name).map(Extracted::plain).map(Some),
        _ => Ok(None),
    }
}

/// What the child process does.
fn parse(job: &Job, deliver: &mut dyn FnMut(Part) -> Result<()>) -> Result<()> {
    let Job { path, name, .. } = job;
    let whole = match Kind::of(path, name)? {
        Kind::Pdf => return pdf::read(job, deliver),
        Kind::Image => return ocr::read_image(job, deliver),
        Kind::Plain => Ok(Extracted::plain(plain::read(path, name)?)),
        Kind::Delimited => Ok(delimited::read(&plain::read(path, name)?)),
        Kind::Html => html::read(&plain::bytes(path, name)?),
        Kind::Rtf => rtf::read(&plain::bytes(path, name)?),
        Kind::Archive => read_archive(path),
        Kind::Compound => office::read_compound(job),
    };
    deliver(Part::Whole(whole.map_err(|flaw| flaw.fault(job))?))
}

fn read_archive(path: &Path) -> Parsed<Extracted> {
    let archive = Archive::open(BufReader::new(File::open(path)?))?;
    if archive.has(epub::CONTAINER) { epub::read(archive) } else { office::read(archive) }
}
