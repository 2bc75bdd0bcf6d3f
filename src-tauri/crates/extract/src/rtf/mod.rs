//! RTF. Tracked changes count as accepted.

mod story;
mod tokens;

use std::collections::HashMap;
use std::mem::{replace, take};

use encoding_rs::{Encoding, WINDOWS_1252};
use story::Story;
use tokens::{Token, Tokens};

use crate::Extracted;
use crate::faults::{Flaw, Parsed};
use crate::markdown::Pen;
use crate::xml::MAX_DEPTH;

/// Where a group's text goes.
#[derive(Clone, Copy, Default, PartialEq)]
enum Target {
    #[default]
    Story,
    Nowhere,
    Fonts,
    StyleName,
    Information,
    Title,
    ListMarker,
}

/// A story inside another.
#[derive(Clone, Copy, PartialEq)]
enum Aside {
    Footnote,
    TextBox,
    Margin(&'static str),
}

/// What a group inherits, and restores at its end.
#[derive(Clone, Copy, Default)]
struct Group {
    target: Target,
    font: Option<i32>,
    /// How many bytes follow each Unicode character for readers that lack it.
    substitutes: usize,
    /// Marks Western letters in a document whose code page is East Asian.
    is_single_byte: bool,
    is_hidden: bool,
    is_deleted: bool,
    is_struck: bool,
    is_raised: bool,
    /// Not inherited.
    starts: Option<Aside>,
}

#[derive(Default)]
struct Reader {
    group: Group,
    outer_groups: Vec<Group>,
    story: Story,
    outer_stories: Vec<Story>,
    encoding: Option<&'static Encoding>,
    default_font: Option<i32>,
    fonts: HashMap<i32, &'static Encoding>,
    /// The style being defined, and its name so far.
    style: (i32, String),
    heading_styles: HashMap<i32, u8>,
    title: String,
    margins: Vec<String>,
    footnotes: u32,
    /// Text waits here, since one character may take several bytes or units.
    bytes: Vec<u8>,
    units: Vec<u16>,
    substitutes_left: usize,
    /// After `\*`, a group that is not understood is left out.
    is_optional: bool,
    pen: Pen,
}

pub(crate) fn read(bytes: &[u8]) -> Parsed<Extracted> {
    let mut reader = Reader { group: Group { substitutes: 1, ..Group::default() }, ..Reader::default() };
    let start = bytes.iter().position(|&byte| byte == b'{').unwrap_or(0);
    let mut tokens = Tokens(&bytes[start..]);
    while let Some(token) = tokens.next() {
        match token {
            Token::Open if reader.outer_groups.len() == MAX_DEPTH => return Err(Flaw::too_deep()),
            Token::Open => reader.open(),
            Token::Close if reader.outer_groups.len() <= 1 => {
                // Padding may follow the end, but paragraphs would be lost.
                let goes_on = tokens.any(|token| matches!(token, Token::Control(b"par", _)));
                return if goes_on {
                    Err(Flaw::damaged("it has text after its end"))
                } else {
                    Ok(reader.finish())
                };
            }
            Token::Close => reader.close(),
            _ if reader.group.target == Target::Nowhere => {}
            _ if reader.substitutes_left > 0 => reader.substitutes_left -= 1,
            Token::Byte(byte) => {
                reader.flush_units();
                reader.bytes.push(byte);
            }
            Token::Control(b"u", Some(unit)) => {
                reader.flush_bytes();
                reader.units.push(unit as u16);
                reader.substitutes_left = reader.group.substitutes;
            }
            Token::Control(word, number) => reader.control(word, number),
        }
    }
    Err(Flaw::damaged("it is cut short"))
}

impl Reader {
    fn open(&mut self) {
        self.flush();
        self.outer_groups.push(self.group);
        self.group.starts = None;
    }

    fn close(&mut self) {
        self.flush();
        let group = replace(&mut self.group, self.outer_groups.pop().unwrap_or_default());
        if group.target == Target::StyleName {
            let (number, name) = take(&mut self.style);
            let name = name.trim().trim_end_matches(';').to_ascii_lowercase();
            if let Some(level) = name.strip_prefix("heading ").and_then(|level| level.parse().ok()) {
                self.heading_styles.insert(number, level);
            }
        }
        let Some(aside) = group.starts else { return };
        let inner = replace(&mut self.story, self.outer_stories.pop().unwrap_or_default()).finish();
        match aside {
            Aside::TextBox => self.story.anchor(inner),
            Aside::Footnote => {
                self.footnotes += 1;
                self.story.footnote(self.footnotes, inner);
            }
            Aside::Margin(label) => {
                let line = inner.into_line();
                let labelled = format!("{label}: {line}");
                // A page number alone says nothing.
                if line.contains(char::is_alphabetic) && !self.margins.contains(&labelled) {
                    self.margins.push(labelled);
                }
            }
        }
    }

    fn finish(mut self) -> Extracted {
        self.flush();
        let mut flow = self.story.finish();
        self.margins.iter().for_each(|line| flow.paragraph(Default::default(), line));
        Extracted::unpaged(Some(self.title), flow)
    }

