//! Which languages the library holds and is asked in, and so which embedding models it needs.

use baleen_inference::{Languages, ModelId};
use baleen_store::{Connection, Query, Result, Topic, Tx, now};
use whatlang::Lang;

use crate::visible::revision;
use crate::{Library, Passage};

const END_OF_LATIN: char = '\u{24F}';
/// The English model makes nothing of another script, so one passage in this many calls for the other.
const SCRIPT_FROM_ONE_IN: u64 = 100;
/// It makes something of French, which a list of authors can be mistaken for.
const LANGUAGE_FROM_ONE_IN: u64 = 5;
/// Telling a language takes long, so one passage speaks for this many.
const JUDGED_TOGETHER: usize = 32;
/// Fewer letters in a row are a name, a unit or a formula.
const LEAST_RUN: usize = 4;
/// So many questions in another script, within so long, are a habit that is worth a download.
const HABIT_QUESTIONS: u32 = 3;
const HABIT_MILLISECONDS: i64 = 90 * 24 * 60 * 60 * 1000;

/// Whether a quarter or more of the bytes of the letters are outside the Latin alphabet.
pub(crate) fn is_in_other_script(text: &str) -> bool {
    if text.is_ascii() {
        return false;
    }
    let (mut other, mut all) = (0, 0);
    for letter in text.chars().filter(|c| c.is_alphabetic()) {
        all += letter.len_utf8();
        other += if letter > END_OF_LATIN { letter.len_utf8() } else { 0 };
    }
    other > 0 && other * 4 >= all
}

/// As [`is_in_other_script`], but by words and not by stray letters.
fn is_written_in_other_script(text: &str) -> bool {
    let is_mathematical = |c| matches!(c, '\u{1D400}'..='\u{1D7FF}');
    let mut runs = text.split(|c: char| c <= END_OF_LATIN || !c.is_alphabetic() || is_mathematical(c));
    is_in_other_script(text) && runs.any(|run| run.chars().count() >= LEAST_RUN)
}

fn is_in_other_latin_language(text: &str) -> bool {
    let has_accents = !text.is_ascii() && text.contains(|c| matches!(c, 'À'..=END_OF_LATIN));
    has_accents
        && !is_in_other_script(text)
        && whatlang::detect(text).is_some_and(|found| found.lang() != Lang::Eng && found.is_reliable())
}

/// How many of a document's passages are not in English.
pub(crate) struct Foreign {
    pub in_other_script: u32,
    /// In the Latin alphabet. An estimate.
    pub in_other_language: u32,
}

impl Foreign {
    pub fn among(passages: &[Passage]) -> Self {
        let scripts = passages.iter().filter(|passage| is_written_in_other_script(&passage.text));
        let groups = passages.chunks(JUDGED_TOGETHER);
        let languages = groups.filter(|group| is_in_other_latin_language(&group[(group.len() - 1) / 2].text));
        Self {
            in_other_script: scripts.count() as u32,
            in_other_language: languages.flatten().count() as u32,
        }
    }
}

impl Library {
    /// `db` must not be in a write, whose revision may be rolled back.
    pub(crate) fn languages(&self, db: &Connection) -> Result<Languages> {
        const SUMS: &str =
            "SELECT total(passages), total(in_other_script), total(in_other_language) FROM searchable";
        let (revision, mut known) = (revision(db)?, self.0.languages.lock());
        if let Some((_, languages)) = known.filter(|(known, _)| *known == revision) {
            return Ok(languages);
        }
        let sums = db.first(SUMS, [], |row| <(f64, f64, f64)>::try_from(row))?.unwrap_or_default();
        let [all, script, language] = <[f64; 3]>::from(sums).map(|sum| sum as u64);
        let is_one_in = |count: u64, many: u64| count > 0 && count * many >= all;
        let other = is_one_in(script, SCRIPT_FROM_ONE_IN) || is_one_in(language, LANGUAGE_FROM_ONE_IN);
        Ok(known.insert((revision, Languages { english: all > script + language, other })).1)
    }

    /// The library's own model and, if it is often asked in a script which that cannot read, one that can.
    pub(crate) fn needed_models(&self, db: &Connection) -> Result<Vec<ModelId>> {
        let recent = "SELECT count(*) FROM foreign_questions WHERE at > ?";
        let is_habit = db.value(recent, [now() - HABIT_MILLISECONDS])? >= Some(HABIT_QUESTIONS);
        let held = self.languages(db)?;
        let both = [held, Languages { other: held.other || is_habit && held.english, ..held }];
        let mut models: Vec<_> =
            both.into_iter().flat_map(|each| self.0.meanings.embedder.chosen(each)).collect();
        models.dedup();
        Ok(models)
    }

    /// Counts a question that the library's own model could not read.
    pub(crate) async fn note_foreign_question(&self, text: &str) -> Result<()> {
        if !is_written_in_other_script(text) {
            return Ok(());
        }
        let note = |tx: &Tx| {
            tx.run("INSERT INTO foreign_questions VALUES (NULL, ?)", [now()])?;
            let older = "DELETE FROM foreign_questions WHERE id <= ?";
            tx.run(older, [tx.last_insert_rowid() - i64::from(HABIT_QUESTIONS)])?;
            tx.changed(Topic::Embedding, None);
            Ok(())
        };
        self.0.db.write(note).await?;
        self.0.meanings.changed.notify_one();
        Ok(())
    }
}
