//! The few marks inside a line without which its words would say something else.

/// Writes a line's runs of text. One exponent or footnote mark may come in several.
#[derive(Default)]
pub(crate) struct Pen {
    was_raised: bool,
}

impl Pen {
    /// Run together, ten squared would read as 102, and a word with its footnote's number as another word.
    pub fn write(&mut self, line: &mut String, text: &str, is_raised: bool, is_struck: bool) {
        if text.is_empty() {
            return;
        }
        match (std::mem::replace(&mut self.was_raised, is_raised), is_raised) {
            (false, true) if is_mark(text) && line.ends_with(can_carry_mark) => line.push('^'),
            (true, false) if line.ends_with(|c: char| c.is_ascii_digit()) && starts_word(text) => {
                line.push(' ')
            }
            _ => {}
        }
        if is_struck { strike(line, text) } else { line.push_str(text) }
    }
}

/// A number or a single letter, and not the end of a word, as in 1st.
fn is_mark(raised: &str) -> bool {
    let mut chars = raised.trim_start_matches(['-', '−', '–', '+']).chars();
    match chars.next() {
        Some('a'..='z' | 'A'..='Z') => !chars.next().is_some_and(char::is_alphabetic),
        first => first.is_some_and(|c| c.is_ascii_digit()),
    }
}

fn can_carry_mark(c: char) -> bool {
    !c.is_whitespace() && !matches!(c, '(' | '[' | '（' | '^')
}

/// A number or a word, and not a symbol, as in 14C.
fn starts_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
        || text.chars().take(3).take_while(|c| c.is_lowercase() || c.is_uppercase()).count() == 3
}

/// Appends text that is crossed out. Unmarked, an old price would stand beside the new one as its equal.
pub(crate) fn strike(line: &mut String, struck: &str) {
    let (before, rest) = struck.split_at(struck.len() - struck.trim_start().len());
    let (words, after) = rest.split_at(rest.trim_end().len());
    line.push_str(before);
    if words.is_empty() {
        return;
    }
    // One crossing-out may come in several runs.
    match line.trim_end().strip_suffix("~~").map(str::len) {
        Some(end) => line.replace_range(end..end + 2, ""),
        None => line.push_str("~~"),
    }
    line.extend([words, "~~", after]);
}

/// Marks the line from `start` on as one argument of a formula, to give `(a+b)/2` or `x^2`.
pub(crate) fn mark_argument(line: &mut String, start: usize, sign: &str) {
    let Some(argument) = line.get(start..).map(str::trim).filter(|text| !text.is_empty()) else { return };
    let marked = if !argument.chars().all(char::is_alphanumeric) {
        format!("{sign}({argument})")
    } else if sign.is_empty() && line[..start].ends_with(|c: char| c.is_ascii_digit()) {
        // Run together, three and a half would read as 31/2.
        format!(" {argument}")
    } else {
        format!("{sign}{argument}")
    };
    line.replace_range(start.., &marked);
}
