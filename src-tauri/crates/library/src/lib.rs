//! Documents: taking them in, finding passages, showing them to a model, and checking its quotes.

mod add;
mod best;
pub mod citations;
mod commit;
pub mod documents;
pub mod embedding;
pub mod excerpts;
pub mod fusion;
mod index;
mod languages;
pub mod passages;
pub mod postings;
pub mod question;
pub mod reader;
mod removal;
pub mod search;
pub mod vectors;
mod versions;
mod visible;
pub mod watch;

use std::collections::HashMap;
use std::sync::Arc;

use baleen_inference::{Embedder, Languages, ModelId};
use baleen_runs::Runs;
use baleen_store::{Blobs, Db, Folder, Schema, SettingsStore};
use parking_lot::Mutex;
use tokio::sync::{Notify, Semaphore};

pub use add::{Added, Upload};
pub use best::Scored;
pub use citations::Citation;
pub use documents::{Document, DocumentState, Shelf};
pub use embedding::EmbeddingProgress;
pub use passages::Passage;
pub use search::{Hit, Scope};

/// Documents with the same bytes share one row of `contents`, and so its passages and index.
pub const SCHEMA: Schema = Schema {
    name: "library",
    steps: &["
        CREATE TABLE contents (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            blob TEXT NOT NULL,
            ready INTEGER NOT NULL,
            pages INTEGER,
            unread_pages TEXT NOT NULL,
            passages INTEGER NOT NULL,
            text_bytes INTEGER NOT NULL,
            layout TEXT NOT NULL
        ) STRICT;
        CREATE INDEX contents_by_blob ON contents (blob);
        CREATE TABLE passages (id INTEGER PRIMARY KEY, page INTEGER, text TEXT NOT NULL) STRICT;
        CREATE TABLE recognised (
            content INTEGER NOT NULL REFERENCES contents ON DELETE CASCADE,
            page INTEGER NOT NULL,
            pieces TEXT NOT NULL,
            PRIMARY KEY (content, page)
        ) STRICT;
        CREATE TABLE segments (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            passages INTEGER NOT NULL,
            first_row INTEGER NOT NULL,
            last_row INTEGER NOT NULL,
            rows BLOB NOT NULL,
            lengths BLOB NOT NULL,
            first_terms BLOB NOT NULL
        ) STRICT;
        CREATE TABLE term_blocks (id INTEGER PRIMARY KEY, entries BLOB NOT NULL) STRICT;
        CREATE TABLE vectors (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            first_row INTEGER NOT NULL,
            model TEXT NOT NULL,
            dimensions INTEGER NOT NULL,
            records BLOB NOT NULL
        ) STRICT;
        CREATE INDEX vectors_by_row ON vectors (first_row);
        -- One row for each content that is ready.
        CREATE TABLE searchable (
            content INTEGER PRIMARY KEY REFERENCES contents,
            passages INTEGER NOT NULL,
            in_other_script INTEGER NOT NULL,
            in_other_language INTEGER NOT NULL
        ) STRICT;
        -- `model` has embedded the content's passages up to number `reached`.
        CREATE TABLE embedded (
            model TEXT NOT NULL,
            content INTEGER NOT NULL REFERENCES searchable ON DELETE CASCADE,
            reached INTEGER NOT NULL,
            PRIMARY KEY (model, content)
        ) STRICT, WITHOUT ROWID;
        CREATE INDEX embedded_by_content ON embedded (content);
        -- When the last few were asked, and not what.
        CREATE TABLE foreign_questions (id INTEGER PRIMARY KEY, at INTEGER NOT NULL) STRICT;
        CREATE TABLE documents (
            id TEXT PRIMARY KEY,
            shelf TEXT NOT NULL,
            name TEXT NOT NULL,
            bytes INTEGER NOT NULL,
            source TEXT,
            blob TEXT,
            content INTEGER REFERENCES contents,
            run TEXT,
            fault TEXT,
            created_at INTEGER NOT NULL,
            -- A long text while it is being written. `content` serves until it is whole.
            next_content INTEGER REFERENCES contents
        ) STRICT;
        CREATE INDEX documents_by_shelf ON documents (shelf, id);
        CREATE INDEX documents_by_size ON documents (shelf, name, bytes);
        CREATE INDEX documents_by_source ON documents (shelf, name, source);
        CREATE INDEX documents_by_content ON documents (content);
        CREATE INDEX documents_by_next_content ON documents (next_content) WHERE next_content IS NOT NULL;
        CREATE INDEX documents_by_blob ON documents (blob, shelf, name);
        CREATE INDEX documents_being_read ON documents (run) WHERE run IS NOT NULL;
        CREATE TABLE watched_folders (
            id TEXT PRIMARY KEY,
            path TEXT NOT NULL,
            shelf TEXT NOT NULL,
            fault TEXT,
            checked_at INTEGER NOT NULL,
            UNIQUE (shelf, path)
        ) STRICT;
        CREATE TABLE watched_files (
            folder TEXT NOT NULL REFERENCES watched_folders ON DELETE CASCADE,
            path TEXT NOT NULL,
            bytes INTEGER NOT NULL,
            changed_at INTEGER NOT NULL,
            PRIMARY KEY (folder, path)
        ) STRICT, WITHOUT ROWID;
        -- What a search keeps in memory about documents holds while this number stays the same.
        CREATE TABLE library_revision (number INTEGER NOT NULL) STRICT;
        INSERT INTO library_revision VALUES (1);
        CREATE TRIGGER document_changed AFTER UPDATE OF shelf, content ON documents
            BEGIN UPDATE library_revision SET number = number + 1; END;
        CREATE TRIGGER document_removed AFTER DELETE ON documents
            BEGIN UPDATE library_revision SET number = number + 1; END;
        CREATE TRIGGER content_retired AFTER DELETE ON searchable
            BEGIN UPDATE library_revision SET number = number + 1; END;
        CREATE TABLE file_numbers (
            conversation TEXT NOT NULL,
            number INTEGER NOT NULL,
            document TEXT NOT NULL,
            PRIMARY KEY (conversation, number),
            UNIQUE (conversation, document)
        ) STRICT, WITHOUT ROWID;
    "],
};

#[derive(Clone)]
pub struct Library(Arc<Shared>);

struct Shared {
    db: Db,
    folder: Folder,
    blobs: Blobs,
    runs: Runs,
    settings: SettingsStore,
    /// One permit for each core, whatever the number of imports under way.
    readers: Semaphore,
    /// By document, from a retry until the file is read. Never stored.
    passwords: Mutex<HashMap<String, String>>,
    searcher: search::Searcher,
    meanings: embedding::Meanings,
    /// As of a revision.
    languages: Mutex<Option<(i64, Languages)>>,
    /// The cosine that each model gives to unrelated texts.
    baselines: Mutex<HashMap<ModelId, f32>>,
    folders_changed: Notify,
    desk: reader::Desk,
}

impl Library {
    pub fn new(db: Db, folder: &Folder, runs: Runs, settings: SettingsStore, embedder: Embedder) -> Self {
        let library = Self(Arc::new(Shared {
            db,
            folder: folder.clone(),
            blobs: Blobs::of(folder),
            runs: runs.clone(),
            settings,
            readers: Semaphore::new(index::cores()),
            passwords: Mutex::default(),
            searcher: search::Searcher::default(),
            meanings: embedding::Meanings::new(embedder),
            languages: Mutex::default(),
            baselines: Mutex::default(),
            folders_changed: Notify::new(),
            desk: reader::Desk::default(),
        }));
        runs.register(index::KIND, library.clone());
        runs.register(embedding::KIND, embedding::Embedding(library.clone()));
        library
    }
}
