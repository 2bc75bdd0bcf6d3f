//! Finding passages, by keyword and by meaning at once.

use std::collections::HashSet;
use std::time::Duration;

use baleen_store::keywords::Span;
use baleen_store::{Connection, Query, Result, report};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::Notify;
use ts_rs::TS;

use crate::best::Scored;
use crate::fusion::{self, Sides};
use crate::languages::is_in_other_script;
use crate::postings::{Ranker, Ranking};
use crate::question::{Meaning, Question};
use crate::vectors::{Nearest, Scanner};
use crate::visible::{Shelves, Visible};
use crate::{Document, Library, Shelf, documents, passages};

/// Only the nearest passages can reach the top on meaning alone.
const SCRIPTS_CHECKED: usize = 20;
const REST_AFTER: Duration = Duration::from_secs(10);

/// The documents that may be seen: a shelf, and some more by id.
#[derive(Clone, Debug)]
pub struct Scope {
    pub shelf: Shelf,
    pub attached: Vec<String>,
}

impl Scope {
    pub fn holds(&self, document: &Document) -> bool {
        self.attached.contains(&document.id)
            || !document.attachment && Shelf::of(document.project.clone()) == self.shelf
    }

    /// The attached ones first.
    pub fn documents(&self, db: &Connection) -> Result<Vec<Document>> {
        let attached = self.attached.iter().filter_map(|id| documents::find(db, id).transpose());
        let shelved = documents::on_shelf(db, &self.shelf)?
            .into_iter()
            .filter(|document| !self.attached.contains(&document.id));
        attached.chain(shelved.map(Ok)).collect()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, TS)]
pub struct Hit {
    pub document: String,
    /// The file's name.
    pub name: String,
    pub project: Option<String>,
    pub passage: u32,
    pub page: Option<u32>,
    pub text: String,
    pub score: f64,
    /// Where the query's words stand in `text`.
    pub matches: Vec<Span>,
    /// In meaning, from 0 if unrelated or not compared to 1.
    #[serde(skip)]
    pub closeness: f32,
}

/// What searches keep in memory between them.
#[derive(Default)]
pub struct Searcher {
    shelves: Shelves,
    ranker: Ranker,
    scanner: Scanner,
    used: Notify,
}

impl Searcher {
    /// The best passages within `scope`, or with none, of every document. Copies of a file count once.
    /// `db` must not be in a write.
    pub fn find(
        &self,
        db: &Connection,
        question: &Question,
        scope: Option<&Scope>,
        limit: usize,
    ) -> Result<Vec<Hit>> {
        self.used.notify_one();
        let visible = self.shelves.visible(db, scope)?;
        let depth = if question.meaning.is_some() { limit.max(fusion::DEPTH) } else { limit };
        let by_keyword =
            self.ranker.rank(db, &question.keywords, 0..=i64::MAX, |row| visible.holds(row), depth)?;
        let (ranked, by_meaning) = match &question.meaning {
            Some(meaning) => self.with_meaning(db, by_keyword, meaning, &visible, depth)?,
            None => (by_keyword.best, Vec::new()),
        };

        let mut hits = Vec::new();
        for Scored { row, score } in ranked.into_iter().take(limit) {
            let (content, number) = passages::locate(row);
            let Some(document) = owner(db, content, scope)? else { continue };
            hits.extend(passages::read(db, &document, number, 1)?.pop().map(|passage| Hit {
                document: document.id,
                name: document.name,
                project: document.project,
                passage: number,
                page: passage.page,
                matches: question.keywords.spans(&passage.text),
                text: passage.text,
                score: score.into(),
                closeness: by_meaning.iter().find(|near| near.row == row).map_or(0.0, |near| near.score),
            }));
        }
        Ok(hits)
    }

    /// The fused ranking, and the passages nearest in meaning with their closeness.
    fn with_meaning(
        &self,
        db: &Connection,
        by_keyword: Ranking,
        meaning: &Meaning,
        visible: &Visible,
        depth: usize,
    ) -> Result<(Vec<Scored>, Vec<Scored>)> {
        let Nearest { best: mut by_meaning, compared, missing } = self.scanner.nearest(
            db,
            (&meaning.model, &meaning.vector),
            |row| visible.holds(row),
            depth,
            by_keyword.best.iter().map(|hit| hit.row),
        )?;
        by_meaning.retain_mut(|near| {
            near.score = (near.score - meaning.baseline) / (1.0 - meaning.baseline);
            near.score > 0.0
        });
        let mut in_other_script = HashSet::new();
        for &Scored { row, .. } in by_meaning.iter().take(SCRIPTS_CHECKED) {
            let text: Option<String> = db.value("SELECT text FROM passages WHERE id = ?", [row])?;
            if text.is_some_and(|text| is_in_other_script(&text) != meaning.in_other_script) {
                in_other_script.insert(row);
            }
        }
        let fused = fusion::fuse(&Sides {
            by_keyword: &by_keyword.best,
            by_meaning: &by_meaning,
            meaning_weight: meaning.weight,
            embedded_share: compared as f32 / visible.passages.max(1) as f32,
            unembedded: missing.into_iter().collect(),
            in_other_script,
            keyword_strength: by_keyword
                .best
                .first()
                .map_or(0.0, |hit| (hit.score / by_keyword.full_score).min(1.0)),
        });
        Ok((fused, by_meaning))
    }
}

/// The copy that stands for a content: in a scope an attached one first, and otherwise a shelved one.
fn owner(db: &Connection, content: i64, scope: Option<&Scope>) -> Result<Option<Document>> {
    let condition = "d.content = ? AND ready AND shelf != ? ORDER BY d.id";
    let copies = documents::select(db, condition, (content, Shelf::Replaced.key()))?.into_iter();
    Ok(match scope {
        Some(scope) => copies.filter(|copy| scope.holds(copy)).min_by_key(|copy| !copy.attachment),
        None => copies.min_by_key(|copy| copy.attachment),
    })
}

impl Library {
    pub async fn search(&self, query: &str, scope: Option<Scope>, limit: usize) -> Result<Vec<Hit>> {
        let (question, library) = (self.question(query).await?, self.clone());
        self.0.db.read(move |db| library.0.searcher.find(db, &question, scope.as_ref(), limit)).await
    }

    /// Lets go of the indexes in memory each time that searches have ceased. Never ends.
    pub async fn rest_when_idle(&self) {
        let Searcher { ranker, scanner, used, .. } = &self.0.searcher;
        loop {
            used.notified().await;
            while tokio::time::timeout(REST_AFTER, used.notified()).await.is_ok() {}
            ranker.forget();
            scanner.forget();
            // The database trims the heap after its own next pause.
            report(self.0.db.read(|_| Ok(())).await);
        }
    }
}
