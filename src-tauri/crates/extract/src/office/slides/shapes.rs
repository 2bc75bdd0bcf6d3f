//! The shapes of a slide, a layout or a page of notes, each with its text and its place.

use std::mem::take;

use super::labels::{self, Look};
use super::order::{self, Area};
use crate::archive::Archive;
use crate::faults::Parsed;
use crate::markdown::{Flow, Pen, Span, Style, numeral};
use crate::office::equations::Equation;
use crate::office::graphics::Graphics;
use crate::xml::{Attributes, Node, Step};

const LEVELS: usize = 9;

#[derive(Clone)]
pub(super) struct Placeholder {
    kind: String,
    index: u32,
}

/// A group is one shape, with its members' text in order.
#[derive(Default)]
pub(super) struct Shape {
    pub flow: Flow,
    pub area: Option<Area>,
    pub placeholder: Option<Placeholder>,
    look: Look,
    members: Vec<Shape>,
}

impl Shape {
    pub fn is(&self, kind: &str) -> bool {
        self.placeholder.as_ref().is_some_and(|placeholder| placeholder.kind == kind)
    }

    pub fn is_title(&self) -> bool {
        self.is("title") || self.is("ctrTitle")
    }

    pub fn place(&self) -> Option<(Placeholder, Area)> {
        self.placeholder.clone().zip(self.area)
    }

    /// A slide finds its layout's placeholder by index.
    pub fn inherit_area(&mut self, places: &[(Placeholder, Area)]) {
        self.inherit(places, |own, other| own.index == other.index);
    }

    /// A layout finds its master's by kind.
    pub fn inherit_area_by_kind(&mut self, places: &[(Placeholder, Area)]) {
        self.inherit(places, |own, other| own.kind == other.kind);
    }

    fn inherit(&mut self, places: &[(Placeholder, Area)], matches: fn(&Placeholder, &Placeholder) -> bool) {
        if let (None, Some(own)) = (self.area, &self.placeholder) {
            self.area = places.iter().find(|(other, _)| matches(own, other)).map(|&(_, area)| area);
        }
    }
}

/// The shapes' text, in reading order.
pub(super) fn join(shapes: Vec<Shape>) -> Flow {
    let shown = shapes.into_iter().filter(|shape| !shape.flow.is_empty());
    let mut placed =
        labels::pair(shown.map(|shape| (shape.area.unwrap_or_default(), shape.look, shape.flow)).collect());
    order::sort(&mut placed);
    let mut flow = Flow::default();
    placed.into_iter().for_each(|(_, each)| flow.append(each));
    flow
}

#[derive(Default)]
enum Bullet {
    #[default]
    Inherited,
    None,
    Sign,
    Counted {
        start: u32,
        scheme: String,
    },
}

#[derive(Default)]
struct Reader<'a> {
    graphics: Option<Graphics<'a>>,
    shape: Shape,
    outer: Vec<Shape>,
    is_notes: bool,
    line: String,
    level: usize,
    bullet: Bullet,
    pen: Pen,
    font: (u32, bool),
    is_raised: bool,
    is_struck: bool,
    equation: Equation,
    counts: [u32; LEVELS],
}

pub(super) fn read(archive: &mut Archive, part: &str, graphics: Option<Graphics>) -> Parsed<Vec<Shape>> {
    let mut reader = Reader { graphics, ..Reader::default() };
    let mut has_ended = false;
    archive.walk(part, |node| {
        match node {
            // Only at its end is a part compared with its checksum.
            _ if has_ended => return Ok(Step::Skip),
            Node::Open("Fallback" | "extLst" | "lstStyle", _) => return Ok(Step::Skip),
            Node::Open(name, tag) => reader.open(name, tag),
            Node::Text("t", text) => {
                reader.pen.write(&mut reader.line, text, reader.is_raised, reader.is_struck)
            }
            Node::Close("spTree") => has_ended = true,
            Node::Close(name) => reader.close(name),
            Node::Text(..) => {}
        }
        Ok(Step::Next)
    })?;
    Ok(reader.shape.members)
}

fn is_shape(element: &str) -> bool {
    matches!(element, "sp" | "grpSp" | "graphicFrame" | "pic" | "cxnSp")
}

