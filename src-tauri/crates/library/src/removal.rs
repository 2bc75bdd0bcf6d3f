//! Removing documents, so that their words do not stay on disk.

use std::collections::HashSet;

use baleen_store::{Query, Result, Snapshots, Topic, Tx, blocking};

use crate::documents::get;
use crate::{Library, Shelf, passages};

/// Erasing one passage from the index in place costs about as much as rewriting this many.
const REWRITE_IS_CHEAPER_BY: i64 = 50;
const PAGES_REWRITTEN_AT_ONCE: i32 = 500;

impl Library {
    /// Removes a document and its stored file. Its text goes with the next [`Self::purge`].
    pub fn remove(&self, tx: &Tx, id: &str) -> Result<()> {
        let blob: Option<String> =
            tx.value("DELETE FROM documents WHERE id = ? RETURNING blob", [id])?.flatten();
        if let Some(blob) = blob
            && tx.value::<bool>("SELECT 1 FROM documents WHERE blob = ?", [&blob])?.is_none()
        {
            let blobs = self.0.blobs.clone();
            // A file that cannot be removed now is caught by the sweep.
            tx.after_commit(move || drop(blobs.remove(&blob)));
        }
        tx.changed(Topic::Documents, Some(id));
        Ok(())
    }

    pub async fn delete(&self, id: String) -> Result<()> {
        let library = self.clone();
        self.0.db.write(move |tx| library.remove(tx, &get(tx, &id)?.id)).await?;
        self.purge().await
    }

    /// Erases text that no document refers to, in batches that never hold up other writers for long.
    pub async fn purge(&self) -> Result<()> {
        let library = self.clone();
        let (mut unused, passages, all_passages) = self.0.db.write(move |tx| library.find_unused(tx)).await?;
        // Either way the words leave the file: one by one where they stand, or by writing the index anew.
        let in_place = passages * REWRITE_IS_CHEAPER_BY < all_passages;
        while !unused.is_empty() {
            unused = self.0.db.write(move |tx| erase_batch(tx, unused, in_place)).await?;
        }
        if passages > 0 && !in_place {
            // A negative count starts the merge, and a positive one goes on with it.
            let mut pages = -PAGES_REWRITTEN_AT_ONCE;
            while self.0.db.write(move |tx| rewrite_some(tx, pages)).await? {
                pages = PAGES_REWRITTEN_AT_ONCE;
            }
        }
        Ok(())
    }

    /// The contents to erase, their number of passages, and that of the whole library.
    fn find_unused(&self, tx: &Tx) -> Result<(Vec<i64>, i64, i64)> {
        const UNCITED: &str =
            "SELECT id FROM documents WHERE shelf = ? AND id NOT IN (SELECT document FROM file_numbers)";
        const UNUSED: &str = "SELECT id, passages FROM contents WHERE NOT EXISTS (SELECT 1 FROM documents WHERE content = contents.id)";
        for id in tx.column::<String>(UNCITED, [Shelf::Replaced.key()])? {
            self.remove(tx, &id)?;
        }
        let (unused, sizes): (Vec<i64>, Vec<i64>) =
            tx.all(UNUSED, [], |row| <(i64, i64)>::try_from(row))?.into_iter().unzip();
        Ok((
            unused,
            sizes.iter().sum(),
            tx.value("SELECT coalesce(sum(passages), 0) FROM contents", [])?.unwrap_or(0),
        ))
    }

    /// Clears away what a crash or an abandoned upload left behind.
    pub async fn sweep(&self) -> Result<()> {
        self.purge().await?;
        if Snapshots::of(&self.0.folder).has_replaced() {
            return Ok(());
        }
        let used =
            self.0.db.read(|db| db.column("SELECT blob FROM documents WHERE blob IS NOT NULL", [])).await?;
        let blobs = self.0.blobs.clone();
        blocking(move || blobs.sweep(&HashSet::from_iter(used))).await
    }
}

/// Returns the contents that are left to erase.
fn erase_batch(tx: &Tx, mut unused: Vec<i64>, in_place: bool) -> Result<Vec<i64>> {
    tx.run("INSERT INTO passage_index (passage_index, rank) VALUES ('secure-delete', ?)", [in_place])?;
    let mut allowance = if in_place { passages::BATCH / 10 } else { passages::BATCH };
    while let Some(&content) = unused.last() {
        // An import of the same bytes may have taken it up since.
        if tx.value::<bool>("SELECT 1 FROM documents WHERE content = ?", [content])?.is_none() {
            tx.run("UPDATE contents SET ready = 0 WHERE id = ?", [content])?;
            allowance -= passages::erase_some(tx, content, allowance)?;
            if allowance == 0 {
                break;
            }
            tx.run("DELETE FROM contents WHERE id = ?", [content])?;
        }
        unused.pop();
    }
    Ok(unused)
}

/// Merges part of the index into one segment, which drops what was deleted. False when none is left.
fn rewrite_some(tx: &Tx, pages: i32) -> Result<bool> {
    let before = tx.total_changes();
    tx.run("INSERT INTO passage_index (passage_index, rank) VALUES ('merge', ?)", [pages])?;
    Ok(tx.total_changes() - before > 1)
}
