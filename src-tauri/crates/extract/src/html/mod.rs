//! HTML and XHTML, from a stream of tags: no tree is built, and nothing recurses.

mod breaks;
mod tags;

use std::borrow::Cow;
use std::mem::take;

use encoding_rs::Encoding;
use html5gum::{Token, Tokenizer};

use crate::faults::Parsed;
use crate::markdown::{Flow, Pen, Span, Style, mark_argument, numeral};
use crate::{Extracted, plain};
use breaks::SOURCE_BREAK;
use tags::{Tag, attribute, is_block, is_math, is_raised, is_unseen, is_void, number, numerals, raw_state};

/// Elements nested deeper give their text to the one around them, as in a browser.
const MAX_DEPTH: usize = 512;
/// How far into the file its encoding may be declared.
const DECLARATION_BYTES: usize = 4096;

pub(crate) fn read(bytes: &[u8]) -> Parsed<Extracted> {
    let (title, flow) = parse(bytes)?;
    Ok(Extracted::unpaged(Some(title), flow))
}

/// The page's title and its body.
pub(crate) fn parse(bytes: &[u8]) -> Parsed<(String, Flow)> {
    let text = match declared_encoding(bytes) {
        Some(encoding) => encoding.decode(bytes).0,
        None => plain::decode(bytes)?.into(),
    };
    let mut page = read_page(&text, Vec::new());
    // A list that counts down starts from its length, which only its end tells.
    if !page.countdowns.is_empty() {
        page = read_page(&text, page.countdowns);
    }
    Ok((page.title, page.flow))
}

