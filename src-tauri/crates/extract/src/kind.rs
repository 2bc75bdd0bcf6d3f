//! Which reader a file needs, from its name and its first bytes.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use baleen_store::{Code, Result};

use crate::{faults, plain};

/// Enough to judge by, so that a large binary is refused without being read.
const HEAD_BYTES: u64 = 8192;
const PDF_SIGNATURE: &[u8] = b"%PDF-";

const PLAIN_EXTENSIONS: &str = "txt text md markdown mdx rst adoc org tex bib log srt vtt \
    csv tsv tab json jsonl ndjson json5 jsonc yaml yml toml xml ini cfg conf properties \
    rs py pyi js mjs cjs jsx ts mts cts tsx vue svelte css scss less c h cc cpp cxx hpp hh cs go java kt kts \
    scala groovy gradle swift m mm rb php pl pm lua r jl dart zig hs ml ex exs erl clj lisp el fs vb asm \
    sql graphql proto sh bash zsh fish ps1 bat cmd cmake mk tf nix diff patch";
const PLAIN_NAMES: &str = "readme license licence copying notice changelog authors makefile dockerfile";

/// Kinds that have no reader: their extensions, what they are, and what to do instead.
const REFUSED: &[(&str, &str, &str)] = &[
    ("html htm xhtml mht mhtml", "a web page", "Print it to PDF."),
    ("rtf doc docx docm odt pages wps", "a word processor's document", "Save it as PDF or plain text."),
    ("xls xlsx xlsm xlsb ods numbers", "a spreadsheet", "Save it as CSV."),
    ("ppt pptx pptm odp", "a presentation", "Save it as PDF."),
    ("epub mobi azw3", "an e-book", "Convert it to PDF or plain text."),
    ("eml msg mbox", "mail", "Print it to PDF."),
    ("png jpg jpeg webp bmp tif tiff gif heic avif svg eps", "an image", "Paste its text instead."),
    ("mp3 wav m4a flac ogg mp4 mov mkv webm avi", "sound or video", "Add its transcript instead."),
    ("zip gz tgz tar 7z rar xz bz2 zst", "an archive", "Unpack it and add the files inside."),
];

pub(crate) enum Kind {
    Plain,
    Pdf,
}

/// Whether a file of this name is worth reading when a folder is added. A file that the user picks is
/// judged by its content too.
pub fn is_supported(name: &str) -> bool {
    let extension = extension(name);
    extension == "pdf" || lists(PLAIN_EXTENSIONS, &extension) || lists(PLAIN_NAMES, name)
}

impl Kind {
    pub fn of(path: &Path, name: &str) -> Result<Self> {
        let head = head(path, name)?;
        let extension = extension(name);
        if head.is_empty() {
            return Err(faults::empty(name));
        }
        if head.starts_with(PDF_SIGNATURE) || extension == "pdf" {
            return Ok(Self::Pdf);
        }
        refuse(name, &extension)?;
        let text = plain::decode(&head)?;
        if !plain::is_text(&text) {
            let predicate = "is neither a PDF nor text in an encoding that Baleen can tell. Save it as PDF or as UTF-8 text.";
            return Err(faults::about(name, Code::FileUnsupported, predicate));
        }
        // Source files may well start with markup.
        if extension == "txt" || !is_supported(name) {
            refuse(name, markup(&text))?;
        }
        Ok(Self::Plain)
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
    let mut head = Vec::new();
    File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)).map_err(cannot_open)?;
    Ok(head)
}

/// The extension that markup saved under another name should have had, or none.
fn markup(text: &str) -> &'static str {
    let text = text.trim_start().to_ascii_lowercase();
    if text.starts_with("{\\rtf") {
        "rtf"
    } else if text.starts_with('<')
        && ["<!doctype html", "<html", "<body", "<script", "<div"].iter().any(|tag| text.contains(tag))
    {
        "html"
    } else {
        ""
    }
}

fn refuse(name: &str, extension: &str) -> Result<()> {
    match REFUSED.iter().find(|(extensions, ..)| lists(extensions, extension)) {
        Some((_, what, remedy)) => {
            let predicate = format!("is {what}, which Baleen cannot read yet. {remedy}");
            Err(faults::about(name, Code::FileUnsupported, &predicate))
        }
        None => Ok(()),
    }
}

fn extension(name: &str) -> String {
    name.rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase()
}

fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}
