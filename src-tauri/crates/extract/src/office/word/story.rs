//! One stream of Word's paragraphs and tables: the body, a note or a header.

use std::mem::{replace, take};

use super::Shared;
use super::numbering::Label;
use super::styles::Properties;
use super::symbols::symbol;
use crate::markdown::{Flow, Pen, Span, Style};
use crate::office::equations::Equation;
use crate::office::graphics::Graphics;
use crate::xml::{Attributes, Node, Step};

#[derive(Default)]
struct Paragraph {
    text: String,
    pen: Pen,
    properties: Properties,
    /// Its end was deleted, so it runs on into the next.
    is_joined: bool,
    /// The text boxes and charts that hang on it.
    anchored: Flow,
}

#[derive(Default)]
struct Run {
    is_hidden: bool,
    is_raised: bool,
    is_struck: bool,
}

/// The story itself, or a text box in it.
#[derive(Default)]
struct Frame {
    flow: Flow,
    paragraph: Paragraph,
    run: Run,
    /// For each open row, whether it was deleted.
    rows_deleted: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq)]
enum Within {
    Content,
    ParagraphProperties,
    RowProperties,
}

pub(super) struct Story<'a> {
    shared: &'a mut Shared,
    graphics: Option<Graphics<'a>>,
    frame: Frame,
    outer_frames: Vec<Frame>,
    within: Within,
    /// An old form's list: which entry is chosen, counted down as the entries pass.
    entries_before_choice: Option<u32>,
    equation: Equation,
}

impl<'a> Story<'a> {
    pub fn new(shared: &'a mut Shared, graphics: Option<Graphics<'a>>) -> Self {
        Self {
            shared,
            graphics,
            frame: Frame::default(),
            outer_frames: Vec::new(),
            within: Within::Content,
            entries_before_choice: None,
            equation: Equation::default(),
        }
    }

    /// What has been read so far.
    pub fn take(&mut self) -> Flow {
        self.end_paragraph();
        take(&mut self.frame).flow
    }

    pub fn visit(&mut self, node: Node) -> Step {
        match node {
            Node::Open(name, tag) => return self.open(name, tag),
            Node::Close(name) => self.close(name),
            Node::Text("t", text) => self.write(text),
            Node::Text(..) => {}
        }
        Step::Next
    }

    fn open(&mut self, name: &str, tag: Attributes) -> Step {
        let Frame { flow, paragraph, run, rows_deleted } = &mut self.frame;
        match name {
            "del" | "moveFrom" => {
                match (self.within, rows_deleted.last_mut()) {
                    (Within::ParagraphProperties, _) => paragraph.is_joined = true,
                    (Within::RowProperties, Some(is_deleted)) => *is_deleted = true,
                    _ => {}
                }
                return Step::Skip;
            }
            // A fallback repeats the choice before it, a change holds the old formatting, and `rt` is a
            // pronunciation guide.
            "Fallback" | "pPrChange" | "rPrChange" | "tcPrChange" | "trPrChange" | "sdtPr" | "rt" => {
                return Step::Skip;
            }
            _ if self.within == Within::ParagraphProperties => paragraph.properties.note(name, tag),
            "pPr" => self.within = Within::ParagraphProperties,
            "trPr" => self.within = Within::RowProperties,
            "r" => *run = Run::default(),
            "vanish" => run.is_hidden = tag.flag("val").unwrap_or(true),
            "strike" | "dstrike" => run.is_struck |= tag.flag("val").unwrap_or(true),
            "vertAlign" => run.is_raised = tag.get("val").as_deref() == Some("superscript"),
            "tab" | "ptab" => self.write(" "),
            "br" | "cr" => self.write("\n"),
            "noBreakHyphen" => self.write("-"),
            "sym" | "symEx" => {
                let code = u32::from_str_radix(&tag.string("char"), 16).ok();
                paragraph.text.extend(code.and_then(|code| symbol(&tag.string("font"), code)));
            }
            "textpath" => paragraph.anchored.paragraph(Style::Plain, &tag.string("string")),
            "docPr" => {
                if let Some(description) = tag.get("descr").filter(|text| !text.trim().is_empty()) {
                    paragraph.anchored.paragraph(Style::Plain, &format!("Picture: {description}"));
                }
            }
            "txbxContent" => self.outer_frames.push(take(&mut self.frame)),
            "footnoteReference" | "endnoteReference" | "commentReference" => self.cite(name, tag),
            "tbl" => flow.start_table(),
            "tr" | "tc" | "gridBefore" | "gridSpan" | "vMerge" => self.shape_table(name, tag),
            "checkBox" | "default" | "checked" | "ddList" | "result" | "listEntry" => {
                self.fill_form(name, tag)
            }
            _ => {
                self.equation.open(name, &paragraph.text);
                if let Some(shown) = self.graphics.as_mut().and_then(|all| all.shown_by(name, tag)) {
                    paragraph.anchored.append(shown);
                }
            }
        }
        Step::Next
    }

