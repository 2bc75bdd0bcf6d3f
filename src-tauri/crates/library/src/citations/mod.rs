//! Checks an answer's quotes against the documents that it cites.

mod footnotes;
mod matching;

use baleen_store::keywords::{Keywords, Span};
use baleen_store::{Connection, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use footnotes::{Claim, claims, may_become_footnote, without_citations};
pub use matching::find_quote;

use crate::postings::Ranker;
use crate::{Document, Passage, excerpts, passages};

/// How many likely passages are tried when the cited one lacks the quote.
const CANDIDATES: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Citation {
    /// As in the answer, without the brackets: `F1-2` is passage 2 of file 1.
    pub marker: String,
    /// The file's name.
    pub name: Option<String>,
    /// The words that the model says are there.
    pub quote: String,
    /// Whether they are.
    pub verified: bool,
    /// Null when the marker names no source.
    pub document: Option<String>,
    /// Where the quote starts or, if it was not found, the nearest passage.
    pub passage: Option<u32>,
    pub page: Option<u32>,
    pub highlights: Vec<Highlight>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Highlight {
    pub passage: u32,
    pub start: u32,
    pub end: u32,
}

pub fn verify(db: &Connection, conversation: &str, answer: &str) -> Result<Vec<Citation>> {
    let check = |Claim { marker, quote }| {
        let mut citation = Citation { marker, quote, ..Citation::default() };
        if let Some((file, passage)) = file_and_passage(&citation.marker)
            && let Some(document) = excerpts::numbered(db, conversation, file)?
            && (1..=document.passages).contains(&passage)
        {
            locate(db, &document, passage, &mut citation)?;
            (citation.document, citation.name) = (Some(document.id), Some(document.name));
        }
        Ok(citation)
    };
    claims(answer).into_iter().map(check).collect()
}

fn file_and_passage(marker: &str) -> Option<(u32, u32)> {
    let (file, passage) = marker.strip_prefix('F')?.split_once('-')?;
    Some((file.parse().ok()?, passage.parse().ok()?))
}

fn locate(db: &Connection, document: &Document, cited: u32, citation: &mut Citation) -> Result<()> {
    // A quote may run over the edges of its passage.
    let reach = (citation.quote.len() / (passages::MAX_BYTES / 2)) as u32 + 1;
    let around = |number: u32| passages::read(db, document, number.saturating_sub(reach), 2 * reach + 1);
    let mut nearest = passages::read(db, document, cited, 1)?;
    // Alone, a passage that was cut inside a number would seem to hold that part of it whole.
    if mark(&around(cited)?, citation) {
        // The same words may stand in a neighbour too.
        mark(&nearest, citation);
        return Ok(());
    }

    // Models often quote well and miscount. The pin then opens the place where the words really are.
    let keywords = Keywords::parse(&citation.quote);
    let likeness =
        |passages: &[Passage]| passages.first().map_or(0, |passage| keywords.held_by(&passage.text));
    let rows = passages::rows_of(document.content.unwrap_or_default());
    for likely in Ranker::default().rank(db, &keywords, rows, |_| true, CANDIDATES)?.best {
        let number = passages::locate(likely.row).1;
        if mark(&around(number)?, citation) {
            return Ok(());
        }
        let candidate = passages::read(db, document, number, 1)?;
        if likeness(&candidate) > likeness(&nearest).max(keywords.term_count() / 2) {
            nearest = candidate;
        }
    }
    if let Some(passage) = nearest.first() {
        (citation.passage, citation.page) = (Some(passage.number), passage.page);
    }
    Ok(())
}

/// Verifies the citation if its quote is in these consecutive passages.
fn mark(passages: &[Passage], citation: &mut Citation) -> bool {
    let text: String = passages.iter().map(|passage| &*passage.text).collect();
    let Some(found) = find_quote(&text, &citation.quote) else { return false };
    let mut offset = 0;
    citation.highlights.clear();
    for passage in passages {
        let bytes =
            found.start.saturating_sub(offset)..found.end.saturating_sub(offset).min(passage.text.len());
        offset += passage.text.len();
        if !bytes.is_empty() {
            if citation.highlights.is_empty() {
                (citation.passage, citation.page) = (Some(passage.number), passage.page);
            }
            let Span { start, end } = Span::of(&passage.text, bytes);
            citation.highlights.push(Highlight { passage: passage.number, start, end });
        }
    }
    citation.verified = true;
    true
}
