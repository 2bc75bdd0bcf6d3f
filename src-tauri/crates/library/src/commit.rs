//! Writing what was read: many files in one transaction, or a long one in several.

use baleen_extract::Extracted;
use baleen_store::{Connection, Fault, Json, Query, Result, Topic, Tx, blocking};
use rusqlite::ToSql;

use crate::languages::Foreign;
use crate::postings::{self, Draft};
use crate::{Library, Passage, passages, versions};

/// Past this many documents, one notice says that any may have changed.
const ANNOUNCED_BY_ID: usize = 16;

#[derive(Clone)]
pub(crate) struct Job {
    run: String,
    pub document: String,
    pub name: String,
    pub bytes: u64,
    pub source: Option<String>,
    pub blob: Option<String>,
    /// The pages that an earlier reading could not read, if there was one.
    pub unread_before: Option<Vec<u32>>,
}

impl Job {
    pub fn all_of(db: &Connection, run: &str) -> Result<Vec<Self>> {
        db.all(
            "SELECT run, d.id, name, bytes, source, d.blob, unread_pages
             FROM documents d LEFT JOIN contents c ON c.id = content WHERE run = ? ORDER BY d.id",
            [run],
            |row| {
                Ok(Self {
                    run: row.get(0)?,
                    document: row.get(1)?,
                    name: row.get(2)?,
                    bytes: row.get::<_, i64>(3)? as u64,
                    source: row.get(4)?,
                    blob: row.get(5)?,
                    unread_before: row.get::<_, Json<_>>(6)?.0,
                })
            },
        )
    }

    /// The content that the same bytes were read as.
    fn known_content(&self, db: &Connection) -> Result<Option<i64>> {
        db.value("SELECT id FROM contents WHERE blob = ? AND ready", [&self.blob])
    }

    /// Sets one column of the document. False if it was deleted meanwhile, or has passed to another run.
    fn set(&self, tx: &Tx, column: &str, value: impl ToSql) -> Result<bool> {
        let sql = format!("UPDATE documents SET {column} = ? WHERE id = ? AND run = ?");
        Ok(tx.run(&sql, (value, &self.document, &self.run))? > 0)
    }

    /// Makes the document ready, in place of earlier versions of the same file.
    fn finish(&self, tx: &Tx, content: i64) -> Result<()> {
        let ready =
            "UPDATE documents SET content = ?, next_content = NULL, run = NULL WHERE id = ? AND run = ?";
        if tx.run(ready, (content, &self.document, &self.run))? == 0 {
            return Ok(());
        }
        versions::retire_earlier(tx, &self.document, true)
    }

    /// Whatever text the document or an earlier version has is kept.
    fn fail(&self, tx: &Tx, fault: Fault) -> Result<()> {
        let failed =
            "UPDATE documents SET fault = ?, next_content = NULL, run = NULL WHERE id = ? AND run = ?";
        if tx.run(failed, (Json(fault), &self.document, &self.run))? == 0 {
            return Ok(());
        }
        versions::retire_earlier(tx, &self.document, false)
    }
}

pub(crate) enum Outcome {
    Failed(Fault),
    Read(Text),
}

impl Outcome {
    pub fn passages(&self) -> usize {
        if let Self::Read(text) = self { text.passages.len() } else { 0 }
    }
}

pub(crate) struct Text {
    /// Without its sections.
    facts: Box<Extracted>,
    passages: Vec<Passage>,
    foreign: Foreign,
}

impl Text {
    pub fn of(mut extracted: Extracted) -> Self {
        let mut all = Vec::<Passage>::new();
        for section in std::mem::take(&mut extracted.sections) {
            if let Some(end_of_page) = all.last_mut() {
                end_of_page.text.push_str("\n\n");
            }
            for text in passages::split(&section.text) {
                all.push(Passage { number: all.len() as u32 + 1, page: section.page, text: text.into() });
            }
        }
        Self { facts: Box::new(extracted), foreign: Foreign::among(&all), passages: all }
    }

    /// Records the content, which is not ready yet, and returns its id.
    fn begin(&self, tx: &Tx, job: &Job) -> Result<i64> {
        let bytes: usize = self.passages.iter().map(|passage| passage.text.len()).sum();
        let Extracted { pages, unread_pages, layout, recognised, .. } = &*self.facts;
        tx.run(
            "INSERT INTO contents VALUES (NULL, ?, 0, ?, ?, ?, ?, ?)",
            (&job.blob, pages, Json(unread_pages), self.passages.len() as u32, bytes as u32, Json(layout)),
        )?;
        let content = tx.last_insert_rowid();
        crate::reader::keep_words(tx, content, recognised)?;
        Ok(content)
    }

    /// A content that its document does not take up is left for the purge.
    fn end(&self, tx: &Tx, job: &Job, content: i64) -> Result<()> {
        if let Some(twin) = job.known_content(tx)? {
            return job.finish(tx, twin);
        }
        tx.run("UPDATE contents SET ready = 1 WHERE id = ?", [content])?;
        let Foreign { in_other_script, in_other_language } = self.foreign;
        tx.run(
            "INSERT INTO searchable VALUES (?, ?, ?, ?)",
            (content, self.passages.len() as u32, in_other_script, in_other_language),
        )?;
        job.finish(tx, content)
    }
}

