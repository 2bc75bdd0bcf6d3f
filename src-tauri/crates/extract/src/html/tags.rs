//! What each kind of element is, going by its tag.

use std::borrow::Cow;

use html5gum::State;

pub(super) type Tag = html5gum::StartTag<()>;

pub(super) fn raw_state(name: &[u8]) -> Option<State> {
    match name {
        b"title" | b"textarea" => Some(State::RcData),
        b"script" => Some(State::ScriptData),
        b"style" | b"iframe" | b"xmp" | b"noembed" => Some(State::RawText),
        _ => None,
    }
}

pub(super) fn attribute<'a>(tag: &'a Tag, name: &str) -> Option<Cow<'a, str>> {
    tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value))
}

pub(super) fn number(tag: &Tag, name: &str) -> Option<u32> {
    attribute(tag, name)?.trim().parse().ok()
}

pub(super) fn numerals(list: &Tag) -> &'static str {
    match attribute(list, "type").as_deref() {
        Some("a") => "lowerLetter",
        Some("A") => "upperLetter",
        Some("i") => "lowerRoman",
        Some("I") => "upperRoman",
        _ => "decimal",
    }
}

pub(super) fn is_unseen(name: &str, tag: &Tag) -> bool {
    match name {
        "script" | "style" | "template" | "title" | "svg" | "iframe" | "noembed" | "rt" | "rp"
        | "annotation" => true,
        "option" => attribute(tag, "selected").is_none(),
        // A page may hide itself until its scripts have run.
        "html" | "body" => false,
        _ => {
            attribute(tag, "hidden").is_some_and(|value| value != "until-found")
                || attribute(tag, "style")
                    .is_some_and(|style| style.replace(' ', "").contains("display:none"))
        }
    }
}

#[rustfmt::skip]
pub(super) fn is_math(name: &str) -> bool {
    matches!(name, "mfrac" | "mi" | "mn" | "mo" | "mover" | "mpadded" | "mroot" | "mrow" | "msqrt" | "mstyle" | "msub"
        | "msubsup" | "msup" | "mtext" | "munder" | "munderover")
}

#[rustfmt::skip]
pub(super) fn is_void(name: &str) -> bool {
    matches!(name, "area" | "base" | "br" | "col" | "embed" | "frame" | "hr" | "img" | "input" | "link" | "meta"
        | "param" | "source" | "track" | "wbr")
}

#[rustfmt::skip]
pub(super) fn is_block(name: &str) -> bool {
    matches!(name, "address" | "article" | "aside" | "blockquote" | "body" | "caption" | "center" | "dd" | "details"
        | "dialog" | "div" | "dl" | "dt" | "fieldset" | "figcaption" | "figure" | "footer" | "form" | "h1" | "h2"
        | "h3" | "h4" | "h5" | "h6" | "header" | "hr" | "legend" | "li" | "main" | "menu" | "nav" | "ol" | "p"
        | "pre" | "section" | "summary" | "table" | "tbody" | "td" | "tfoot" | "th" | "thead" | "tr" | "ul" | "xmp")
}

/// E-books raise a footnote's number with a style sheet, but say what it is.
pub(super) fn is_raised(name: &str, tag: &Tag) -> bool {
    let has = |name, word| attribute(tag, name).is_some_and(|value| value.replace(' ', "").contains(word));
    name == "sup"
        || matches!(name, "a" | "span")
            && (has("epub:type", "noteref")
                || has("role", "doc-noteref")
                || has("style", "vertical-align:super"))
}
