//! PDF through PDFium: glyphs become rows, rows are put in reading order, and then become Markdown.

mod cells;
pub(crate) mod characters;
mod columns;
mod damage;
mod document;
mod forms;
mod library;
mod lines;
mod markdown;
mod operators;
mod outline;
pub(crate) mod paragraphs;
mod pieces;
mod tables;

use std::path::Path;
use std::thread;

use baleen_store::Result;
use baleen_store::settings::OcrMode;
use lopdf::{Document, LoadOptions};
use pdfium_render::prelude::*;

use crate::ocr::{Draft, Ocr};
use crate::{Job, Layout, Part, faults};
use damage::Health;
pub(crate) use document::Pdf;
pub use library::check_pdfium;
use lines::{Line, Row};

/// A page with only a background and a few rules is blank. Letters drawn as outlines are far more.
const MAX_SHAPES_ON_BLANK_PAGE: usize = 8;
/// A scan may carry this much real text: a page number, or the scanner's stamp.
const MAX_STAMP_CHARS: usize = 80;

/// Gives every page to `deliver`, in order.
pub(crate) fn read(job: &Job, deliver: &mut dyn FnMut(Part) -> Result<()>) -> Result<()> {
    let (pdf, ocr) = (Pdf::open(job)?, Ocr::from_environment()?);
    let (path, password) = (job.path.clone(), pdf.password.clone());
    let structure = thread::spawn(move || structure(&path, password));
    // The pages that PDFium could open, each with whether it shows anything.
    let mut opened = Vec::new();
    let drafts = (1..=pdf.pages()).map(|number| {
        let Ok(page) = pdf.page(number) else { return Ok(Draft { part: Part::Unread, scan: None }) };
        let draft = draft(&page, &ocr);
        opened.push((number, !matches!(draft.part, Part::Blank)));
        Ok(draft)
    });
    ocr.complete(drafts, deliver)?;
    // The text is worth having even if lopdf fails.
    let (layout, health) = structure.join().ok().flatten().unwrap_or_default();
    let damaged = damage::pages(&health, &opened, pdf.pages());
    if !opened.iter().any(|&(_, shows)| shows) && (!damaged.is_empty() || opened.len() < pdf.pages() as usize)
    {
        return Err(faults::damaged(&job.name, "the content of its pages is corrupt or cut short"));
    }
    deliver(Part::Damaged(damaged))?;
    deliver(Part::Layout(Layout { viewable: true, ..layout }))
}

/// What PDFium does not tell. `None` for a file that only PDFium can make sense of.
fn structure(path: &Path, password: Option<String>) -> Option<(Layout, Vec<Health>)> {
    let document =
        Document::load_with_options(path, LoadOptions { password, ..LoadOptions::default() }).ok()?;
    // What could not be decrypted would be noise.
    (!document.is_encrypted()).then(|| (outline::read(&document), damage::health(&document)))
}

fn draft(page: &PdfPage, ocr: &Ocr) -> Draft {
    let part = match read_page(page) {
        Part::Text(text) if text.chars().nth(MAX_STAMP_CHARS).is_none() && is_mostly_picture(page) => {
            Part::Stamp(text)
        }
        part => part,
    };
    let needs_ocr = match part {
        Part::Text(_) => ocr.settings.ocr_mode == OcrMode::Always,
        _ => !matches!(part, Part::Blank),
    };
    let scan = || document::scan(page, ocr.settings.ocr_pdf_dpi.get().into(), ocr.max_pixels());
    Draft { part, scan: (needs_ocr && ocr.is_on()).then(scan).flatten() }
}

/// `None` if the page's fonts do not say which characters they draw.
fn rows(page: &PdfPage) -> Option<Vec<Row>> {
    lines::rows(&page.text().ok()?).map(columns::in_reading_order).map(cells::unwrap)
}

fn read_page(page: &PdfPage) -> Part {
    let Some(rows) = rows(page) else { return Part::Unread };
    let lines: Vec<_> = rows.iter().filter_map(Line::new).collect();
    let values: Vec<_> = forms::values(page).into_iter().map(|(value, _)| value).collect();
    match format!("{}\n\n{}", markdown::write(&lines), values.join("\n")).trim() {
        "" if is_blank(page) => Part::Blank,
        "" => Part::Unread,
        text => Part::Text(text.to_owned()),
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

fn is_mostly_picture(page: &PdfPage) -> bool {
    let area = |object: PdfPageObject| match object.object_type() {
        PdfPageObjectType::Image | PdfPageObjectType::XObjectForm => {
            object.bounds().map_or(0.0, |bounds| bounds.width().value * bounds.height().value)
        }
        _ => 0.0,
    };
    2.0 * page.objects().iter().map(area).sum::<f32>() > page.width().value * page.height().value
}
