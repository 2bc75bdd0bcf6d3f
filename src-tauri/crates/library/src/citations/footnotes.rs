//! Reads the markers and footnotes of an answer. Code is left alone.

const OPENING_QUOTES: &[char] = &['"', '“', '„', '「', '『', '«', '＂'];
const CLOSING_QUOTES: &[char] = &['"', '”', '“', '」', '』', '»', '＂'];

#[derive(Debug, PartialEq)]
pub struct Claim {
    pub marker: String,
    /// Empty when the marker has no footnote.
    pub quote: String,
}

/// One claim for each footnote, and for each marker that has none, in the order of first use.
pub fn claims(answer: &str) -> Vec<Claim> {
    let (mut markers, mut footnotes) = (Vec::<&str>::new(), Vec::<(&str, String)>::new());
    let mut fence = None;
    let mut lines = answer.lines().map(str::trim).peekable();
    while let Some(line) = lines.next() {
        let fence_here = ["```", "~~~"].into_iter().find(|mark| line.starts_with(mark));
        if fence.is_some() || fence_here.is_some() {
            fence = if fence == fence_here { None } else { fence.or(fence_here) };
        } else if let Some((marker, text)) = footnote(line) {
            let mut text = text.to_owned();
            while is_open(&text)
                && let Some(more) = lines.next_if(|line| !line.is_empty() && footnote(line).is_none())
            {
                text = format!("{text} {more}");
            }
            markers.push(marker);
            footnotes.push((marker, unquote(&text).into()));
        } else {
            let prose = line.split('`').step_by(2);
            markers.extend(prose.flat_map(|text| {
                text.match_indices("[^").filter_map(|(at, _)| Some(marker(&text[at..])?.0))
            }));
        }
    }

    let mut seen = std::collections::HashSet::new();
    let mut claims = Vec::new();
    for marker in markers.into_iter().filter(|marker| seen.insert(*marker)) {
        let mut quotes =
            footnotes.iter().filter(|(cited, _)| *cited == marker).map(|(_, quote)| quote.clone());
        let first = quotes.next().unwrap_or_default();
        claims
            .extend(std::iter::once(first).chain(quotes).map(|quote| Claim { marker: marker.into(), quote }));
    }
    claims
}

/// The answer without its footnotes and markers.
pub fn without_citations(answer: &str) -> String {
    let mut prose = String::with_capacity(answer.len());
    for mut line in answer.split_inclusive('\n').filter(|line| footnote(line.trim()).is_none()) {
        while let Some((at, rest)) =
            line.match_indices("[^").find_map(|(at, _)| Some((at, marker(&line[at..])?.1)))
        {
            prose += &line[..at];
            line = rest;
        }
        prose += line;
    }
    prose
}

/// Whether a line that starts like this is a footnote, or could still turn out to be one.
pub fn may_become_footnote(start: &str) -> bool {
    let start = start.trim_start();
    match marker(start) {
        Some((_, rest)) => rest.is_empty() || footnote(start).is_some(),
        None => "[^".starts_with(start) || start.starts_with("[^") && !start.contains([']', ' ', '\n']),
    }
}

/// The marker at the start of `text`, and what follows it.
fn marker(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix("[^")?;
    let (label, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && !"-:".contains(c))?);
    matches!(label.as_bytes(), [b'F' | b'W' | b'M', b'0'..=b'9', ..])
        .then_some((label, rest.strip_prefix(']')?))
}

fn footnote(line: &str) -> Option<(&str, &str)> {
    let (marker, rest) = marker(line)?;
    Some((marker, rest.strip_prefix([':', '：'])?.trim()))
}

fn is_open(text: &str) -> bool {
    text.is_empty() || text.strip_prefix(OPENING_QUOTES).is_some_and(|rest| !rest.contains(CLOSING_QUOTES))
}

/// Drops the quotation marks, and any remark after them, such as a page number.
fn unquote(text: &str) -> &str {
    let text = text.trim_matches(['*', ' ']);
    match text.strip_prefix(OPENING_QUOTES) {
        Some(rest) => rest.rsplit_once(CLOSING_QUOTES).map_or(rest, |(quote, _)| quote).trim(),
        None => text,
    }
}
