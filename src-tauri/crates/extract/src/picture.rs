//! Image files as upright pages.

use std::collections::HashSet;
use std::fs;
use std::io::Cursor;

use baleen_store::{Code, Fault, Result};
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, ImageResult};

use crate::palette::{self, PaletteDecoder};
use crate::{Job, faults};

pub(crate) struct Picture {
    name: String,
    bytes: Vec<u8>,
    /// Where a TIFF describes each of its pages, and whether that has a palette.
    directories: Vec<(u64, bool)>,
}

impl Picture {
    pub fn open(job: &Job) -> Result<Self> {
        let mut bytes = fs::read(&job.path).map_err(|error| faults::cannot_open(&job.name, &error))?;
        let directories = tiff_directories(&bytes)
            .into_iter()
            .map(|at| (at, palette::relabel(&mut bytes, at as usize)))
            .collect();
        Ok(Self { name: job.name.clone(), directories, bytes })
    }

    pub fn pages(&self) -> u32 {
        self.directories.len().max(1) as u32
    }

    pub fn is_photograph(&self) -> bool {
        matches!(image::guess_format(&self.bytes), Ok(ImageFormat::Jpeg | ImageFormat::WebP))
    }

    /// Reads only the header.
    pub fn size(&mut self, page: u32) -> Result<(u32, u32)> {
        use image::metadata::Orientation::*;
        let size = self.decoder(page).and_then(|mut decoder| {
            let (width, height) = decoder.dimensions();
            Ok(match decoder.orientation()? {
                Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH => (height, width),
                _ => (width, height),
            })
        });
        size.map_err(|error| self.fault(&error))
    }

    pub fn decode(&mut self, page: u32) -> Result<DynamicImage> {
        let decoded = self.decoder(page).and_then(|mut decoder| {
            image::Limits::default().reserve(decoder.total_bytes())?;
            let orientation = decoder.orientation()?;
            let mut image = DynamicImage::from_decoder(decoder)?;
            image.apply_orientation(orientation);
            Ok(image)
        });
        decoded.map_err(|error| self.fault(&error))
    }

    fn decoder(&mut self, page: u32) -> ImageResult<Box<dyn ImageDecoder + '_>> {
        // `image` decodes only the page that a TIFF's header points to: in four bytes, or in eight for a BigTIFF.
        if let Some(&(directory, has_palette)) = self.directories.get(page as usize - 1) {
            match self.bytes[..4] {
                [b'I', _, 42, _] => self.bytes[4..8].copy_from_slice(&(directory as u32).to_le_bytes()),
                [b'M', _, _, 42] => self.bytes[4..8].copy_from_slice(&(directory as u32).to_be_bytes()),
                [b'I', ..] => self.bytes[8..16].copy_from_slice(&directory.to_le_bytes()),
                _ => self.bytes[8..16].copy_from_slice(&directory.to_be_bytes()),
            }
            if has_palette {
                return Ok(Box::new(PaletteDecoder::new(&self.bytes)?));
            }
        }
        Ok(Box::new(ImageReader::new(Cursor::new(&self.bytes[..])).with_guessed_format()?.into_decoder()?))
    }

    fn fault(&self, error: &ImageError) -> Fault {
        let (code, predicate) = match error {
            ImageError::Limits(_) => (Code::TooLarge, "has too many pixels. Scale it down.".to_owned()),
            _ => {
                let cause = error.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
                (
                    Code::FileUnreadable,
                    format!("could not be decoded ({cause}). Save it again as PNG or JPEG."),
                )
            }
        };
        faults::about(&self.name, code, &predicate)
    }
}

fn tiff_directories(bytes: &[u8]) -> Vec<u64> {
    let Ok(mut decoder) = tiff::decoder::Decoder::new(Cursor::new(bytes)) else { return Vec::new() };
    let (mut directories, mut seen) = (Vec::new(), HashSet::new());
    while let Some(directory) = decoder.ifd_pointer().filter(|directory| seen.insert(directory.0)) {
        directories.push(directory.0);
        if !decoder.more_images() || decoder.next_image().is_err() {
            break;
        }
    }
    directories
}