    fn close(&mut self, name: &str) {
        match name {
            "pPr" | "trPr" => self.within = Within::Content,
            "p" if take(&mut self.frame.paragraph.is_joined) => {
                self.frame.paragraph.properties = Properties::default();
            }
            "p" | "tc" => self.end_paragraph(),
            "tr" => {
                if let (Some(true), Some(table)) = (self.frame.rows_deleted.pop(), self.frame.flow.table()) {
                    table.drop_row();
                }
            }
            "tbl" => self.frame.flow.end_table(),
            "txbxContent" => {
                let inner = replace(&mut self.frame, self.outer_frames.pop().unwrap_or_default());
                self.frame.paragraph.anchored.append(inner.flow);
            }
            _ => self.equation.close(name, &mut self.frame.paragraph.text),
        }
    }

    fn write(&mut self, text: &str) {
        let Frame { paragraph, run, .. } = &mut self.frame;
        if !run.is_hidden {
            paragraph.pen.write(&mut paragraph.text, text, run.is_raised, run.is_struck);
        }
    }

    fn end_paragraph(&mut self) {
        let Paragraph { mut text, properties, anchored, .. } = take(&mut self.frame.paragraph);
        let properties = self.shared.styles.resolve(&properties);
        let depth = properties.list_level.unwrap_or(0);
        let label = properties.list.and_then(|list| self.shared.numbering.next(list, depth));
        let style = match (properties.heading_level(), label) {
            (Some(level), Some(Label::Counted(label))) if !text.trim().is_empty() => {
                text = format!("{label} {text}");
                Style::Heading(level)
            }
            (Some(level), _) => Style::Heading(level),
            (None, Some(Label::Counted(marker))) => Style::Item { depth, marker },
            (None, Some(Label::Bullet)) => Style::bullet(depth),
            (None, None) => Style::Plain,
        };
        self.frame.flow.paragraph(style, &text);
        self.frame.flow.append(anchored);
    }

    fn cite(&mut self, element: &str, tag: Attributes) {
        let Some(note) = self.shared.notes.remove(&(element.to_owned(), tag.string("id"))) else { return };
        if element == "commentReference" {
            return self.frame.flow.note(format!("Comment: {note}"));
        }
        self.shared.notes_cited += 1;
        let marker = format!("[^{}]", self.shared.notes_cited);
        self.frame.paragraph.text.push_str(&marker);
        self.frame.flow.note(format!("{marker}: {note}"));
    }

    fn shape_table(&mut self, element: &str, tag: Attributes) {
        if element == "tr" {
            self.frame.rows_deleted.push(false);
        }
        let Some(table) = self.frame.flow.table() else { return };
        let columns = tag.parse("val").unwrap_or(1);
        match element {
            "tr" => table.start_row(),
            "tc" => table.start_cell(Span::default()),
            "gridBefore" if columns > 0 => table.start_cell(Span { columns, ..Span::default() }),
            _ => match (element, table.spans().next_back()) {
                ("gridSpan", Some(span)) => span.columns = columns,
                ("vMerge", Some(span)) => span.continues_above = tag.get("val").as_deref() != Some("restart"),
                _ => {}
            },
        }
    }

    /// The boxes and lists of old forms keep their state in attributes.
    fn fill_form(&mut self, element: &str, tag: Attributes) {
        let text = &mut self.frame.paragraph.text;
        match element {
            "checkBox" => text.push('☐'),
            "default" | "checked" if text.ends_with(['☐', '☒']) => {
                text.pop();
                text.push(if tag.flag("val").unwrap_or(true) { '☒' } else { '☐' });
            }
            "ddList" => self.entries_before_choice = Some(0),
            "result" => self.entries_before_choice = tag.parse("val"),
            "listEntry" => {
                if self.entries_before_choice == Some(0) {
                    text.push_str(&tag.string("val"));
                }
                self.entries_before_choice = self.entries_before_choice.and_then(|left| left.checked_sub(1));
            }
            _ => {}
        }
    }
}
