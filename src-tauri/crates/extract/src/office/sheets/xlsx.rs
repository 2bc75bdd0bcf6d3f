//! XLSX. A formula gives the value that was saved with it.

use std::borrow::Cow;
use std::mem::take;

use super::formats::Formats;
use super::strings::{Text, struck, unescape};
use super::{Sheet, truth};
use crate::archive::Archive;
use crate::faults::{Flaw, Parsed};
use crate::markdown::{Flow, Grid, Style};
use crate::office::{Relations, graphics};
use crate::xml::{Node, Step};
use crate::{Extracted, Unit};

pub(in crate::office) fn read(archive: &mut Archive, main: &str, title: Option<String>) -> Parsed<Extracted> {
    let relations = Relations::of(archive, main)?;
    let (mut sheets, mut formats, mut is_calculated) = (Vec::new(), Formats::default(), true);
    archive.walk(main, |node| {
        match node {
            Node::Open("workbookPr", tag) => formats.from_1904 = tag.flag("date1904") == Some(true),
            // A sheet of old macros has no part.
            Node::Open("sheet", tag) if !tag.relation().is_empty() => {
                let is_hidden = tag.get("state").is_some_and(|state| state != "visible");
                sheets.push((
                    Sheet { name: tag.string("name"), is_hidden },
                    relations.target(&tag.relation())?,
                ));
            }
            Node::Open("calcPr", tag) => is_calculated = tag.flag("fullCalcOnLoad") != Some(true),
            _ => {}
        }
        Ok(Step::Next)
    })?;
    if let Some(part) = relations.first("styles").filter(|part| archive.has(part)) {
        read_styles(archive, part, &mut formats)?;
    }
    let strings = match relations.first("sharedStrings").filter(|part| archive.has(part)) {
        Some(part) => read_strings(archive, part)?,
        None => Vec::new(),
    };
    let mut extracted = Extracted::paged(title, Unit::Sheet);
    for (sheet, part) in sheets {
        let cells = read_cells(archive, part, &strings, &formats, is_calculated)?;
        extracted.add_page(sheet.flow(cells, read_extras(archive, part)?)?);
    }
    Ok(extracted)
}

fn read_styles(archive: &mut Archive, part: &str, formats: &mut Formats) -> Parsed<()> {
    let mut struck_fonts = Vec::new();
    archive.walk(part, |node| {
        match node {
            Node::Open("cellStyleXfs" | "dxfs", _) => return Ok(Step::Skip),
            Node::Open("numFmt", tag) => {
                formats.define(tag.parse("numFmtId").unwrap_or(0), &tag.string("formatCode"))
            }
            Node::Open("font", _) => struck_fonts.push(false),
            Node::Open("strike", tag) => {
                struck_fonts.last_mut().into_iter().for_each(|is| *is = tag.flag("val").unwrap_or(true))
            }
            Node::Open("xf", tag) => {
                let font = struck_fonts.get(tag.parse("fontId").unwrap_or(0));
                formats.add_style(tag.parse("numFmtId").unwrap_or(0), font == Some(&true));
            }
            Node::Close("cellXfs") => return Ok(Step::Stop),
            _ => {}
        }
        Ok(Step::Next)
    })
}

fn read_strings(archive: &mut Archive, part: &str) -> Parsed<Vec<Text>> {
    let (mut strings, mut string) = (Vec::new(), Text::default());
    archive.walk(part, |node| {
        match node {
            // A pronunciation guide.
            Node::Open("rPh", _) => return Ok(Step::Skip),
            Node::Close("si") => strings.push(take(&mut string)),
            node => string.read(&node),
        }
        Ok(Step::Next)
    })?;
    Ok(strings)
}

#[derive(Clone, Copy)]
enum Holds {
    Number,
    SharedString,
    Truth,
    IsoDate,
    Text,
}

