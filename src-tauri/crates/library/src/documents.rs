//! Documents' records, and their removal.

use std::collections::HashSet;

use baleen_store::{
    Connection, Fault, Json, Page, Paging, Query, Result, Row, Snapshots, Topic, Tx, blocking,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Library, passages};

/// Where a document is kept.
#[derive(Clone, Debug, PartialEq)]
pub enum Shelf {
    Library,
    /// Attachments, each seen only by its own conversation.
    Chat,
    /// Earlier versions of files, kept while a conversation that was shown them remains.
    Replaced,
    Project(String),
}

impl Shelf {
    pub fn of(project: Option<String>) -> Self {
        project.map_or(Self::Library, Self::Project)
    }

    pub(crate) fn key(&self) -> &str {
        match self {
            Self::Library => "library",
            Self::Chat => "chat",
            Self::Replaced => "replaced",
            Self::Project(id) => id,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum DocumentState {
    Reading,
    Ready,
    Failed,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, TS)]
pub struct Document {
    pub id: String,
    pub name: String,
    pub project: Option<String>,
    /// Kept for a chat, and not part of the library.
    pub attachment: bool,
    pub bytes: i64,
    pub state: DocumentState,
    /// The run that is reading it.
    pub run: Option<String>,
    pub fault: Option<Fault>,
    pub pages: Option<u32>,
    pub passages: u32,
    /// Pages that show something but gave no text.
    pub unread_pages: Vec<u32>,
    pub created_at: i64,
    #[serde(skip)]
    pub text_bytes: u32,
    /// Set once the document is ready.
    #[serde(skip)]
    pub(crate) content: Option<i64>,
}

const SELECT: &str = "
    SELECT d.id, name, shelf, bytes, fault, pages, coalesce(passages, 0), coalesce(unread_pages, '[]'),
           created_at, coalesce(text_bytes, 0), c.id, run
    FROM documents d LEFT JOIN contents c ON c.id = d.content AND ready";

fn document(row: &Row) -> rusqlite::Result<Document> {
    let shelf: String = row.get(2)?;
    let attachment = shelf == Shelf::Chat.key() || shelf == Shelf::Replaced.key();
    let fault: Option<Fault> = row.get::<_, Json<_>>(4)?.0;
    let content: Option<i64> = row.get(10)?;
    Ok(Document {
        id: row.get(0)?,
        name: row.get(1)?,
        attachment,
        project: Some(shelf).filter(|shelf| !attachment && shelf != Shelf::Library.key()),
        bytes: row.get(3)?,
        state: match (&fault, content) {
            (Some(_), _) => DocumentState::Failed,
            (None, Some(_)) => DocumentState::Ready,
            (None, None) => DocumentState::Reading,
        },
        fault,
        pages: row.get(5)?,
        passages: row.get(6)?,
        unread_pages: row.get::<_, Json<_>>(7)?.0,
        created_at: row.get(8)?,
        text_bytes: row.get(9)?,
        content,
        run: row.get(11)?,
    })
}

pub(crate) fn select(
    db: &Connection,
    condition: &str,
    params: impl rusqlite::Params,
) -> Result<Vec<Document>> {
    db.all(&format!("{SELECT} WHERE {condition}"), params, document)
}

pub fn find(db: &Connection, id: &str) -> Result<Option<Document>> {
    Ok(select(db, "d.id = ?", [id])?.pop())
}

pub fn get(db: &Connection, id: &str) -> Result<Document> {
    find(db, id)?.ok_or_else(|| Fault::not_found("document", id))
}

pub fn list(db: &Connection, shelf: &Shelf, paging: &Paging) -> Result<Page<Document>> {
    let condition = "shelf = ? AND d.id < ? ORDER BY d.id DESC LIMIT ?";
    Ok(paging.page(select(db, condition, (shelf.key(), paging.before(), paging.rows()))?, |document| {
        document.id.clone()
    }))
}

/// Oldest first.
pub fn on_shelf(db: &Connection, shelf: &Shelf) -> Result<Vec<Document>> {
    select(db, "shelf = ? ORDER BY d.id", [shelf.key()])
}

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
        const UNUSED: &str =
            "SELECT id FROM contents WHERE NOT EXISTS (SELECT 1 FROM documents WHERE content = contents.id)";
        const UNCITED: &str =
            "SELECT id FROM documents WHERE shelf = ? AND id NOT IN (SELECT document FROM file_numbers)";
        let library = self.clone();
        let find_unused = move |tx: &Tx| {
            tx.column::<String>(UNCITED, [Shelf::Replaced.key()])?
                .iter()
                .try_for_each(|id| library.remove(tx, id))?;
            tx.column::<i64>(UNUSED, [])
        };
        let mut unused = self.0.db.write(find_unused).await?;
        while !unused.is_empty() {
            let erase_batch = move |tx: &Tx| {
                let mut allowance = passages::BATCH;
                while let (Some(&content), 1..) = (unused.last(), allowance) {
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
            };
            unused = self.0.db.write(erase_batch).await?;
        }
        Ok(())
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
