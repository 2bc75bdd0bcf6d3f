//! The text of an XLSX cell, which may come in runs with fonts of their own.

use std::borrow::Cow;

use crate::markdown::strike;
use crate::xml::Node;

#[derive(Default)]
pub(super) struct Text {
    text: String,
    /// Where the first run with its own font starts. What comes before is in the cell's.
    own_font_from: Option<u32>,
    is_run_struck: bool,
}

impl Text {
    pub fn read(&mut self, node: &Node) {
        match node {
            Node::Text("t", text) if self.is_run_struck => strike(&mut self.text, text),
            Node::Text("t", text) => self.text.push_str(text),
            Node::Open("rPr", _) => self.own_font_from = self.own_font_from.or(Some(self.text.len() as u32)),
            Node::Open("strike", tag) => self.is_run_struck = tag.flag("val").unwrap_or(true),
            Node::Close("r") => self.is_run_struck = false,
            _ => {}
        }
    }

    pub fn shown(&self, is_cell_struck: bool) -> Cow<'_, str> {
        if !is_cell_struck {
            return unescape(&self.text);
        }
        let (first, rest) = self.text.split_at(self.own_font_from.map_or(self.text.len(), |at| at as usize));
        (struck(&unescape(first)) + &unescape(rest)).replace("~~~~", "").into()
    }
}

pub(super) fn struck(value: &str) -> String {
    let mut marked = String::new();
    strike(&mut marked, value);
    marked
}

/// Excel writes the characters that XML forbids as `_x000D_`.
pub(super) fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains("_x") {
        return text.into();
    }
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once("_x") {
        let code = after.get(..5).and_then(|code| u32::from_str_radix(code.strip_suffix('_')?, 16).ok());
        plain.push_str(before);
        rest = match code.and_then(char::from_u32) {
            Some(c) => {
                plain.push(c);
                &after[5..]
            }
            None => {
                plain.push_str("_x");
                after
            }
        };
    }
    (plain + rest).into()
}