fn read_page(text: &str, known_countdowns: Vec<u32>) -> Page {
    let mut page = Page { known_countdowns, ..Page::default() };
    let mut tokens = Tokenizer::new(text);
    while let Some(Ok(token)) = tokens.next() {
        match token {
            Token::StartTag(tag) => {
                page.open(&tag);
                // XHTML may write `<script/>`, which would otherwise swallow the page.
                if !tag.self_closing
                    && let Some(state) = raw_state(&tag.name)
                {
                    tokens.set_state(state);
                }
            }
            Token::EndTag(tag) => page.close(&tag.name),
            Token::String(text) => page.write(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    page.close_from(0);
    page.end_paragraph();
    page
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    Tokenizer::new(&bytes[..bytes.len().min(DECLARATION_BYTES)]).flatten().find_map(|token| {
        let label = match token {
            Token::StartTag(tag) if tag.name.as_slice() == b"meta" => {
                attribute(&tag, "charset").map(Cow::into_owned).or_else(|| {
                    Some(attribute(&tag, "content")?.to_lowercase().split_once("charset=")?.1.to_owned())
                })?
            }
            // XHTML's way.
            Token::Comment(text) if text.starts_with(b"?xml") => String::from_utf8_lossy(&text)
                .split_once("encoding=")?
                .1
                .split(['"', '\''])
                .nth(1)?
                .to_owned(),
            _ => return None,
        };
        // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
        Encoding::for_label_no_replacement(label.trim_matches(['"', '\'', ';']).as_bytes())
            .map(Encoding::output_encoding)
    })
}

/// What an element hands down to its content.
#[derive(Clone, Copy, Default)]
struct Context {
    is_hidden: bool,
    is_title: bool,
    is_code: bool,
    is_quote: bool,
    is_struck: bool,
    is_raised: bool,
    heading: Option<u8>,
    lists: usize,
}

struct Element {
    name: String,
    context: Context,
    count: Option<Count>,
    /// Where its text starts in the line.
    start: usize,
    children_closed: usize,
}

/// How a list numbers its items.
struct Count {
    next: u32,
    numerals: &'static str,
    /// Which of the page's lists that count down it is.
    countdown: Option<usize>,
}

#[derive(Default)]
struct Page {
    title: String,
    flow: Flow,
    open: Vec<Element>,
    line: String,
    /// Waits for the first paragraph of a list's item.
    marker: Option<String>,
    pen: Pen,
    /// The lengths of the lists that count down: so far, and from an earlier reading.
    countdowns: Vec<u32>,
    known_countdowns: Vec<u32>,
    /// The link that is open leads to a place in a page, as one to a footnote does.
    is_in_reference: bool,
    /// Where in the line the last link ended.
    link_end: Option<usize>,
}

impl Page {
    fn context(&self) -> Context {
        self.open.last().map(|element| element.context).unwrap_or_default()
    }

    fn write(&mut self, text: &str) {
        let context = self.context();
        if context.is_title {
            self.title.push_str(text);
        } else if context.is_code && !context.is_hidden {
            self.line.push_str(text);
        } else if !context.is_hidden {
            let is_note = take(&mut self.is_in_reference)
                && text.bytes().all(|byte| byte.is_ascii_digit())
                && !self.line.ends_with(['#', '§', '-', '–', '/', ':']);
            let text: Cow<str> =
                if text.contains('\n') { text.replace('\n', SOURCE_BREAK).into() } else { text.into() };
            self.pen.write(&mut self.line, &text, context.is_raised || is_note, context.is_struck);
        }
    }

    fn open(&mut self, tag: &Tag) {
        let name = &*String::from_utf8_lossy(&tag.name);
        self.close_implied_by(name);
        let mut context = self.context();
        context.is_title = name == "title" && !context.is_hidden && self.title.is_empty();
        context.is_hidden |= is_unseen(name, tag);
        if !context.is_hidden {
            if is_block(name) {
                self.end_paragraph();
            }
            self.start_content(name, tag);
        }
        let raises = is_raised(name, tag);
        // Two marks side by side are not one number.
        if raises && !context.is_raised {
            self.pen = Pen::default();
        }
        context.is_raised = raises || context.is_raised && !is_block(name);
        match name {
            "pre" | "xmp" => context.is_code = true,
            "del" | "s" | "strike" => context.is_struck = true,
            "blockquote" => context.is_quote = true,
            "ul" | "ol" | "menu" => context.lists += 1,
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => context.heading = name[1..].parse().ok(),
            // A heading that was never closed must not take in the rest of the page.
            "p" | "table" => context.heading = None,
            _ => {}
        }
        // Old pages open thousands of `<font>` tags and close none.
        let matters = context.is_hidden
            || is_block(name)
            || is_math(name)
            || raises
            || matches!(name, "ruby" | "select" | "button" | "del" | "s" | "strike");
        if is_void(name) || !matters {
            return;
        }
        let count = (name == "ol").then(|| self.start_count(tag));
        self.open.push(Element {
            name: name.to_owned(),
            context,
            count,
            start: self.line.len(),
            children_closed: 0,
        });
        if tag.self_closing || self.open.len() > MAX_DEPTH && raw_state(&tag.name).is_none() {
            self.close_from(self.open.len() - 1);
        }
    }

    fn start_count(&mut self, list: &Tag) -> Count {
        let countdown = attribute(list, "reversed").map(|_| self.countdowns.len());
        self.countdowns.extend(countdown.map(|_| 0));
        let length = countdown.and_then(|at| self.known_countdowns.get(at).copied());
        Count { next: number(list, "start").or(length).unwrap_or(1), numerals: numerals(list), countdown }
    }

    fn start_content(&mut self, name: &str, tag: &Tag) {
        match name {
            "br" => self.line.push('\n'),
            "a" => {
                self.is_in_reference = attribute(tag, "href").is_some_and(|target| target.contains('#'));
                // Only a style sheet parts the entries of a menu.
                if self.link_end == Some(self.line.len())
                    && !is_raised(name, tag)
                    && !self.context().is_raised
                {
                    self.line.push(' ');
                } else if self.link_end == Some(self.line.len()) {
                    self.pen = Pen::default();
                }
            }
            "button" => self.line.push(' '),
            "img" => self.write_apart(&attribute(tag, "alt").unwrap_or_default()),
            "input" => match attribute(tag, "type").unwrap_or_default().to_lowercase().as_str() {
                "checkbox" | "radio" => {
                    self.write_apart(if attribute(tag, "checked").is_some() { "☒" } else { "☐" })
                }
                "hidden" | "password" | "submit" | "reset" | "button" | "image" => {}
                _ => self.write_apart(&attribute(tag, "value").unwrap_or_default()),
            },
            "li" => {
                let list =
                    self.open.iter_mut().rfind(|element| matches!(&*element.name, "ul" | "ol" | "menu"));
                self.marker = Some(match list.and_then(|list| list.count.as_mut()) {
                    Some(Count { next, numerals, countdown }) => {
                        let own = number(tag, "value").unwrap_or(*next);
                        *next = own.saturating_add_signed(if countdown.is_some() { -1 } else { 1 });
                        countdown.iter().for_each(|&at| self.countdowns[at] += 1);
                        format!("{}.", numeral(own, numerals))
                    }
                    None => "-".into(),
                });
            }
            "table" => {
                // On the web, a table around a table lays out the page.
                self.flow.table().into_iter().for_each(|outer| outer.mark_as_layout());
                self.flow.start_table();
                if attribute(tag, "role").as_deref() == Some("presentation") {
                    self.flow.table().into_iter().for_each(|table| table.mark_as_layout());
                }
            }
            "tfoot" => self.flow.table().into_iter().for_each(|table| table.start_footer()),
            "tr" => self.flow.table().into_iter().for_each(|table| table.start_row()),
            "td" | "th" => {
                let [columns, rows] = ["colspan", "rowspan"].map(|name| number(tag, name).unwrap_or(1));
                let span = Span { columns, rows, continues_above: false };
                self.flow.table().into_iter().for_each(|table| table.start_cell(span));
            }
            _ => {}
        }
    }

    fn write_apart(&mut self, text: &str) {
        if !text.is_empty() {
            self.line.extend([" ", text, " "]);
        }
    }

    /// HTML lets a paragraph, an item, a row or a cell end where the next begins.
    fn close_implied_by(&mut self, name: &str) {
        let (closed, bounds): (&[&str], &[&str]) = match name {
            "li" => (&["li"], &["ul", "ol", "menu", "table"]),
            "dt" | "dd" => (&["dt", "dd"], &["dl", "table"]),
            "td" | "th" => (&["td", "th", "caption"], &["table"]),
            "tr" => (&["tr", "td", "th", "caption"], &["table"]),
            "thead" | "tbody" | "tfoot" => {
                (&["thead", "tbody", "tfoot", "tr", "td", "th", "caption"], &["table"])
            }
            "option" => (&["option"], &["select"]),
            "rt" | "rp" => (&["rt", "rp"], &["ruby"]),
            _ if is_block(name) => (&["p"], &["table", "button"]),
            _ => return,
        };
        let within =
            self.open.iter().enumerate().rev().take_while(|(_, each)| !bounds.contains(&&*each.name));
        if let Some((at, _)) = within.filter(|(_, each)| closed.contains(&&*each.name)).last() {
            self.close_from(at);
        }
    }

    fn close(&mut self, name: &[u8]) {
        if name == b"a" {
            (self.link_end, self.is_in_reference) = (Some(self.line.len()), false);
        }
        let is_heading = |name: &[u8]| matches!(name, [b'h', b'1'..=b'6']);
        let ends_block = is_block(&String::from_utf8_lossy(name));
        for (at, element) in self.open.iter().enumerate().rev() {
            let open = element.name.as_bytes();
            if open == name || is_heading(open) && is_heading(name) {
                // Tags that overlap, as `<sup><p></sup>` do, must not end the block.
                let crosses_block = self.open[at + 1..].iter().any(|inner| is_block(&inner.name));
                if ends_block || !crosses_block || element.context.is_hidden {
                    self.close_from(at);
                }
                return;
            }
            // A stray end tag in a cell closes nothing outside the table.
            if open == b"table" {
                return;
            }
        }
    }

    fn close_from(&mut self, at: usize) {
        while self.open.len() > at {
            let Element { name, context, .. } = &self.open[self.open.len() - 1];
            let (ends_table, ends_footer, ends_item) = (name == "table", name == "tfoot", name == "li");
            if !context.is_hidden && is_block(name) {
                self.end_paragraph();
                if ends_table {
                    self.flow.end_table();
                } else if ends_footer {
                    self.flow.table().into_iter().for_each(|table| table.end_footer());
                } else if ends_item {
                    self.marker = None;
                }
            }
            if let Some(element) = self.open.pop() {
                self.end_argument(&element);
            }
        }
    }

    /// MathML tells a numerator from a denominator, or a base from its exponent, only by their order.
    fn end_argument(&mut self, element: &Element) {
        if element.name == "msqrt" {
            mark_argument(&mut self.line, element.start, "√");
        }
        let Some(parent) = self.open.last_mut() else { return };
        parent.children_closed += 1;
        let sign = match (&*parent.name, parent.children_closed) {
            ("mfrac", 1) => "",
            ("mfrac", 2) => "/",
            ("msub" | "msubsup" | "munder" | "munderover", 2) => "_",
            ("msup", 2) | ("msubsup" | "munderover", 3) => "^",
            _ => return,
        };
        mark_argument(&mut self.line, element.start, sign);
    }

    fn end_paragraph(&mut self) {
        self.link_end = None;
        if self.line.trim().is_empty() {
            return self.line.clear();
        }
        let context = self.context();
        let style = match (context.heading, self.marker.take()) {
            (Some(level), _) => Style::Heading(level),
            _ if context.is_code => Style::Code,
            (_, Some(marker)) => Style::Item { depth: context.lists.saturating_sub(1), marker },
            _ if context.is_quote => Style::Quote,
            _ => Style::Plain,
        };
        if !context.is_code && !self.line.is_ascii() && self.line.contains(SOURCE_BREAK) {
            self.line = breaks::mend(&self.line);
        }
        self.flow.paragraph(style, &self.line);
        self.line.clear();
    }
}
