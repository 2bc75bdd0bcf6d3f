use baleen_store::{Connection, Fault, Page, Paging, Query, Result, Row, Topic, Tx, new_id, now};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Message, checked_name, messages};

const TITLE_CHARS: usize = 60;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, TS)]
pub struct Conversation {
    pub id: String,
    pub title: String,
    pub project: Option<String>,
    pub model: String,
    pub created_at: i64,
    pub updated_at: i64,
}

/// A conversation and the messages of its current branch, oldest first.
#[derive(Debug, Serialize, Deserialize, JsonSchema, TS)]
pub struct Thread {
    pub conversation: Conversation,
    pub messages: Vec<Message>,
}

const SELECT: &str = "SELECT id, title, project, model, created_at, updated_at FROM conversations";

fn conversation(row: &Row) -> rusqlite::Result<Conversation> {
    Ok(Conversation {
        id: row.get(0)?,
        title: row.get(1)?,
        project: row.get(2)?,
        model: row.get(3)?,
        created_at: row.get(4)?,
        updated_at: row.get(5)?,
    })
}

pub fn get(db: &Connection, id: &str) -> Result<Conversation> {
    db.first(&format!("{SELECT} WHERE id = ?"), [id], conversation)?
        .ok_or_else(|| Fault::not_found("conversation", id))
}

pub fn thread(db: &Connection, id: &str) -> Result<Thread> {
    Ok(Thread { conversation: get(db, id)?, messages: messages::branch(db, id)? })
}

/// The most recently used first.
pub fn list(db: &Connection, project: Option<&str>, paging: &Paging) -> Result<Page<Conversation>> {
    let position = paging.before().split_once(' ').and_then(|(time, id)| Some((time.parse().ok()?, id)));
    let (time, id) = position.unwrap_or((i64::MAX, ""));
    let sql = format!(
        "{SELECT} WHERE (updated_at, id) < (?1, ?2) AND (?3 IS NULL OR project = ?3)
         ORDER BY updated_at DESC, id DESC LIMIT ?4"
    );
    let items = db.all(&sql, (time, id, project, paging.rows()), conversation)?;
    Ok(paging.page(items, |last| format!("{} {}", last.updated_at, last.id)))
}

/// Starts a conversation, titled with the first words of `opening`.
pub fn create(tx: &Tx, opening: &str, project: Option<&str>, model: &str) -> Result<Conversation> {
    let words = opening.split_whitespace().take(TITLE_CHARS).collect::<Vec<_>>().join(" ");
    let title = match words.char_indices().nth(TITLE_CHARS) {
        Some((end, _)) => format!("{}…", words[..end].trim_end()),
        None => words,
    };
    let id = new_id();
    tx.run(
        "INSERT INTO conversations VALUES (?1, ?2, ?3, ?4, NULL, ?5, ?5)",
        (&id, title, project, model, now()),
    )?;
    get(tx, &id)
}

pub fn rename(tx: &Tx, id: &str, title: &str) -> Result<Conversation> {
    tx.run("UPDATE conversations SET title = ? WHERE id = ?", (checked_name(title)?, id))?;
    tx.changed(Topic::Conversations, Some(id));
    get(tx, id)
}

/// Every document attached to any of the conversation's messages, oldest first.
pub fn attachments(db: &Connection, id: &str) -> Result<Vec<String>> {
    db.column("SELECT document FROM attachments WHERE conversation = ? ORDER BY document", [id])
}
