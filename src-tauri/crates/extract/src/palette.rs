//! TIFF pages whose pixels are places in a table of colours. The decoders refuse these, so each is
//! relabelled as grey, and its shades are then looked up.

use std::io::Cursor;

use image::error::{DecodingError, ImageFormatHint};
use image::metadata::Orientation;
use image::{ColorType, ImageDecoder, ImageError, ImageFormat, ImageResult};
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;
use tiff::{TiffError, TiffResult};

const BLACK_IS_ZERO: u16 = 1;
const PALETTE: u16 = 3;

/// Relabels the page that is described at `directory`, if it has a palette, and says whether it has.
pub(crate) fn relabel(file: &mut [u8], directory: usize) -> bool {
    let ordered = if file[0] == b'I' { u16::to_le_bytes } else { u16::to_be_bytes };
    // The bytes that count the entries, those of an entry, and where in it a value starts. A BigTIFF has more.
    let (count_bytes, entry_bytes, value_at) =
        if file[2..4] == ordered(42) { (2, 12, 8) } else { (8, 20, 12) };
    let is_little = file[0] == b'I';
    let Some((count, entries)) =
        file.get_mut(directory..).and_then(|rest| rest.split_at_mut_checked(count_bytes))
    else {
        return false;
    };
    let digit = |count: usize, byte: &u8| count << 8 | usize::from(*byte);
    let count = if is_little { count.iter().rev().fold(0, digit) } else { count.iter().fold(0, digit) };
    let tag = ordered(Tag::PhotometricInterpretation.to_u16());
    let entry = entries.chunks_exact_mut(entry_bytes).take(count).find(|entry| entry.starts_with(&tag));
    let value =
        entry.map(|entry| &mut entry[value_at..value_at + 2]).filter(|value| **value == ordered(PALETTE));
    value.map(|value| value.copy_from_slice(&ordered(BLACK_IS_ZERO))).is_some()
}

/// A page that was [relabelled](relabel).
pub(crate) struct PaletteDecoder<'a> {
    tiff: Decoder<Cursor<&'a [u8]>>,
    size: (u32, u32),
}

impl<'a> PaletteDecoder<'a> {
    pub fn new(file: &'a [u8]) -> ImageResult<Self> {
        let mut tiff = Decoder::new(Cursor::new(file)).map_err(not_decoded)?;
        Ok(Self { size: tiff.dimensions().map_err(not_decoded)?, tiff })
    }

    /// `None` if the pixels do not go with the table.
    fn look_up(&mut self, pixels: &mut [u8]) -> TiffResult<Option<()>> {
        // All the reds, then the greens, then the blues.
        let table = self.tiff.get_tag_u16_vec(Tag::ColorMap)?;
        let (tiff::ColorType::Gray(bits @ (1 | 2 | 4 | 8)), DecodingResult::U8(places)) =
            (self.tiff.colortype()?, self.tiff.read_image()?)
        else {
            return Ok(None);
        };
        let (bits, width) = (usize::from(bits), self.size.0 as usize);
        let colours = 1 << bits;
        if table.len() != 3 * colours || width == 0 {
            return Ok(None);
        }
        // Some writers fill only the low half of each number.
        let shift = if table.iter().all(|&level| level < 256) { 0 } else { 8 };
        for (row, places) in pixels.chunks_mut(3 * width).zip(places.chunks_exact((width * bits).div_ceil(8)))
        {
            for (bit, pixel) in (0..).step_by(bits).zip(row.chunks_mut(3)) {
                let place = usize::from(places[bit / 8] >> (8 - bits - bit % 8)) % colours;
                pixel.copy_from_slice(&[0, 1, 2].map(|part| (table[part * colours + place] >> shift) as u8));
            }
        }
        Ok(Some(()))
    }
}

impl ImageDecoder for PaletteDecoder<'_> {
    fn dimensions(&self) -> (u32, u32) {
        self.size
    }

    fn color_type(&self) -> ColorType {
        ColorType::Rgb8
    }

    fn orientation(&mut self) -> ImageResult<Orientation> {
        let turn = self.tiff.find_tag_unsigned(Tag::Orientation).map_err(not_decoded)?;
        Ok(turn.and_then(Orientation::from_exif).unwrap_or(Orientation::NoTransforms))
    }

    fn read_image(mut self, pixels: &mut [u8]) -> ImageResult<()> {
        let found = self.look_up(pixels).map_err(not_decoded)?;
        found.ok_or_else(|| {
            ImageError::Decoding(DecodingError::new(TIFF, "its palette is not one of up to 256 colours"))
        })
    }

    fn read_image_boxed(self: Box<Self>, pixels: &mut [u8]) -> ImageResult<()> {
        (*self).read_image(pixels)
    }
}

const TIFF: ImageFormatHint = ImageFormatHint::Exact(ImageFormat::Tiff);

fn not_decoded(error: TiffError) -> ImageError {
    ImageError::Decoding(DecodingError::new(TIFF, error))
}
