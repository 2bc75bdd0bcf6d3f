use std::collections::HashMap;
use std::collections::hash_map::Entry;

use baleen_store::keywords::{Keywords, Span};
use baleen_store::{Connection, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Document, Shelf, documents, passages};

pub(crate) const INDEX: &str = "passage_index";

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
}

/// The best passages within `scope`, or with none, of every document. Copies of a file count once.
pub fn search(db: &Connection, keywords: &Keywords, scope: Option<&Scope>, limit: usize) -> Result<Vec<Hit>> {
    let mut owners = HashMap::<i64, Option<Document>>::new();
    let mut hits = Vec::new();
    for (row, score) in keywords.rank(db, INDEX, 0..=i64::MAX)? {
        if hits.len() == limit {
            break;
        }
        let (content, number) = passages::locate(row);
        let owner = match owners.entry(content) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => {
                let copies = documents::select(
                    db,
                    "d.content = ? AND ready AND shelf != ? ORDER BY d.id",
                    (content, Shelf::Replaced.key()),
                )?
                .into_iter();
                unknown.insert(match scope {
                    Some(scope) => {
                        copies.filter(|copy| scope.holds(copy)).min_by_key(|copy| !copy.attachment)
                    }
                    None => copies.min_by_key(|copy| copy.attachment),
                })
            }
        };
        let Some(document) = owner else { continue };
        hits.extend(passages::read(db, document, number, 1)?.pop().map(|passage| Hit {
            document: document.id.clone(),
            name: document.name.clone(),
            project: document.project.clone(),
            passage: number,
            page: passage.page,
            matches: keywords.spans(&passage.text),
            text: passage.text,
            score,
        }));
    }
    Ok(hits)
}
