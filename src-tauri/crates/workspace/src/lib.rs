//! What the user keeps: projects, conversations with their tree of messages, and drafts.

pub mod conversations;
mod deletion;
pub mod drafts;
pub mod history;
pub mod messages;
pub mod projects;

use baleen_store::{Fault, Result, Schema};

pub use conversations::{Conversation, Thread};
pub use deletion::Deletion;
pub use drafts::Draft;
pub use history::ConversationHit;
pub use messages::{Attachment, Cutoff, Details, Message, MessageState, Role, ToolUse, Whole};
pub use projects::Project;

pub const SCHEMA: Schema = Schema {
    name: "workspace",
    steps: &["
        CREATE TABLE projects (
            id TEXT PRIMARY KEY,
            name TEXT NOT NULL UNIQUE COLLATE NOCASE,
            created_at INTEGER NOT NULL
        ) STRICT;
        CREATE TABLE conversations (
            id TEXT PRIMARY KEY,
            title TEXT NOT NULL,
            project TEXT REFERENCES projects,
            model TEXT NOT NULL,
            leaf TEXT,
            created_at INTEGER NOT NULL,
            updated_at INTEGER NOT NULL
        ) STRICT;
        CREATE INDEX conversations_by_time ON conversations (updated_at, id);
        CREATE INDEX conversations_by_project ON conversations (project);
        CREATE TABLE messages (
            key INTEGER PRIMARY KEY,
            id TEXT NOT NULL UNIQUE,
            conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
            parent TEXT,
            role TEXT NOT NULL,
            state TEXT NOT NULL,
            created_at INTEGER NOT NULL,
            text TEXT NOT NULL,
            details TEXT NOT NULL,
            prompt TEXT
        ) STRICT;
        CREATE INDEX messages_by_conversation ON messages (conversation);
        CREATE VIRTUAL TABLE message_index USING fts5(terms, tokenize = 'ascii');
        INSERT INTO message_index (message_index, rank) VALUES ('secure-delete', 1);
        CREATE TABLE attachments (
            conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
            document TEXT NOT NULL,
            PRIMARY KEY (conversation, document)
        ) STRICT, WITHOUT ROWID;
        CREATE INDEX attachments_by_document ON attachments (document);
        CREATE TABLE drafts (place TEXT PRIMARY KEY, draft TEXT NOT NULL) STRICT;
    "],
};

const MAX_NAME_CHARS: usize = 200;

/// A project's name or a title, on one line.
fn checked_name(name: &str) -> Result<String> {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    if name.is_empty() || name.chars().count() > MAX_NAME_CHARS {
        return Err(Fault::invalid(format!("A name needs from 1 to {MAX_NAME_CHARS} characters.")));
    }
    Ok(name)
}
