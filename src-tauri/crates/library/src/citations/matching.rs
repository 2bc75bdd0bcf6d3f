//! Finds a quote in its source. Layout may differ (case, width, spacing, line-end hyphens, the
//! style of quotation marks and dashes); words and numbers may not.

use std::ops::Range;

use baleen_store::keywords::is_unspaced;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The bytes of `source` that hold `quote`.
pub fn find_quote(source: &str, quote: &str) -> Option<Range<usize>> {
    let quote = Normalised::of(quote).text;
    // Models end a quote with a full stop or an ellipsis wherever they cut it.
    let quote =
        quote.trim_end_matches(['.', ',', ';', ':', '\'']).trim_start_matches("...").trim_start_matches('\'');
    if !quote.chars().any(char::is_alphanumeric) {
        return None;
    }
    let Normalised { text, origins } = Normalised::of(source);
    let starts = text.char_indices().map(|(at, _)| at).filter(|&at| text[at..].starts_with(quote));
    starts
        .map(|at| origins[at].start..origins[at + quote.len() - 1].end)
        .find(|found| stands_whole(source, found))
}

struct Normalised {
    text: String,
    /// For each byte of `text`, the character of the original that it came from.
    origins: Vec<Range<usize>>,
}

impl Normalised {
    fn of(original: &str) -> Self {
        let mut chars = Vec::<(char, Range<usize>)>::new();
        for (at, c) in original.char_indices() {
            // "10²" is "10^2", not "102".
            let raised = "⁰¹²³⁴⁵⁶⁷⁸⁹".contains(c) && original[..at].ends_with(|c: char| c.is_ascii_digit());
            let plain = raised
                .then_some('^')
                .into_iter()
                .chain(c.nfkd().flat_map(char::to_lowercase).filter_map(plain));
            chars.extend(plain.map(|plain| (plain, at..at + c.len_utf8())));
        }
        let mut normalised = Self { text: String::new(), origins: Vec::new() };
        for (at, (c, origin)) in chars.iter().enumerate() {
            let between = |kind: fn(char) -> bool| {
                normalised.text.ends_with(kind)
                    && chars[at + 1..].iter().find(|(c, _)| *c != ' ').is_some_and(|(c, _)| kind(*c))
            };
            let kept = match c {
                // "1 2" is not "12", and "2*3" is not "23".
                ' ' | '*' => between(char::is_numeric),
                '-' => !between(char::is_alphabetic),
                _ => true,
            };
            if kept {
                normalised.text.push(*c);
                normalised.origins.resize(normalised.text.len(), origin.clone());
            }
        }
        normalised
    }
}

fn plain(c: char) -> Option<char> {
    match c {
        '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' | '`' | '\\' => None,
        '"' | '‘' | '’' | '‚' | '“' | '”' | '„' | '«' | '»' | '「' | '」' | '『' | '』' => {
            Some('\'')
        }
        '\u{2010}'..='\u{2015}' | '−' => Some('-'),
        '。' => Some('.'),
        '、' => Some(','),
        '|' => Some(' '),
        _ => Some(if c.is_whitespace() { ' ' } else { c }),
    }
}

/// Whether the match begins and ends with whole words and numbers: "legal" is not in "illegal", nor "5" in "5.37" or "-5".
fn stands_whole(source: &str, found: &Range<usize>) -> bool {
    let matched = &source[found.clone()];
    let mut before = source[..found.start].chars().rev();
    let signed = matched.starts_with(|c: char| c.is_ascii_digit())
        && matches!(before.clone().next(), Some('-' | '−'))
        && !before.clone().nth(1).is_some_and(char::is_alphanumeric);
    !signed
        && !continues(matched.chars().next(), &mut before)
        && !continues(matched.chars().last(), &mut source[found.end..].chars())
}

/// Whether the characters going outward from `edge` belong to the same word or number.
fn continues(edge: Option<char>, outward: &mut impl Iterator<Item = char>) -> bool {
    let letter = |c: char| (c.is_alphabetic() || is_combining_mark(c)) && !is_unspaced(c);
    let digit = |c: char| c.is_ascii_digit() || ('０'..='９').contains(&c);
    match (edge, outward.next()) {
        (Some(edge), Some('.' | ',')) => digit(edge) && outward.next().is_some_and(digit),
        (Some('n' | 'N'), Some('\'' | '’')) => matches!(outward.next(), Some('t' | 'T')),
        (Some(edge), Some(next)) => letter(edge) && letter(next) || digit(edge) && digit(next),
        _ => false,
    }
}
