//! Reads the text in pictures: image files, and the pages of a PDF that hold none of their own.

mod device;
mod programs;
mod transcript;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use baleen_store::settings::{OcrMode, Overrides};
use baleen_store::{Result, Settings};
use image::imageops::FilterType::CatmullRom;
use image::{DynamicImage, GrayImage};

use crate::picture::Picture;
use crate::{Job, Layout, Part, Recognised, in_app};
pub use device::{ScanReader, SeenWord};
pub use programs::check_ocr;
use transcript::Transcript;

/// How often the parent is told that a slow page is not a hang.
const SIGN_OF_LIFE: Duration = Duration::from_secs(5);
/// Text at a screen's resolution is too small for Tesseract, so an image is enlarged towards this size.
const GOOD_PIXELS: f32 = 4e6;
const MAX_ENLARGEMENT: f32 = 2.0;

#[derive(Clone)]
pub(crate) struct Ocr {
    pub settings: Settings,
    /// `None` when OCR is off or not installed.
    engine: Option<Engine>,
}

#[derive(Clone)]
enum Engine {
    Tesseract(PathBuf),
    Device(ScanReader),
}

impl Engine {
    /// `None` if it failed.
    fn table(&self, scan: &GrayImage) -> Option<String> {
        match self {
            Self::Tesseract(program) => programs::tesseract(program, scan).ok(),
            Self::Device(read) => device::table(*read, scan).ok(),
        }
    }
}

pub(crate) struct Draft {
    /// What the page is unless OCR finds more.
    pub part: Part,
    pub scan: Option<GrayImage>,
}

pub(crate) fn read_image(job: &Job, deliver: &mut dyn FnMut(Part) -> Result<()>) -> Result<()> {
    let (mut picture, ocr) = (Picture::open(job)?, Ocr::from_environment()?);
    deliver(Part::Layout(Layout { viewable: true, image: true, ..Layout::default() }))?;
    let drafts = (1..=picture.pages()).map(|page| {
        let image = picture.decode(page)?;
        Ok(match ocr.is_on() {
            true => Draft { part: Part::Blank, scan: Some(scan(image, ocr.max_pixels())) },
            false => Draft { part: Part::Unread, scan: None },
        })
    });
    ocr.complete(drafts, deliver)
}

/// The image in grey, on white, at a size that reads well.
fn scan(image: DynamicImage, max_pixels: f32) -> GrayImage {
    let (width, height) = (image.width(), image.height());
    let grey = if image.has_alpha() {
        let clear = image.into_luma_alpha8();
        GrayImage::from_fn(width, height, |x, y| {
            let [shade, opacity] = clear[(x, y)].0.map(u16::from);
            [(255 - (255 - shade) * opacity / 255) as u8].into()
        })
    } else {
        image.into_luma8()
    };
    let to = |pixels: f32| (pixels / (width as f32 * height as f32)).sqrt();
    let scale = to(GOOD_PIXELS).clamp(1.0, MAX_ENLARGEMENT).min(to(max_pixels));
    let [width, height] = [width, height].map(|side| ((side as f32 * scale) as u32).max(1));
    DynamicImage::from(grey).resize_exact(width, height, CatmullRom).into_luma8()
}

impl Ocr {
    pub fn from_environment() -> Result<Self> {
        let settings = Overrides::from_environment()?.settings()?;
        let engine = in_app::scan_reader().map(Engine::Device);
        let engine = engine.or_else(|| programs::find().ok().map(Engine::Tesseract));
        Ok(Self { engine: engine.filter(|_| settings.ocr_mode != OcrMode::Off), settings })
    }

    pub fn is_on(&self) -> bool {
        self.engine.is_some()
    }

    pub fn max_pixels(&self) -> f32 {
        self.settings.ocr_max_image_pixels.get() as f32
    }

    /// Delivers the pages in order, while reading one scan on each core.
    pub fn complete(
        &self,
        drafts: impl Iterator<Item = Result<Draft>>,
        deliver: &mut dyn FnMut(Part) -> Result<()>,
    ) -> Result<()> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let (sender, finished) = mpsc::channel();
        let mut drafts = (1..).zip(drafts).fuse();
        let (mut done, mut next, mut running) = (BTreeMap::new(), 1, 0);
        loop {
            match (running < cores).then(|| drafts.next()).flatten() {
                Some((page, draft)) => match draft? {
                    Draft { part, scan: None } => drop(done.insert(page, vec![part])),
                    Draft { part, scan: Some(scan) } => {
                        let (ocr, sender) = (self.clone(), sender.clone());
                        thread::spawn(move || sender.send((page, ocr.read(page, &scan, part))).is_ok());
                        running += 1;
                    }
                },
                None if running == 0 => return Ok(()),
                None => {
                    if let Ok((page, parts)) = finished.recv_timeout(SIGN_OF_LIFE) {
                        done.insert(page, parts?);
                        running -= 1;
                    }
                }
            }
            if !done.contains_key(&next) {
                deliver(Part::Working)?;
            }
            while let Some(parts) = done.remove(&next) {
                parts.into_iter().try_for_each(&mut *deliver)?;
                next += 1;
            }
        }
    }

    fn read(&self, page: u32, scan: &GrayImage, own: Part) -> Result<Vec<Part>> {
        let Some(table) = self.engine.as_ref().and_then(|engine| engine.table(scan)) else {
            return Ok(vec![if matches!(own, Part::Blank) { Part::Unread } else { own }]);
        };
        let own = if let Part::Stamp(text) = own { Part::Text(text) } else { own };
        let Transcript { mut text, pieces } = Transcript::parse(&table, scan.dimensions());
        // A page's own text is exact, so it stands unless it is only a small part of what the page shows.
        if let Part::Text(own_text) = &own
            && self.settings.ocr_mode == OcrMode::Auto
            && 2 * text.len() < 3 * own_text.len()
        {
            return Ok(vec![own]);
        }
        if let Some(command) = &self.settings.ocr_formula_cmd {
            text = format!("{text}\n\n{}", programs::formulas(command, scan)?).trim().to_owned();
        }
        Ok(match text.is_empty() {
            true => vec![own],
            false => vec![Part::Recognised(Recognised { page, pieces }), Part::Text(text)],
        })
    }
}