impl Reader<'_> {
    fn open(&mut self, name: &str, tag: Attributes) {
        let shape = &mut self.shape;
        let pair = |names: [&str; 2]| names.map(|name| tag.parse(name).unwrap_or(0));
        match name {
            _ if is_shape(name) => {
                self.outer.push(take(shape));
                self.counts = [0; LEVELS];
            }
            "notes" => self.is_notes = true,
            "ph" => {
                let kind = tag.get("type").map_or("body".into(), |kind| kind.into_owned());
                shape.placeholder = Some(Placeholder { kind, index: tag.parse("idx").unwrap_or(0) });
            }
            "cNvPr" => {
                // Some writers put the picture's file name here.
                if let Some(description) = tag.get("descr").filter(|text| is_prose(text)) {
                    shape.flow.paragraph(Style::Plain, &format!("Picture: {description}"));
                }
            }
            "off" => shape.area.get_or_insert_default().start = pair(["x", "y"]),
            "ext" => shape.area.get_or_insert_default().size = pair(["cx", "cy"]),
            "pPr" => self.level = tag.parse("lvl").unwrap_or(0).min(LEVELS - 1),
            "buNone" => self.bullet = Bullet::None,
            "buChar" | "buBlip" => self.bullet = Bullet::Sign,
            "buAutoNum" => {
                self.bullet =
                    Bullet::Counted { start: tag.parse("startAt").unwrap_or(1), scheme: tag.string("type") }
            }
            "r" | "fld" => (self.is_raised, self.is_struck) = (false, false),
            "rPr" => {
                self.font = (tag.parse("sz").unwrap_or(0), tag.flag("b") == Some(true));
                self.is_raised = tag.parse::<i32>("baseline").is_some_and(|offset| offset > 0);
                self.is_struck = tag.get("strike").is_some_and(|kind| kind != "noStrike");
            }
            "br" => self.line.push('\n'),
            "tbl" => shape.flow.start_table(),
            "tr" | "tc" => match shape.flow.table() {
                Some(table) if name == "tr" => table.start_row(),
                Some(table) => table.start_cell(Span {
                    continues_above: tag.flag("vMerge") == Some(true),
                    ..Span::default()
                }),
                None => {}
            },
            _ => {
                self.equation.open(name, &self.line);
                if let Some(shown) = self.graphics.as_mut().and_then(|all| all.shown_by(name, tag)) {
                    shape.flow.append(shown);
                }
            }
        }
    }

    fn close(&mut self, name: &str) {
        match name {
            "p" => self.end_paragraph(),
            "tbl" => self.shape.flow.end_table(),
            _ if is_shape(name) => {
                let mut shape = std::mem::replace(&mut self.shape, self.outer.pop().unwrap_or_default());
                shape.flow.append(join(take(&mut shape.members)));
                self.shape.members.push(shape);
            }
            _ => self.equation.close(name, &mut self.line),
        }
    }

    fn end_paragraph(&mut self) {
        let (line, depth, bullet) = (take(&mut self.line), take(&mut self.level), take(&mut self.bullet));
        let font = take(&mut self.font);
        if line.trim().is_empty() {
            return;
        }
        self.shape.look.add_paragraph(&line, font);
        let before = self.counts[depth];
        self.counts[depth..].fill(0);
        let is_listed = self.shape.is("body") && !self.is_notes && self.shape.flow.table().is_none();
        let style = match bullet {
            _ if self.shape.is_title() && self.shape.flow.is_empty() => Style::Heading(1),
            Bullet::Counted { start, scheme } => {
                self.counts[depth] = before + 1;
                Style::Item { depth, marker: label(start.saturating_add(before), &scheme) }
            }
            Bullet::Sign => Style::bullet(depth),
            Bullet::Inherited if is_listed => Style::bullet(depth),
            Bullet::Inherited | Bullet::None => Style::Plain,
        };
        self.shape.flow.paragraph(style, &line);
    }
}

/// A scheme, such as `alphaLcParenR`, names the numerals and then what stands around them.
fn label(count: u32, scheme: &str) -> String {
    let formats = [
        ("alphaLc", "lowerLetter"),
        ("alphaUc", "upperLetter"),
        ("romanLc", "lowerRoman"),
        ("romanUc", "upperRoman"),
        ("circleNum", "decimalEnclosedCircle"),
        ("ea1", "chineseCounting"),
    ];
    let format = formats.iter().find(|(name, _)| scheme.starts_with(name));
    let numeral = numeral(count, format.map_or("decimal", |(_, format)| format));
    match scheme {
        _ if scheme.ends_with("ParenBoth") => format!("({numeral})"),
        _ if scheme.ends_with("ParenR") => format!("{numeral})"),
        _ if scheme.ends_with("Plain") => numeral,
        _ => format!("{numeral}."),
    }
}

fn is_prose(description: &str) -> bool {
    let extension = description.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_file_name = matches!(extension.len(), 3 | 4) && extension.bytes().all(|b| b.is_ascii_alphabetic());
    !description.trim().is_empty() && !is_file_name
}
