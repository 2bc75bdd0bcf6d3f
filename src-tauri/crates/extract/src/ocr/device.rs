//! OCR by the device's own engine: on Android, ML Kit.

use std::panic::catch_unwind;
use std::sync::{Mutex, PoisonError};

use baleen_store::{Fault, Result};
use image::{GrayImage, imageops};
use serde::Deserialize;

/// Neither blue nor red.
const NO_COLOUR: u8 = 128;
/// ML Kit refuses a picture with a shorter one.
const SHORTEST_SIDE: u32 = 32;

/// Reads a picture in NV21, the format of Android's cameras, of this width and height.
pub type ScanReader = fn(&[u8], u32, u32) -> Result<Vec<SeenWord>>;

/// Words come in reading order.
#[derive(Deserialize)]
pub struct SeenWord {
    pub block: u32,
    /// Within its block.
    pub line: u32,
    /// Left, top, right and bottom, in pixels. They may lie off the picture.
    pub edges: [f32; 4],
    pub text: String,
}

/// The words in `scan`, as a table like Tesseract's. The engine has already left out what it doubts.
pub(super) fn table(read: ScanReader, scan: &GrayImage) -> Result<String> {
    // A page takes tens of megabytes of the small heap that Android gives an app's Java code.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    // NV21 is the grey picture, and then a colour for each two by two pixels.
    let [width, height] =
        [scan.width(), scan.height()].map(|side| side.max(SHORTEST_SIDE).next_multiple_of(2));
    let mut sheet = GrayImage::from_pixel(width, height, [u8::MAX].into());
    imageops::replace(&mut sheet, scan, 0, 0);
    let mut frame = sheet.into_raw();
    frame.resize(frame.len() / 2 * 3, NO_COLOUR);
    let row = |SeenWord { block, line, edges: [left, top, right, bottom], text }| {
        let (across, down, text) = (right - left, bottom - top, text.replace(char::is_control, " "));
        format!("5\t1\t{block}\t1\t{line}\t1\t{left}\t{top}\t{across}\t{down}\t100\t{text}\n")
    };
    let words =
        catch_unwind(|| read(&frame, width, height)).map_err(|_| Fault::internal("OCR crashed"))??;
    Ok(words.into_iter().map(row).collect())
}
