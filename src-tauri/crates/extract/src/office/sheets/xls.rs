//! XLS as Excel 97 to 2003 write it (BIFF8): a stream of records.

use super::formats::Formats;
use super::{Sheet, truth};
use crate::faults::{Flaw, Parsed};
use crate::markdown::{Flow, Grid};
use crate::{Extracted, Unit};

const BIFF8: u16 = 0x0600;

const BEGIN: u16 = 0x0809;
const END: u16 = 0x000a;
const CONTINUE: u16 = 0x003c;
const PASSWORD: u16 = 0x002f;
const DATE_SYSTEM: u16 = 0x0022;
const FORMAT: u16 = 0x041e;
const STYLE: u16 = 0x00e0;
const SHEET: u16 = 0x0085;
const STRINGS: u16 = 0x00fc;
const MERGES: u16 = 0x00e5;
const SHARED_LABEL: u16 = 0x00fd;
const LABEL: u16 = 0x0204;
const RICH_LABEL: u16 = 0x00d6;
const NUMBER: u16 = 0x0203;
const SHORT_NUMBER: u16 = 0x027e;
const SHORT_NUMBERS: u16 = 0x00bd;
const TRUTH_OR_ERROR: u16 = 0x0205;
const FORMULA: u16 = 0x0006;
const FORMULA_TEXT: u16 = 0x0207;

pub(in crate::office) fn read(workbook: &[u8]) -> Parsed<Extracted> {
    let (mut sheets, mut strings, mut formats) = (Vec::new(), Vec::new(), Formats::default());
    let mut stream = workbook;
    loop {
        let (kind, mut record) = Record::next(&mut stream)?;
        match kind {
            BEGIN if record.u16()? != BIFF8 => {
                return Err(Flaw::Unsupported("an Excel 95 workbook", "Save it as XLSX."));
            }
            PASSWORD => return Err(Flaw::UnknownCipher),
            DATE_SYSTEM => formats.from_1904 = record.u16()? == 1,
            FORMAT => formats.define(record.u16()?.into(), &record.string()?),
            STYLE => formats.add_style(record.skip(2)?.u16()?.into(), false),
            SHEET => {
                let start = u32::from_le_bytes(record.bytes()?) as usize;
                let [visibility, _, length] = record.bytes()?;
                sheets.push((
                    Sheet { name: record.characters(length.into())?, is_hidden: visibility & 3 != 0 },
                    start,
                ));
            }
            STRINGS => {
                record.skip(8)?;
                while !record.is_empty() {
                    strings.push(record.string()?);
                }
            }
            END => break,
            _ => {}
        }
    }
    let mut extracted = Extracted::paged(None, Unit::Sheet);
    for (sheet, start) in sheets {
        let cells = read_cells(workbook.get(start..).ok_or_else(cut_short)?, &strings, &formats)?;
        extracted.add_page(sheet.flow(cells, Flow::default())?);
    }
    Ok(extracted)
}

fn read_cells(mut stream: &[u8], strings: &[String], formats: &Formats) -> Parsed<Grid> {
    let mut grid = Grid::default();
    let (mut row, mut column) = (0, 0);
    // A chart's records are nested in its sheet's.
    let mut depth = 0;
    loop {
        let (kind, mut record) = Record::next(&mut stream)?;
        match kind {
            BEGIN => depth += 1,
            END if depth <= 1 => return Ok(grid),
            END => depth -= 1,
            _ if depth != 1 => {}
            MERGES => {
                for _ in 0..record.u16()? {
                    let [first, last, column, _] =
                        [record.u16()?, record.u16()?, record.u16()?, record.u16()?];
                    grid.merge_down(first.into(), column.into(), last.into());
                }
            }
            FORMULA_TEXT => grid.set(row, column, &record.string()?),
            SHORT_NUMBERS => {
                (row, column) = (record.u16()?.into(), record.u16()?.into());
                // The last column's number ends the record.
                while record.data.len() > 2 {
                    let style = record.u16()?.into();
                    grid.set(row, column, &formats.show(short_number(record.bytes()?), style));
                    column += 1;
                }
            }
            SHARED_LABEL | LABEL | RICH_LABEL | NUMBER | SHORT_NUMBER | TRUTH_OR_ERROR | FORMULA => {
                (row, column) = (record.u16()?.into(), record.u16()?.into());
                grid.set(row, column, &value(kind, record, strings, formats)?);
            }
            _ => {}
        }
    }
}

