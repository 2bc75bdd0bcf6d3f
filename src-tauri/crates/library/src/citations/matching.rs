//! Finds a quote in its source. Layout may differ (case, width, spacing, line-end hyphens, the
//! style of quotation marks and dashes); words and numbers may not.

use std::ops::Range;

use baleen_store::keywords::is_unspaced;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻";

/// The bytes of `source` that hold `quote`.
pub fn find_quote(source: &str, quote: &str) -> Option<Range<usize>> {
    let quoted_units = units(quote);
    // A hyphen that ends a line may belong to its word, or only break it.
    [false, true].into_iter().find_map(|mend_broken_words| {
        let quote = Normalised::of(quote, mend_broken_words).text;
        // Models end a quote with a full stop or an ellipsis wherever they cut it.
        let quote = quote
            .trim_end_matches(['.', ',', ';', ':', '\''])
            .trim_start_matches("...")
            .trim_start_matches('\'');
        if !quote.chars().any(char::is_alphanumeric) {
            return None;
        }
        let Normalised { text, origins } = Normalised::of(source, mend_broken_words);
        let starts = text.char_indices().map(|(at, _)| at).filter(|&at| text[at..].starts_with(quote));
        starts.map(|at| origins[at].start..origins[at + quote.len() - 1].end).find(|found| {
            let changes_case =
                |(own, quoted): (&&str, &&str)| own != quoted && own.eq_ignore_ascii_case(quoted);
            stands_whole(source, found)
                && !units(&source[found.clone()]).iter().zip(&quoted_units).any(changes_case)
        })
    })
}

/// The short words after numbers in which case can change the amount: mW and MW, Gb and GB.
fn units(text: &str) -> Vec<&str> {
    let after_numbers = text.split(|c: char| c.is_ascii_digit()).skip(1);
    let words =
        after_numbers.filter_map(|rest| rest.trim_start().split(|c: char| !c.is_ascii_alphabetic()).next());
    words
        .filter(|word| word.len() <= 3 && (word.starts_with(['m', 'M']) || word.ends_with(['b', 'B'])))
        .collect()
}

struct Normalised {
    text: String,
    /// For each byte of `text`, the character of the original that it came from.
    origins: Vec<Range<usize>>,
}

impl Normalised {
    fn of(original: &str, mend_broken_words: bool) -> Self {
        let mut normalised = Self { text: String::new(), origins: Vec::new() };
        // A space or asterisk counts only where it parts two words or two numbers.
        let (mut gap, mut skip_to) = (None, 0);
        for (at, c) in original.char_indices() {
            let (before, origin) = (&original[..at], at..at + c.len_utf8());
            let after = &original[origin.end..];
            if mend_broken_words && c == '-' && before.ends_with(is_letter) && after.starts_with('\n') {
                skip_to = original.len() - after.trim_start().len();
            }
            if c == '|' && (before.is_empty() || before.ends_with('\n')) {
                skip_to = skip_to.max(at + table_rule(&original[at..]).map_or(0, str::len));
            }
            // After a letter a caret changes no number: "m²", "m^2" and "m2" are one.
            if at < skip_to || c == '^' && before.ends_with(char::is_alphabetic) {
                continue;
            }
            // "10²" is "10^2", not "102".
            let is_base =
                |c: char| !c.is_alphabetic() && !c.is_whitespace() && !RAISED.contains(c) && c != '^';
            let caret = (RAISED.contains(c) && before.ends_with(is_base)).then_some('^');
            for c in caret.into_iter().chain(c.nfkd().flat_map(char::to_lowercase).filter_map(plain)) {
                if matches!(c, ' ' | '*') {
                    gap = gap.max(Some(c));
                    continue;
                }
                let parts = |kind: fn(char) -> bool| normalised.text.ends_with(kind) && kind(c);
                match gap.take() {
                    Some(gap) if parts(|c| c.is_ascii_digit()) => normalised.push(gap, &origin),
                    Some(_) if parts(is_letter) => normalised.push(' ', &origin),
                    _ => {}
                }
                normalised.push(c, &origin);
            }
        }
        normalised
    }

    fn push(&mut self, c: char, origin: &Range<usize>) {
        self.text.push(c);
        self.origins.resize(self.text.len(), origin.clone());
    }
}

/// The first line, if it is the one under a table's header. A row of dashes that stand for no value is not.
fn table_rule(text: &str) -> Option<&str> {
    text.lines().next().filter(|line| line.contains("---") && line.chars().all(|c| "|-: ".contains(c)))
}

fn plain(c: char) -> Option<char> {
    match c {
        '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' | '`' | '\\' => None,
        _ if "\"‘’‚“”„«»「」『』".contains(c) => Some('\''),
        '\u{2010}'..='\u{2015}' | '−' => Some('-'),
        '。' => Some('.'),
        '、' => Some(','),
        '|' => Some(' '),
        _ => Some(if c.is_whitespace() { ' ' } else { c }),
    }
}

/// Whether the match begins and ends with whole words and numbers: "legal" is not in "illegal",
/// nor "5" in "5.37" or "-5".
fn stands_whole(source: &str, found: &Range<usize>) -> bool {
    let matched = &source[found.clone()];
    let before: Vec<_> = source[..found.start].chars().rev().take(2).collect();
    let after: Vec<_> = source[found.end..].chars().take(2).collect();
    let lost_its_start = matched.starts_with(|c: char| c.is_ascii_digit())
        && matches!(before.first(), Some('-' | '−' | '–' | '.'))
        && !before.get(1).is_some_and(|c| c.is_alphanumeric());
    !lost_its_start
        && !continues(matched.chars().next(), &before)
        && !continues(matched.chars().next_back(), &after)
        && !parts_thousands(source, found.start.saturating_sub(before.first().map_or(0, |c| c.len_utf8())))
        && !parts_thousands(source, found.end)
}

/// Whether the characters going outward from `edge` belong to the same word or number.
fn continues(edge: Option<char>, outward: &[char]) -> bool {
    let Some(edge) = edge else { return false };
    match *outward {
        ['.' | ',' | '/' | '^' | ':', next] => edge.is_ascii_digit() && next.is_ascii_digit(),
        ['-' | '\u{2010}' | '\u{2011}', next] => is_letter(edge) && is_letter(next),
        ['\'' | '’', 't' | 'T'] => matches!(edge, 'n' | 'N'),
        [next, ..] => is_letter(edge) && is_letter(next) || is_digit(edge) && is_digit(next),
        [] => false,
    }
}

/// Whether a space at byte `at` stands inside a number such as 1 250 000.
fn parts_thousands(source: &str, at: usize) -> bool {
    let Some(after) = source[at..].strip_prefix([' ', '\u{A0}', '\u{2009}', '\u{202F}']) else {
        return false;
    };
    let digits_before = source[..at].bytes().rev().take_while(u8::is_ascii_digit).count();
    (1..=3).contains(&digits_before) && after.bytes().take_while(u8::is_ascii_digit).count() == 3
}

fn is_letter(c: char) -> bool {
    (c.is_alphabetic() || is_combining_mark(c)) && !is_unspaced(c)
}

fn is_digit(c: char) -> bool {
    c.is_numeric() || "零一二两三四五六七八九十百千万亿".contains(c)
}
