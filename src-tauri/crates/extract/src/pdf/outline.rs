//! A PDF's title and bookmarks, through lopdf.

use std::collections::HashSet;

use lopdf::{Document, decode_text_string};

use crate::{Heading, Layout};

const MAX_HEADINGS: usize = 5000;
const MAX_TITLE_CHARS: usize = 300;

pub(super) fn read(document: &Document) -> Layout {
    Layout { title: title(document), outline: outline(document), ..Layout::default() }
}

fn title(document: &Document) -> Option<String> {
    let info = document.get_dict_in_dict(&document.trailer, b"Info").ok()?;
    let title = decode_text_string(info.get_deref(b"Title", document).ok()?).ok()?;
    Some(one_line(&title)).filter(|title| !title.is_empty())
}

fn outline(document: &Document) -> Vec<Heading> {
    if is_tree(document) != Some(true) {
        return Vec::new();
    }
    let entries = document.get_toc().unwrap_or_default().toc.into_iter().take(MAX_HEADINGS);
    entries
        .map(|entry| Heading {
            title: one_line(&entry.title),
            level: entry.level as _,
            page: Some(entry.page as u32),
        })
        .collect()
}

/// lopdf would follow bookmarks that form a ring for ever.
fn is_tree(document: &Document) -> Option<bool> {
    let mut pending = vec![document.catalog().ok()?.get(b"Outlines").ok()?];
    let mut seen = HashSet::new();
    while let Some(link) = pending.pop() {
        let Ok((id, node)) = document.dereference(link) else { continue };
        if id.is_some_and(|id| !seen.insert(id)) {
            return Some(false);
        }
        if let Ok(node) = node.as_dict() {
            pending.extend([node.get(b"First"), node.get(b"Next")].into_iter().flatten());
        }
    }
    Some(true)
}

fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").chars().take(MAX_TITLE_CHARS).collect()
}
