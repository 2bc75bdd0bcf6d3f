//! Removing documents, so that their words do not stay on disk.

use std::collections::HashSet;
use std::sync::Arc;

use baleen_store::{Query, Result, Snapshots, Topic, Tx, blocking};

use crate::documents::get;
use crate::{Library, Shelf, passages, postings};

impl Library {
    /// Removes a document and its stored file. Its text goes with the next [`Self::purge`].
    pub fn remove(&self, tx: &Tx, id: &str) -> Result<()> {
        let blob: Option<String> =
            tx.value("DELETE FROM documents WHERE id = ? RETURNING blob", [id])?.flatten();
        tx.changed(Topic::Documents, Some(id));
        self.release_copy(tx, blob)
    }

    /// Removes a stored file, unless a document has it.
    pub(crate) fn release_copy(&self, tx: &Tx, blob: Option<String>) -> Result<()> {
        if let Some(blob) = blob
            && tx.value::<bool>("SELECT 1 FROM documents WHERE blob = ?", [&blob])?.is_none()
        {
            let blobs = self.0.blobs.clone();
            // A file that cannot be removed now is caught by the sweep.
            tx.after_commit(move || drop(blobs.remove(&blob)));
        }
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
        let unused: Arc<[i64]> = self.0.db.write(move |tx| library.retire_unused(tx)).await?.into();
        // The index goes first, so that whatever a crash interrupts is still listed as unused.
        while !unused.is_empty() {
            let contents = unused.clone();
            if !self.0.db.write(move |tx| postings::erase_some(tx, &contents)).await? {
                break;
            }
        }
        let mut left = unused.to_vec();
        while !left.is_empty() {
            left = self.0.db.write(move |tx| erase_batch(tx, left)).await?;
        }
        // The library's languages may have changed, or an import have ended.
        self.0.meanings.changed.notify_one();
        Ok(())
    }

    /// The contents to erase, in order. No import of the same bytes can take them up after this.
    fn retire_unused(&self, tx: &Tx) -> Result<Vec<i64>> {
        const UNCITED: &str =
            "SELECT id FROM documents WHERE shelf = ? AND id NOT IN (SELECT document FROM file_numbers)";
        const UNUSED: &str = "
            SELECT id FROM contents WHERE NOT EXISTS (SELECT 1 FROM documents WHERE content = contents.id)
            AND NOT EXISTS (SELECT 1 FROM documents WHERE next_content = contents.id)";
        for id in tx.column::<String>(UNCITED, [Shelf::Replaced.key()])? {
            self.remove(tx, &id)?;
        }
        let mut unused: Vec<i64> = tx.column(UNUSED, [])?;
        unused.sort_unstable();
        for content in &unused {
            tx.run("UPDATE contents SET ready = 0 WHERE id = ?", [content])?;
            tx.run("DELETE FROM searchable WHERE content = ?", [content])?;
        }
        if !unused.is_empty() {
            tx.changed(Topic::Embedding, None);
        }
        Ok(unused)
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
fn erase_batch(tx: &Tx, mut unused: Vec<i64>) -> Result<Vec<i64>> {
    let mut allowance = passages::BATCH;
    while let Some(&content) = unused.last() {
        allowance -= passages::erase_some(tx, content, allowance)?;
        if allowance == 0 {
            break;
        }
        tx.run("DELETE FROM contents WHERE id = ?", [content])?;
        unused.pop();
    }
    Ok(unused)
}