fn read_cells(
    archive: &mut Archive,
    part: &str,
    strings: &[Text],
    formats: &Formats,
    is_calculated: bool,
) -> Parsed<Grid> {
    let mut grid = Grid::default();
    let (mut row, mut column, mut style, mut holds) = (0u32, 0u32, 0, Holds::Number);
    let (mut value, mut formula, mut inline) = (String::new(), String::new(), None::<Text>);
    archive.walk(part, |node| {
        match node {
            Node::Open("rPh" | "extLst", _) => return Ok(Step::Skip),
            // Rows and cells need not say where they are.
            Node::Open("row", tag) => (row, column) = (tag.parse("r").unwrap_or(row.saturating_add(1)), 0),
            Node::Open("c", tag) => {
                let next = (row, column.saturating_add(1));
                (row, column) = tag.get("r").and_then(|name| position(&name)).unwrap_or(next);
                style = tag.parse("s").unwrap_or(0);
                holds = match tag.get("t").as_deref() {
                    None | Some("n") => Holds::Number,
                    Some("s") => Holds::SharedString,
                    Some("b") => Holds::Truth,
                    Some("d") => Holds::IsoDate,
                    Some(_) => Holds::Text,
                };
                value.clear();
                formula.clear();
            }
            Node::Open("is", _) => inline = Some(Text::default()),
            Node::Text("v", text) => value.push_str(text),
            Node::Text("f", text) => formula.push_str(text),
            Node::Close("c") => {
                let is_struck = formats.is_struck(style);
                if let Some(text) = inline.take() {
                    grid.set(row, column, &text.shown(is_struck));
                    return Ok(Step::Next);
                }
                // Libraries write formulas that nothing has worked out yet, some with a zero for a value.
                let is_pending = value.is_empty() || !is_calculated && value == "0";
                let shown: Cow<str> = match holds {
                    Holds::Number if is_pending && !formula.is_empty() => format!("={formula}").into(),
                    _ if value.is_empty() => return Ok(Step::Next),
                    Holds::Number => match value.trim().parse() {
                        Ok(number) => formats.show(number, style).into(),
                        Err(_) => unescape(&value),
                    },
                    Holds::SharedString => {
                        let string = value.trim().parse().ok().and_then(|index: usize| strings.get(index));
                        string.ok_or_else(|| Flaw::damaged("the text of a cell is missing"))?.shown(is_struck)
                    }
                    Holds::Truth => truth(matches!(value.trim(), "1" | "true")).into(),
                    Holds::IsoDate => {
                        value.trim_end_matches('Z').trim_end_matches("T00:00:00").replace('T', " ").into()
                    }
                    Holds::Text => unescape(&value),
                };
                let needs_marks = is_struck && !matches!(holds, Holds::SharedString);
                grid.set(row, column, &if needs_marks { struck(&shown).into() } else { shown });
            }
            Node::Open("mergeCell", tag) => {
                if let Some((first, last)) = tag.string("ref").split_once(':')
                    && let (Some((row, column)), Some((last_row, _))) = (position(first), position(last))
                {
                    grid.merge_down(row, column, last_row);
                }
            }
            node => inline.iter_mut().for_each(|text| text.read(&node)),
        }
        Ok(Step::Next)
    })?;
    Ok(grid)
}

/// The sheet's text boxes and comments.
fn read_extras(archive: &mut Archive, sheet: &str) -> Parsed<Flow> {
    let relations = Relations::of(archive, sheet)?;
    let mut flow = Flow::default();
    if let Some(part) = relations.first("drawing").filter(|part| archive.has(part)) {
        flow.append(graphics::text(archive, part)?);
    }
    if let Some(part) = relations.first("comments").filter(|part| archive.has(part)) {
        let mut line = String::new();
        archive.walk(part, |node| {
            match node {
                Node::Open("rPh", _) => return Ok(Step::Skip),
                Node::Open("comment", tag) => line = format!("Comment on {}: ", tag.string("ref")),
                Node::Text("t", text) => line.push_str(text),
                Node::Close("comment") => flow.paragraph(Style::Plain, &unescape(&take(&mut line))),
                _ => {}
            }
            Ok(Step::Next)
        })?;
    }
    Ok(flow)
}

/// The row and column of a name such as `AB12`.
fn position(name: &str) -> Option<(u32, u32)> {
    let (letters, digits) = name.split_at(name.bytes().take_while(u8::is_ascii_alphabetic).count());
    let column = letters.bytes().try_fold(0u32, |column, letter| {
        column.checked_mul(26)?.checked_add(u32::from(letter.to_ascii_uppercase() - b'A') + 1)
    })?;
    Some((digits.parse().ok()?, column))
}