fn value(kind: u16, mut record: Record, strings: &[String], formats: &Formats) -> Parsed<String> {
    let style = record.u16()?.into();
    Ok(match kind {
        SHARED_LABEL => {
            strings.get(u32::from_le_bytes(record.bytes()?) as usize).ok_or_else(cut_short)?.clone()
        }
        LABEL | RICH_LABEL => record.string()?,
        SHORT_NUMBER => formats.show(short_number(record.bytes()?), style),
        TRUTH_OR_ERROR => match record.bytes()? {
            [value, 0] => truth(value != 0).into(),
            [code, _] => error(code).into(),
        },
        _ => match record.bytes::<8>()? {
            [1, _, value, .., 0xff, 0xff] => truth(value != 0).into(),
            [2, _, code, .., 0xff, 0xff] => error(code).into(),
            // A formula's text comes in a record of its own.
            [.., 0xff, 0xff] => String::new(),
            number => formats.show(f64::from_le_bytes(number), style),
        },
    })
}

/// Thirty bits of an integer or of a float, and whether to divide them by 100.
fn short_number(bytes: [u8; 4]) -> f64 {
    let bits = u32::from_le_bytes(bytes);
    let number =
        if bits & 2 == 0 { f64::from_bits(u64::from(bits & !3) << 32) } else { (bits as i32 >> 2).into() };
    if bits & 1 == 0 { number } else { number / 100.0 }
}

fn error(code: u8) -> &'static str {
    match code {
        0x00 => "#NULL!",
        0x07 => "#DIV/0!",
        0x0f => "#VALUE!",
        0x17 => "#REF!",
        0x1d => "#NAME?",
        0x24 => "#NUM!",
        _ => "#N/A",
    }
}

fn cut_short() -> Flaw {
    Flaw::damaged("its workbook is cut short")
}

/// A record's data, which may go on in the records after it.
struct Record<'a> {
    data: &'a [u8],
    following: &'a [u8],
}

impl<'a> Record<'a> {
    fn next(stream: &mut &'a [u8]) -> Parsed<(u16, Self)> {
        let (&[a, b, c, d], rest) = stream.split_first_chunk().ok_or_else(cut_short)?;
        let (data, following) =
            rest.split_at_checked(u16::from_le_bytes([c, d]).into()).ok_or_else(cut_short)?;
        *stream = following;
        Ok((u16::from_le_bytes([a, b]), Self { data, following }))
    }

    fn is_continued(&self) -> bool {
        self.following.starts_with(&CONTINUE.to_le_bytes())
    }

    fn is_empty(&self) -> bool {
        self.data.is_empty() && !self.is_continued()
    }

    fn byte(&mut self) -> Parsed<u8> {
        while self.data.is_empty() && self.is_continued() {
            self.data = Self::next(&mut self.following)?.1.data;
        }
        self.data.split_off_first().copied().ok_or_else(cut_short)
    }

    fn bytes<const N: usize>(&mut self) -> Parsed<[u8; N]> {
        let mut bytes = [0; N];
        for byte in &mut bytes {
            *byte = self.byte()?;
        }
        Ok(bytes)
    }

    fn u16(&mut self) -> Parsed<u16> {
        self.bytes().map(u16::from_le_bytes)
    }

    fn skip(&mut self, count: u64) -> Parsed<&mut Self> {
        (0..count).try_for_each(|_| self.byte().map(drop))?;
        Ok(self)
    }

    fn string(&mut self) -> Parsed<String> {
        let length = self.u16()?;
        self.characters(length)
    }

    fn characters(&mut self, length: u16) -> Parsed<String> {
        const WIDE: u8 = 1;
        const HAS_PRONUNCIATION: u8 = 4;
        const HAS_FONTS: u8 = 8;
        if length == 0 && self.is_empty() {
            return Ok(String::new());
        }
        let mut flags = self.byte()?;
        let fonts = if flags & HAS_FONTS == 0 { 0 } else { self.u16()? };
        let pronunciation =
            if flags & HAS_PRONUNCIATION == 0 { 0 } else { u32::from_le_bytes(self.bytes()?) };
        let mut units = Vec::with_capacity(length.into());
        for _ in 0..length {
            // Where a string runs into the next record, it says anew how wide its characters are.
            if self.data.is_empty() {
                flags = self.byte()?;
            }
            units.push(if flags & WIDE == 0 { self.byte()?.into() } else { self.u16()? });
        }
        self.skip(4 * u64::from(fonts) + u64::from(pronunciation))?;
        Ok(String::from_utf16_lossy(&units))
    }
}