    fn control(&mut self, word: &[u8], number: Option<i32>) {
        if let Some(text) = character(word) {
            self.flush();
            return self.write(text);
        }
        // The count of substitutes may change between the halves of one character.
        if word != b"uc" {
            self.flush();
        }
        let is_optional = replace(&mut self.is_optional, word == b"*");
        let (value, is_on) = (number.unwrap_or(0), number != Some(0));
        let group = &mut self.group;
        match word {
            b"fonttbl" => group.target = Target::Fonts,
            b"stylesheet" => group.target = Target::StyleName,
            b"info" => group.target = Target::Information,
            b"title" => group.target = Target::Title,
            b"listtext" | b"pntext" => group.target = Target::ListMarker,
            b"colortbl" | b"pict" | b"nonshppict" | b"nonesttables" | b"shprslt" | b"sn" | b"sv" | b"xe"
            | b"tc" | b"fldinst" | b"listtable" | b"revtbl" => group.target = Target::Nowhere,
            b"footnote" => self.start(Aside::Footnote),
            b"shptxt" => self.start(Aside::TextBox),
            b"header" | b"headerl" | b"headerr" | b"headerf" => self.start(Aside::Margin("Header")),
            b"footer" | b"footerl" | b"footerr" | b"footerf" => self.start(Aside::Margin("Footer")),
            b"shpinst" | b"nesttableprops" => {}
            _ if is_optional => group.target = Target::Nowhere,
            b"ansicpg" => self.encoding = code_page(value),
            b"mac" => self.encoding = Some(encoding_rs::MACINTOSH),
            b"deff" => self.default_font = number,
            b"f" => group.font = number,
            b"fcharset" | b"cpg" => {
                let encoding = code_page(if word == b"cpg" { value } else { charset_code_page(value) });
                self.fonts.extend(group.font.zip(encoding));
            }
            b"uc" => group.substitutes = value.try_into().unwrap_or(0),
            b"plain" => {
                (group.font, group.is_hidden, group.is_deleted, group.is_struck) =
                    (None, false, false, false);
                group.is_raised = false;
            }
            b"hich" | b"loch" | b"dbch" => group.is_single_byte = word == b"hich",
            b"v" => group.is_hidden = is_on,
            b"deleted" => group.is_deleted = is_on,
            b"strike" | b"striked" => group.is_struck = is_on,
            b"super" => group.is_raised = is_on,
            b"sub" | b"nosupersub" => group.is_raised = false,
            b"s" if group.target == Target::StyleName => self.style.0 = value,
            _ if group.target != Target::Story => {}
            b"s" => self.story.set_heading(self.heading_styles.get(&value).copied()),
            b"par" if group.is_deleted => {}
            _ => self.story.control(word, value),
        }
    }

    fn start(&mut self, aside: Aside) {
        if self.group.starts.is_none() && self.outer_groups.len() > 1 && !self.group.is_deleted {
            (self.group.starts, self.group.target) = (Some(aside), Target::Story);
            self.outer_stories.push(take(&mut self.story));
        }
    }

    fn flush(&mut self) {
        self.flush_bytes();
        self.flush_units();
        self.substitutes_left = 0;
    }

    fn flush_bytes(&mut self) {
        if !self.bytes.is_empty() {
            let of_font =
                self.group.font.or(self.default_font).and_then(|font| self.fonts.get(&font).copied());
            let of_document =
                self.encoding.filter(|each| each.is_single_byte() || !self.group.is_single_byte);
            let bytes = take(&mut self.bytes);
            self.write(
                &of_font.or(of_document).unwrap_or(WINDOWS_1252).decode_without_bom_handling(&bytes).0,
            );
        }
    }

    fn flush_units(&mut self) {
        if !self.units.is_empty() {
            let units = take(&mut self.units);
            self.write(&String::from_utf16_lossy(&units));
        }
    }

    fn write(&mut self, text: &str) {
        match self.group.target {
            _ if self.group.is_hidden || self.group.is_deleted => {}
            Target::Story => {
                self.pen.write(&mut self.story.line, text, self.group.is_raised, self.group.is_struck);
            }
            Target::ListMarker => self.story.marker.push_str(text),
            Target::StyleName => self.style.1.push_str(text),
            Target::Title => self.title.push_str(text),
            Target::Nowhere | Target::Fonts | Target::Information => {}
        }
    }
}

fn character(word: &[u8]) -> Option<&'static str> {
    Some(match word {
        b"line" => "\n",
        b"tab" | b"~" | b"emspace" | b"enspace" | b"qmspace" => " ",
        b"_" => "-",
        b"emdash" => "—",
        b"endash" => "–",
        b"bullet" => "•",
        b"lquote" => "‘",
        b"rquote" => "’",
        b"ldblquote" => "“",
        b"rdblquote" => "”",
        _ => return None,
    })
}

fn code_page(number: i32) -> Option<&'static Encoding> {
    codepage::to_encoding_no_replacement(number.try_into().ok()?)
}

/// Zero for the charsets that leave it to the document.
fn charset_code_page(charset: i32) -> i32 {
    match charset {
        77 => 10000,
        128 => 932,
        129 => 949,
        134 => 936,
        136 => 950,
        161 => 1253,
        162 => 1254,
        163 => 1258,
        177 => 1255,
        178 => 1256,
        186 => 1257,
        204 => 1251,
        222 => 874,
        238 => 1250,
        _ => 0,
    }
}
