//! What was typed and not yet sent.

use baleen_store::{Connection, Json, Query, Result, Tx};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Draft {
    pub text: String,
    /// Document ids.
    pub attachments: Vec<String>,
}

/// A draft belongs to a conversation, to the new chat of a project, or to the new chat of none.
pub fn place<'a>(conversation: Option<&'a str>, project: Option<&'a str>) -> &'a str {
    conversation.or(project).unwrap_or("new")
}

pub fn get(db: &Connection, place: &str) -> Result<Draft> {
    Ok(db
        .value::<Json<_>>("SELECT draft FROM drafts WHERE place = ?", [place])?
        .map(|draft| draft.0)
        .unwrap_or_default())
}

pub fn save(tx: &Tx, place: &str, draft: &Draft) -> Result<()> {
    if *draft == Draft::default() {
        tx.run("DELETE FROM drafts WHERE place = ?", [place])?;
    } else {
        tx.run("REPLACE INTO drafts VALUES (?, ?)", (place, Json(draft)))?;
    }
    Ok(())
}
