//! Documents' records.

use baleen_extract::Layout;
use baleen_store::{Connection, Fault, Json, Page, Paging, Query, Result, Row};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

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
    /// Why it failed or, if it is ready, why it could not be read again and keeps its earlier text.
    pub fault: Option<Fault>,
    pub pages: Option<u32>,
    pub passages: u32,
    /// Pages that show something but gave no text.
    pub unread_pages: Vec<u32>,
    pub layout: Layout,
    pub created_at: i64,
    #[serde(skip)]
    pub text_bytes: u32,
    /// Set once the document is ready.
    #[serde(skip)]
    pub(crate) content: Option<i64>,
}

const SELECT: &str = "
    SELECT d.id, name, shelf, bytes, fault, pages, coalesce(passages, 0), coalesce(unread_pages, '[]'),
           created_at, coalesce(text_bytes, 0), c.id, run, coalesce(json_remove(layout, '$.outline'), '{}')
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
            (_, Some(_)) => DocumentState::Ready,
            (Some(_), None) => DocumentState::Failed,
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
        layout: row.get::<_, Json<_>>(12)?.0,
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

/// An outline can be long, so no other query loads it.
pub fn with_outline(db: &Connection, id: &str) -> Result<Document> {
    let document = get(db, id)?;
    let layout = db.value("SELECT layout FROM contents WHERE id = ?", [document.content])?;
    Ok(Document { layout: layout.map(|Json(layout)| layout).unwrap_or_default(), ..document })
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
