//! Documents from one path are versions of one file. One that is retired leaves its shelf, and is kept
//! only while a conversation that cited it remains.

use baleen_store::{Query, Result, Topic, Tx};

use crate::Shelf;

/// Retires the versions before a document: those that have no text, or all.
pub(crate) fn retire_earlier(tx: &Tx, document: &str, with_text_too: bool) -> Result<()> {
    // Left to itself, SQLite goes through all the older documents of the shelf.
    const EARLIER: &str = "
        SELECT old.id FROM documents new JOIN documents old INDEXED BY documents_by_source
        USING (shelf, name, source)
        WHERE new.id = ? AND old.id < new.id AND shelf != ? AND (? OR old.content IS NULL)";
    retire(tx, tx.column(EARLIER, (document, Shelf::Chat.key(), with_text_too))?)
}

/// Retires the versions from a path that came after the one given, or all.
pub(crate) fn retire_later(
    tx: &Tx,
    shelf: &Shelf,
    name: &str,
    source: &str,
    after: Option<&str>,
) -> Result<()> {
    const LATER: &str = "
        SELECT id FROM documents INDEXED BY documents_by_source
        WHERE shelf = ? AND name = ? AND source = ? AND id > coalesce(?, '')";
    retire(tx, tx.column(LATER, (shelf.key(), name, source, after))?)
}

fn retire(tx: &Tx, documents: Vec<String>) -> Result<()> {
    for id in documents {
        tx.run("UPDATE documents SET shelf = ? WHERE id = ?", (Shelf::Replaced.key(), &id))?;
        tx.changed(Topic::Documents, Some(&id));
    }
    Ok(())
}
