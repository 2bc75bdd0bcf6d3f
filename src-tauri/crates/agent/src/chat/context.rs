//! Chooses the passages that go with a question.

use baleen_library::excerpts::Excerpt;
use baleen_library::{Document, Library, Shelf, passages};
use baleen_models::estimate_tokens;
use baleen_store::keywords::Keywords;
use baleen_store::{Db, Result};

use super::answer::Setting;

/// Past this, whole files cost more than they help, however large the window.
pub(super) const MAX_WHOLE_TOKENS: usize = 128_000;
const MAX_HITS: usize = 12;
/// The closeness in meaning that is a fair match, whatever the words.
const FAIR_CLOSENESS: f32 = 0.5;
const OPENING_PASSAGES: u32 = 3;
pub(super) const MARKER_TOKENS: usize = 12;
const FENCE_TOKENS: usize = 40;

/// Whole files where they fit, then the best passages of the rest. Nothing in `shown` is repeated.
pub(super) async fn choose(
    db: &Db,
    library: &Library,
    setting: &Setting,
    shown: &[Excerpt],
    tokens: usize,
) -> Result<Vec<Excerpt>> {
    let mut left = tokens.min(MAX_WHOLE_TOKENS);
    let mut afford = |cost: usize| left.checked_sub(cost).map(|rest| left = rest).is_some();
    let mut chosen = Vec::new();

    let is_attached = |document: &&Document| setting.scope.attached.contains(&document.id);
    let is_shown = |document: &Document| shown.iter().any(|excerpt| excerpt.is_all_of(document));
    let (mut attached, shelved): (Vec<_>, Vec<_>) =
        setting.documents.iter().filter(|document| !is_shown(document)).partition(is_attached);
    attached.sort_by_key(|document| !setting.is_new_attachment(document));
    // A group goes in whole only all together, so that one file cannot crowd out the passages of the others.
    let in_project = setting.scope.shelf != Shelf::Library;
    let mut all_whole = in_project || shelved.is_empty();
    for group in [Some(&attached), in_project.then_some(&shelved)].into_iter().flatten() {
        if afford(group.iter().map(|document| whole_cost(document)).sum()) {
            chosen.extend(
                group.iter().map(|document| Excerpt { document: document.id.clone(), passages: None }),
            );
        } else {
            all_whole = false;
        }
    }
    if all_whole {
        return Ok(chosen);
    }

    let mut offer = |document: &str, passage: u32, text: &str| {
        let known = shown.iter().chain(&chosen).any(|excerpt| excerpt.holds(document, passage));
        let fence = if chosen.iter().any(|excerpt| excerpt.document == document) { 0 } else { FENCE_TOKENS };
        if !known && afford(estimate_tokens(text.len()) + MARKER_TOKENS + fence) {
            Excerpt::include(&mut chosen, document, passage);
        }
    };
    let keywords = Keywords::parse(&setting.question.text);
    // The library was not chosen for this chat, so its passages leave the device only on a fair match.
    let fair_match = keywords.term_count().div_ceil(5).min(3);
    for hit in library.search(&setting.question.text, Some(setting.scope.clone()), MAX_HITS).await? {
        let chosen_by_user = in_project || setting.scope.attached.contains(&hit.document);
        if chosen_by_user || hit.closeness >= FAIR_CLOSENESS || keywords.held_by(&hit.text) >= fair_match {
            offer(&hit.document, hit.passage, &hit.text);
        }
    }
    // "Summarise this" matches nothing, and an opening says what a file is.
    let new: Vec<Document> =
        attached.into_iter().filter(|document| setting.is_new_attachment(document)).cloned().collect();
    let openings = db.read(move |db| {
        let mut openings = Vec::new();
        for document in new {
            let opening = passages::read(db, &document, 1, OPENING_PASSAGES)?;
            openings.extend(opening.into_iter().map(|passage| (document.id.clone(), passage)));
        }
        openings.sort_by_key(|(_, passage)| passage.number);
        Ok(openings)
    });
    for (document, passage) in openings.await? {
        offer(&document, passage.number, &passage.text);
    }
    Ok(chosen)
}

fn whole_cost(document: &Document) -> usize {
    estimate_tokens(document.text_bytes as usize) + document.passages as usize * MARKER_TOKENS + FENCE_TOKENS
}
