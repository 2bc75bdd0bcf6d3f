//! Line breaks in a page's source, which are spaces except in Chinese and Japanese.

use crate::pdf::characters::is_unspaced;

/// Stands for one until the text on both sides is known. The tokenizer leaves no other.
pub(super) const SOURCE_BREAK: &str = "\r";

/// Takes out those that part no words. The rest are white space like any other.
pub(super) fn mend(line: &str) -> String {
    // Thai has no spaces between words either, but has them between sentences.
    let is_wide = |c: char| c >= '\u{2e80}' && is_unspaced(c);
    let is_shared = |c: char| is_wide(c) || matches!(c, '“' | '”' | '‘' | '’' | '…' | '—');
    let mut mended = String::with_capacity(line.len());
    for piece in line
        .split(SOURCE_BREAK)
        .map(|piece| piece.trim_matches([' ', '\t']))
        .filter(|piece| !piece.is_empty())
    {
        let is_joined = mended.ends_with(is_wide) && piece.starts_with(is_shared)
            || mended.ends_with(is_shared) && piece.starts_with(is_wide);
        mended.extend([if is_joined { "" } else { " " }, piece]);
    }
    mended
}