fn draft_of<'a>(passages: impl IntoIterator<Item = &'a Passage>) -> Draft {
    postings::build(passages.into_iter().map(|passage| &*passage.text))
}

fn announce<'a>(tx: &Tx, jobs: impl ExactSizeIterator<Item = &'a Job>) {
    if jobs.len() > ANNOUNCED_BY_ID {
        tx.changed(Topic::Documents, None);
    } else {
        jobs.for_each(|job| tx.changed(Topic::Documents, Some(&job.document)));
    }
}

/// Files that were just stored, by what is left to do with each.
#[derive(Default)]
pub(crate) struct Sorted {
    pub to_read: Vec<(Job, Option<Fault>)>,
    /// Their copies went with a deleted document of the same bytes before they could be claimed.
    pub to_store_again: Vec<Job>,
}

impl Library {
    /// Gives each document its stored copy, and finishes those whose bytes are in the library already.
    pub(crate) fn claim_copies(&self, tx: &Tx, files: Vec<(Job, Option<Fault>)>) -> Result<Sorted> {
        let (mut finished, mut unclaimed, mut sorted) = (Vec::new(), Vec::new(), Sorted::default());
        for (job, fault) in files {
            // Copies are removed only between writes, so one that is there now stays while it is claimed.
            let is_lost = |blob: &String| job.source.is_some() && self.0.blobs.path(blob).is_err();
            if job.unread_before.is_none() && job.blob.as_ref().is_some_and(is_lost) {
                sorted.to_store_again.push(Job { blob: None, ..job });
            } else if !job.set(tx, "blob", &job.blob)? {
                unclaimed.push(job.blob);
            } else if let Some(content) = job.known_content(tx)? {
                finished.push_mut(job).finish(tx, content)?;
            } else {
                sorted.to_read.push((job, fault));
            }
        }
        unclaimed.into_iter().try_for_each(|blob| self.release_copy(tx, blob))?;
        announce(tx, finished.iter());
        Ok(sorted)
    }

    pub(crate) async fn commit(&self, files: Vec<(Job, Outcome)>) -> Result<()> {
        let (long, short): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|(_, outcome)| outcome.passages() > passages::BATCH);
        if !short.is_empty() {
            self.commit_together(short).await?;
        }
        for (job, outcome) in long {
            if let Outcome::Read(text) = outcome {
                self.commit_in_parts(job, text).await?;
            }
        }
        Ok(())
    }

    async fn commit_together(&self, files: Vec<(Job, Outcome)>) -> Result<()> {
        let drafting = blocking(move || {
            let texts = files.iter().filter_map(|(_, outcome)| match outcome {
                Outcome::Read(text) => Some(&text.passages),
                _ => None,
            });
            Ok((draft_of(texts.flatten()), files))
        });
        let (draft, files) = drafting.await?;
        let write = move |tx: &Tx| {
            announce(tx, files.iter().map(|(job, _)| job));
            let mut rows = Vec::new();
            for (job, outcome) in files {
                match outcome {
                    Outcome::Failed(fault) => job.fail(tx, fault)?,
                    Outcome::Read(text) => {
                        let content = text.begin(tx, &job)?;
                        rows.extend(passages::insert(tx, content, &text.passages)?);
                        text.end(tx, &job, content)?;
                    }
                }
            }
            draft.insert(tx, &rows)
        };
        self.0.db.write(write).await?;
        self.merge_segments().await
    }

    async fn commit_in_parts(&self, job: Job, text: Text) -> Result<()> {
        let (file, mut begun) = (std::sync::Arc::new((job, text)), None);
        let count = file.1.passages.len();
        for start in (0..count).step_by(passages::BATCH) {
            let part = start..count.min(start + passages::BATCH);
            let (drafted, range) = (file.clone(), part.clone());
            let draft = blocking(move || Ok(draft_of(&drafted.1.passages[range]))).await?;
            let file = file.clone();
            let write = move |tx: &Tx| {
                let (job, text) = &*file;
                let content = begun.map_or_else(|| text.begin(tx, job), Ok)?;
                if !job.set(tx, "next_content", content)? {
                    return Ok(None);
                }
                draft.insert(tx, &passages::insert(tx, content, &text.passages[part.clone()])?)?;
                if part.end == count {
                    text.end(tx, job, content)?;
                    tx.changed(Topic::Documents, Some(&job.document));
                }
                Ok(Some(content))
            };
            begun = self.0.db.write(write).await?;
            if begun.is_none() {
                break;
            }
            self.merge_segments().await?;
        }
        Ok(())
    }

    async fn merge_segments(&self) -> Result<()> {
        while self.0.db.write(|tx| postings::merge_some(tx)).await? {}
        Ok(())
    }
}
