//! Which contents a search may see. Kept in memory until a document changes.

use std::collections::HashMap;

use baleen_store::{Connection, Query, Result};
use parking_lot::Mutex;

use crate::passages::locate;
use crate::{Scope, Shelf};

#[derive(Clone, Default)]
pub(crate) struct Visible {
    /// A bit for each content's id.
    contents: Vec<u64>,
    pub passages: u32,
}

impl Visible {
    pub fn holds(&self, row: i64) -> bool {
        let content = locate(row).0 as usize;
        self.contents.get(content / 64).is_some_and(|bits| bits >> (content % 64) & 1 == 1)
    }

    fn include(&mut self, db: &Connection, condition: &str, value: &str) -> Result<()> {
        let sql = format!(
            "SELECT content, passages FROM documents d JOIN searchable USING (content)
             WHERE shelf != ? AND {condition}"
        );
        for (content, passages) in
            db.all(&sql, (Shelf::Replaced.key(), value), |row| <(u32, u32)>::try_from(row))?
        {
            let (word, bit) = (content as usize / 64, 1 << (content % 64));
            self.contents.resize(self.contents.len().max(word + 1), 0);
            if self.contents[word] & bit == 0 {
                self.contents[word] |= bit;
                self.passages += passages;
            }
        }
        Ok(())
    }
}

/// Counts up whenever a document changes.
pub(crate) fn revision(db: &Connection) -> Result<i64> {
    Ok(db.value("SELECT number FROM library_revision", [])?.unwrap_or_default())
}

/// By shelf, as of one revision.
#[derive(Default)]
pub(crate) struct Shelves(Mutex<(i64, HashMap<Option<String>, Visible>)>);

impl Shelves {
    /// With no scope, every document. `db` must not be in a write, whose revision may be rolled back.
    pub fn visible(&self, db: &Connection, scope: Option<&Scope>) -> Result<Visible> {
        let (revision, shelf) = (revision(db)?, scope.map(|scope| scope.shelf.key().to_owned()));
        let mut known = self.0.lock();
        if known.0 != revision {
            *known = (revision, HashMap::new());
        }
        let mut visible = known.1.get(&shelf).cloned().map_or_else(|| on_shelf(db, shelf.as_deref()), Ok)?;
        known.1.entry(shelf).or_insert_with(|| visible.clone());
        drop(known);
        for id in scope.into_iter().flat_map(|scope| &scope.attached) {
            visible.include(db, "d.id = ?", id)?;
        }
        Ok(visible)
    }
}

fn on_shelf(db: &Connection, shelf: Option<&str>) -> Result<Visible> {
    let mut visible = Visible::default();
    visible.include(
        db,
        if shelf.is_some() { "shelf = ?" } else { "shelf != ?" },
        shelf.unwrap_or_default(),
    )?;
    Ok(visible)
}
