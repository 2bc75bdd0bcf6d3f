//! Keyword search over every conversation.

use baleen_library::citations::without_citations;
use baleen_store::keywords::{Keywords, Span, index_text};
use baleen_store::{Connection, Query, Result, Tx};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Serialize, Deserialize, JsonSchema, TS)]
pub struct ConversationHit {
    pub conversation: String,
    pub title: String,
    pub message: String,
    pub snippet: String,
    /// Where the query's words stand in `snippet`.
    pub matches: Vec<Span>,
    pub score: f64,
}

pub(crate) fn index(tx: &Tx, key: i64, text: &str) -> Result<()> {
    if !text.is_empty() {
        tx.run("INSERT INTO message_index (rowid, terms) VALUES (?, ?)", (key, index_text(&prose(text))))?;
    }
    Ok(())
}

/// The best message of each of the best conversations.
pub fn search(db: &Connection, query: &str, limit: usize) -> Result<Vec<ConversationHit>> {
    const MESSAGE: &str = "SELECT c.id, title, m.id, text FROM messages m JOIN conversations c ON c.id = conversation WHERE key = ?";
    let keywords = Keywords::parse(query);
    let mut hits = Vec::<ConversationHit>::new();
    for (key, score) in keywords.rank(db, "message_index", 0..=i64::MAX)? {
        if hits.len() == limit {
            break;
        }
        let hit = db.first(MESSAGE, [key], |row| {
            let conversation = row.get(0)?;
            if hits.iter().any(|hit| hit.conversation == conversation) {
                return Ok(None);
            }
            let snippet = keywords.snippet(&prose(&row.get::<_, String>(3)?));
            let matches = keywords.spans(&snippet);
            Ok(Some(ConversationHit {
                conversation,
                title: row.get(1)?,
                message: row.get(2)?,
                snippet,
                matches,
                score,
            }))
        })?;
        hits.extend(hit.flatten());
    }
    Ok(hits)
}

/// The words of a message as they read on screen.
fn prose(markdown: &str) -> String {
    ["**", "~~", "`", "### ", "## "]
        .iter()
        .fold(without_citations(markdown), |text, mark| text.replace(mark, ""))
}
