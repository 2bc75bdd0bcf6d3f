//! Which reader a file needs. Its first bytes decide, and its name only chooses among kinds of text.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use baleen_store::{Code, Result};

use crate::{faults, plain};

/// Enough to judge by, so that a large binary is refused without being read.
const HEAD_BYTES: u64 = 8192;

const PLAIN_EXTENSIONS: &str = "txt text md markdown mdx rst adoc org tex bib log srt vtt \
    json jsonl ndjson json5 jsonc yaml yml toml xml ini cfg conf properties \
    rs py pyi js mjs cjs jsx ts mts cts tsx vue svelte css scss less c h cc cpp cxx hpp hh cs go java kt kts \
    scala groovy gradle swift m mm rb php pl pm lua r jl dart zig hs ml ex exs erl clj lisp el fs vb asm \
    sql graphql proto sh bash zsh fish ps1 bat cmd cmake mk tf nix diff patch";
const PLAIN_NAMES: &str = "readme license licence copying notice changelog authors makefile dockerfile";
const DELIMITED_EXTENSIONS: &str = "csv tsv tab";
const HTML_EXTENSIONS: &str = "html htm xhtml";
const BINARY_EXTENSIONS: &str =
    "pdf docx docm dotx xlsx xlsm xltx xls pptx pptm ppsx epub rtf png jpg jpeg webp bmp tif tiff gif";

/// Kinds that have no reader: their extensions, what they are, and what to do instead.
type Refused = [(&'static str, &'static str, &'static str)];
/// These are text, but mostly not words.
const REFUSED_TEXT: &Refused = &[
    ("mht mhtml", "a web archive", "Save it as HTML or PDF."),
    ("eml mbox", "mail", "Print it to PDF."),
    ("svg eps", "a drawing", "Save it as PNG or PDF."),
];
const REFUSED_BINARY: &Refused = &[
    ("doc wps wpd", "an old word processor's document", "Save it as DOCX or PDF."),
    ("mobi azw3", "a Kindle book", "Convert it to EPUB or PDF."),
    ("heic heif avif", "a HEIF or AVIF picture", "Save it as JPEG or PNG."),
    ("mp3 wav m4a flac ogg mp4 mov mkv webm avi", "sound or video", "Add its transcript instead."),
    ("gz tgz tar 7z rar xz bz2 zst", "an archive", "Unpack it and add the files inside."),
];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Plain,
    Delimited,
    Html,
    Rtf,
    /// DOCX, XLSX, PPTX, EPUB or any other ZIP archive.
    Archive,
    /// XLS, a locked Office file, or any other compound file.
    Compound,
    Pdf,
    Image,
}

/// Whether a file of this name is worth reading when a folder is added. A file that the user picks is
/// judged by its content too.
pub fn is_supported(name: &str) -> bool {
    let extension = extension(name);
    let known = [PLAIN_EXTENSIONS, DELIMITED_EXTENSIONS, HTML_EXTENSIONS, BINARY_EXTENSIONS];
    // Office keeps such a stub beside each file that is open.
    !name.starts_with("~$") && (known.iter().any(|each| lists(each, &extension)) || lists(PLAIN_NAMES, name))
}

pub(crate) fn is_json(name: &str) -> bool {
    extension(name).contains("json")
}

impl Kind {
    pub fn of(path: &Path, name: &str) -> Result<Self> {
        let head = head(path, name)?;
        if head.is_empty() {
            return Err(faults::empty(name));
        }
        if let Some(kind) = Self::by_signature(&head) {
            return Ok(kind);
        }
        let extension = extension(name);
        let text = plain::decode(&head)?;
        if extension == "pdf" {
            if is_html(&text) {
                let predicate =
                    "is a web page, not a PDF. Its download may have needed a sign-in: get a new copy.";
                return Err(faults::about(name, Code::FileUnreadable, predicate));
            }
            // The signature may come after other bytes.
            return Ok(Self::Pdf);
        }
        if plain::is_text(&text) {
            refuse(REFUSED_TEXT, name, &extension)?;
            return Ok(Self::of_text(&text, &extension));
        }
        refuse(REFUSED_BINARY, name, &extension)?;
        if lists(BINARY_EXTENSIONS, &extension) {
            return Err(faults::damaged(name, &format!("it does not start as a .{extension} file does")));
        }
        let predicate = "is neither a document nor text in an encoding that Baleen can tell. Save it as PDF or as UTF-8 text.";
        Err(faults::about(name, Code::FileUnsupported, predicate))
    }

    fn by_signature(head: &[u8]) -> Option<Self> {
        Some(match head {
            _ if head.starts_with(b"%PDF-") => Self::Pdf,
            _ if head
                .strip_prefix("\u{feff}".as_bytes())
                .unwrap_or(head)
                .trim_ascii_start()
                .starts_with(br"{\rtf") =>
            {
                Self::Rtf
            }
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Archive,
            [0xd0, 0xcf, 0x11, 0xe0, ..] => Self::Compound,
            [0x89, b'P', b'N', b'G', ..]
            | [0xff, 0xd8, 0xff, ..]
            | [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..]
            | [b'I', b'I', b'*' | b'+', 0, ..]
            | [b'M', b'M', 0, b'*' | b'+', ..]
            | [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..]
            | [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Self::Image,
            _ => return None,
        })
    }

    fn of_text(text: &str, extension: &str) -> Self {
        // Source files may well start with markup.
        let is_source = extension != "txt" && lists(PLAIN_EXTENSIONS, extension);
        if lists(HTML_EXTENSIONS, extension) && text.contains('<') || !is_source && is_html(text) {
            return Self::Html;
        }
        // Many programs export text with tabs as "Excel".
        let is_export = lists("xls xlsx", extension) && !text.trim_start().starts_with('<');
        if is_export || lists(DELIMITED_EXTENSIONS, extension) { Self::Delimited } else { Self::Plain }
    }
}

fn head(path: &Path, name: &str) -> Result<Vec<u8>> {
    let cannot_open = |error: io::Error| faults::cannot_open(name, &error);
    // Opening a pipe would wait for ever.
    if !fs::metadata(path).map_err(cannot_open)?.is_file() {
        return Err(faults::about(
            name,
            Code::FileUnsupported,
            "is not an ordinary file. Name a file instead.",
        ));
    }
    let mut head = Vec::with_capacity(HEAD_BYTES as usize);
    File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)).map_err(cannot_open)?;
    Ok(head)
}

fn is_html(text: &str) -> bool {
    let text = text.trim_start().to_ascii_lowercase();
    text.starts_with('<')
        && ["<!doctype html", "<html", "<body", "<script", "<div", "<td"].iter().any(|tag| text.contains(tag))
}

fn refuse(kinds: &Refused, name: &str, extension: &str) -> Result<()> {
    match kinds.iter().find(|(extensions, ..)| lists(extensions, extension)) {
        Some((_, what, remedy)) => Err(faults::unsupported(name, what, remedy)),
        None => Ok(()),
    }
}

fn extension(name: &str) -> String {
    name.rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase()
}

fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}
