//! PDF through PDFium: glyphs become lines, and lines paragraphs.

mod characters;
mod forms;
mod library;
mod lines;
mod paragraphs;

use std::path::PathBuf;

use baleen_store::{Code, Fault, Result};
use pdfium_render::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Extracted, Section, faults};
pub use library::check_pdfium;

/// A page with only a background and a few rules is blank. Letters drawn as outlines are far more.
const MAX_SHAPES_ON_BLANK_PAGE: usize = 8;

pub(crate) struct Job {
    pub path: PathBuf,
    pub name: String,
    pub password: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Page {
    Text(String),
    Blank,
    Unread,
}

/// Gives every page to `deliver`, in order.
pub(crate) fn read(job: &Job, mut deliver: impl FnMut(Page) -> Result<()>) -> Result<()> {
    let pdfium = library::load()?;
    let open = |password| pdfium.load_pdf_from_file(&job.path, password);
    // A file that is only locked against copying needs no password, and would refuse a wrong one.
    let document = open(None)
        .or_else(|error| match job.password.as_deref() {
            Some(password) if !password.contains('\0') => open(Some(password)),
            _ => Err(error),
        })
        .map_err(|error| not_opened(job, error))?;
    let pages = document.pages();
    (0..pages.len())
        .try_for_each(|index| deliver(pages.get(index).map_or(Page::Unread, |page| read_page(&page))))
}

fn read_page(page: &PdfPage) -> Page {
    let Some(lines) = page.text().ok().and_then(|text| lines::read(&text)) else { return Page::Unread };
    let text = format!("{}\n\n{}", paragraphs::join(&lines), forms::values(page));
    match text.trim() {
        "" if is_blank(page) => Page::Blank,
        "" => Page::Unread,
        text => Page::Text(text.to_owned()),
    }
}

fn is_blank(page: &PdfPage) -> bool {
    let mut shapes = 0;
    page.objects().iter().all(|object| match object.object_type() {
        PdfPageObjectType::Image | PdfPageObjectType::XObjectForm => false,
        PdfPageObjectType::Text => true,
        _ => {
            shapes += 1;
            shapes <= MAX_SHAPES_ON_BLANK_PAGE
        }
    })
}

fn not_opened(job: &Job, error: PdfiumError) -> Fault {
    let locked = |predicate| faults::about(&job.name, Code::FileLocked, predicate);
    match error {
        PdfiumError::PdfiumLibraryInternalError(PdfiumInternalError::PasswordError) => match job.password {
            None => locked("is locked with a password. Give its password to read it."),
            Some(_) => locked("is locked, and that password is wrong. Check it and try again."),
        },
        PdfiumError::PdfiumLibraryInternalError(PdfiumInternalError::SecurityError) => {
            let predicate = "is encrypted with a certificate or DRM. Ask its author for a copy without it.";
            faults::about(&job.name, Code::FileUnreadable, predicate)
        }
        PdfiumError::IoError(error) => faults::cannot_open(&job.name, &error),
        _ => faults::damaged(&job.name, "it is not a valid PDF"),
    }
}

pub(crate) fn assemble(pages: Vec<Page>, name: &str) -> Result<Extracted> {
    let mut extracted = Extracted::default();
    for (number, page) in (1..).zip(pages) {
        extracted.pages = Some(number);
        match page {
            Page::Text(text) => extracted.sections.push(Section { page: Some(number), text }),
            Page::Unread => extracted.unread_pages.push(number),
            Page::Blank => {}
        }
    }
    let predicate = match (extracted.sections.is_empty(), extracted.unread_pages.is_empty()) {
        (false, _) => return Ok(extracted),
        (true, true) => "has only blank pages. Check that it is the right file.",
        (true, false) => "has no text to read: it looks scanned. Run it through OCR, then add the result.",
    };
    Err(faults::about(name, Code::FileNoText, predicate))
}
