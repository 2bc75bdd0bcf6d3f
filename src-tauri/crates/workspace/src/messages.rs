//! Messages form a tree. A finished one never changes: another try is a sibling.

use baleen_library::Citation;
use baleen_models::{Reason, Usage};
use baleen_store::{Connection, Fault, Json, Name, Query, Result, Row, Topic, Tx, now};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::history;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    User,
    Assistant,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum MessageState {
    /// Its text so far is in its run's events.
    Streaming,
    Done,
    Stopped,
    Failed,
}

/// Why an answer ended before the model had finished it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Cutoff {
    Length,
    ContentFilter,
    StepBudget,
}

/// What a question asks to be done with all of its attachment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Whole {
    Translate,
    Summarise,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, TS)]
pub struct Attachment {
    pub document: String,
    pub name: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, TS)]
pub struct ToolUse {
    pub name: String,
    pub arguments: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, TS)]
pub struct Message {
    pub id: String,
    pub parent: Option<String>,
    pub role: Role,
    pub state: MessageState,
    pub created_at: i64,
    pub text: String,
    #[serde(flatten)]
    pub details: Details,
}

/// Stored as one JSON value; a field that an older message lacks takes its default.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default)]
pub struct Details {
    pub reasoning: String,
    pub attachments: Vec<Attachment>,
    pub whole: Option<Whole>,
    pub citations: Vec<Citation>,
    pub tools: Vec<ToolUse>,
    /// The model that was asked, and in the end the one that answered.
    pub model: Option<String>,
    pub reason: Option<Reason>,
    /// It came from the answer cache.
    pub cached: bool,
    pub run: Option<String>,
    pub fault: Option<Fault>,
    pub cutoff: Option<Cutoff>,
    pub usage: Option<Usage>,
}

const COLUMNS: &str = "id, parent, role, state, created_at, text, details";

fn message(row: &Row) -> rusqlite::Result<Message> {
    Ok(Message {
        id: row.get(0)?,
        parent: row.get(1)?,
        role: row.get::<_, Name<_>>(2)?.0,
        state: row.get::<_, Name<_>>(3)?.0,
        created_at: row.get(4)?,
        text: row.get(5)?,
        details: row.get::<_, Json<_>>(6)?.0,
    })
}

/// The conversation's current branch, oldest first.
pub fn branch(db: &Connection, conversation: &str) -> Result<Vec<Message>> {
    let sql = format!(
        "WITH RECURSIVE branch (id) AS (
             SELECT leaf FROM conversations WHERE id = ?
             UNION ALL SELECT parent FROM messages JOIN branch USING (id)
         ) SELECT {COLUMNS} FROM branch JOIN messages USING (id) ORDER BY key"
    );
    db.all(&sql, [conversation], message)
}

/// The last message of the current branch.
pub fn leaf(db: &Connection, conversation: &str) -> Result<Option<Message>> {
    let sql =
        format!("SELECT {COLUMNS} FROM messages WHERE id = (SELECT leaf FROM conversations WHERE id = ?)");
    db.first(&sql, [conversation], message)
}

/// Adds a message and makes it the end of the current branch.
pub fn append(tx: &Tx, conversation: &str, message: &Message) -> Result<()> {
    let Message { id, parent, role, state, created_at, text, details } = message;
    tx.run(
        "INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
        (id, conversation, parent, Name(role), Name(state), created_at, text, Json(details)),
    )?;
    history::index(tx, tx.last_insert_rowid(), text)?;
    for attachment in &details.attachments {
        tx.run("INSERT OR IGNORE INTO attachments VALUES (?, ?)", (conversation, &attachment.document))?;
    }
    tx.run(
        "UPDATE conversations SET leaf = ?, model = coalesce(?, model), updated_at = ? WHERE id = ?",
        (id, &details.model, now(), conversation),
    )?;
    tx.changed(Topic::Conversations, Some(conversation));
    Ok(())
}

/// Ends a streaming message. `prompt` is what later turns need in order to repeat this one to a model.
pub fn finish(
    tx: &Tx,
    id: &str,
    state: MessageState,
    text: &str,
    details: &Details,
    prompt: &impl Serialize,
) -> Result<()> {
    let finished = tx.first(
        "UPDATE messages SET state = ?, text = ?, details = ?, prompt = ? WHERE id = ? AND state = ?
         RETURNING key, conversation",
        (Name(state), text, Json(details), Json(prompt), id, Name(MessageState::Streaming)),
        |row| Ok((row.get(0)?, row.get::<_, String>(1)?)),
    )?;
    if let Some((key, conversation)) = finished {
        history::index(tx, key, text)?;
        tx.changed(Topic::Conversations, Some(&conversation));
    }
    Ok(())
}

pub fn prompt<T: DeserializeOwned>(db: &Connection, id: &str) -> Result<Option<T>> {
    Ok(db
        .value::<Json<Option<T>>>("SELECT prompt FROM messages WHERE id = ?", [id])?
        .and_then(|prompt| prompt.0))
}
