//! Just enough of the syntax of a page's drawing instructions to tell whether they are whole.

use std::collections::BTreeSet;

/// A zero is white space, but only a lost block of the file has so many in a row.
const ZEROED: &[u8] = &[0; 24];

/// The kind and the name of each font, form and picture that `content` uses. `None` if it holds noise, or
/// ends inside a string, a picture, a block of text or an instruction.
pub(super) fn resources_used(content: &[u8]) -> Option<BTreeSet<(&'static str, &[u8])>> {
    let (mut rest, mut used, mut name) = (content, BTreeSet::new(), &[][..]);
    let (mut is_in_text, mut has_operands) = (false, false);
    while let Some((&first, after)) = rest.split_first() {
        if is_space(first) {
            if rest.starts_with(ZEROED) {
                // Unless they only pad the end.
                rest.iter().all(|&byte| is_space(byte)).then_some(())?;
                break;
            }
            rest = after;
            continue;
        }
        let until = |ends: fn(u8) -> bool| after.iter().position(|&byte| ends(byte)).unwrap_or(after.len());
        if first == b'%' {
            rest = &after[until(|byte| matches!(byte, b'\n' | b'\r'))..];
            continue;
        }
        has_operands = true;
        rest = match first {
            b'(' => after_string(after)?,
            b')' | b'<' | b'>' | b'[' | b']' | b'{' | b'}' => after,
            b'/' => {
                (name, rest) = after.split_at(until(ends_word));
                rest
            }
            _ => {
                let (word, after) = rest.split_at(1 + until(ends_word));
                word.iter().all(u8::is_ascii_graphic).then_some(())?;
                has_operands = !first.is_ascii_alphabetic() && !matches!(first, b'\'' | b'"');
                match word {
                    b"BT" | b"ET" => is_in_text = word == b"BT",
                    b"Do" => used.extend([("XObject", name)]),
                    b"Tf" => used.extend([("Font", name)]),
                    _ => {}
                }
                if word == b"ID" { after_picture(after)? } else { after }
            }
        };
    }
    (!is_in_text && !has_operands).then_some(used)
}

fn after_string(mut rest: &[u8]) -> Option<&[u8]> {
    let mut depth = 1usize;
    while depth > 0 {
        match rest.split_off_first()? {
            b'\\' => rest = rest.get(1..)?,
            0 if rest.starts_with(ZEROED) => return None,
            b'(' => depth += 1,
            b')' => depth -= 1,
            _ => {}
        }
    }
    Some(rest)
}

/// A picture's bytes may spell its end mark too, but instructions do not follow that one.
fn after_picture(data: &[u8]) -> Option<&[u8]> {
    const LOOK_AHEAD: usize = 8;
    let mut marks = (0..data.len()).filter_map(|at| data[at..].strip_prefix(b"EI"));
    marks.find(|after| {
        let mut ahead = after.iter().take(LOOK_AHEAD).take_while(|&&byte| byte != b'(');
        after.first().is_none_or(u8::is_ascii_whitespace)
            && ahead.all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
    })
}

fn is_space(byte: u8) -> bool {
    byte == 0 || byte.is_ascii_whitespace()
}

fn ends_word(byte: u8) -> bool {
    is_space(byte) || matches!(byte, b'(' | b')' | b'<' | b'>' | b'[' | b']' | b'{' | b'}' | b'/' | b'%')
}
