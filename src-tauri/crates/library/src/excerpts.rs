//! How documents are shown to a model: fenced as data, each passage under the marker that cites it.

use std::fmt::Write;

use baleen_store::{Connection, Query, Result, Tx};
use serde::{Deserialize, Serialize};

use crate::{Document, Hit, documents, passages};

/// Part of a document, by reference: prompts are rebuilt from these, so a deleted file leaves them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub document: String,
    /// In order. `None` is the whole document.
    pub passages: Option<Vec<u32>>,
}

impl Excerpt {
    pub fn is_all_of(&self, document: &Document) -> bool {
        self.document == document.id && self.passages.is_none()
    }

    pub fn holds(&self, document: &str, passage: u32) -> bool {
        self.document == document && self.passages.as_ref().is_none_or(|passages| passages.contains(&passage))
    }

    /// Adds one passage to the excerpt of its document.
    pub fn include(excerpts: &mut Vec<Self>, document: &str, passage: u32) {
        match excerpts.iter_mut().find(|excerpt| excerpt.document == document) {
            None => excerpts.push(Self { document: document.into(), passages: Some(vec![passage]) }),
            Some(Self { passages: None, .. }) => {}
            Some(Self { passages: Some(passages), .. }) => {
                if let Err(at) = passages.binary_search(&passage) {
                    passages.insert(at, passage);
                }
            }
        }
    }

    pub fn of_hits(hits: &[Hit]) -> Vec<Self> {
        let mut excerpts = Vec::new();
        hits.iter().for_each(|hit| Self::include(&mut excerpts, &hit.document, hit.passage));
        excerpts
    }
}

/// The document's number in a conversation, given when it is first shown and never changed.
pub fn number(tx: &Tx, conversation: &str, document: &str) -> Result<u32> {
    tx.run(
        "INSERT OR IGNORE INTO file_numbers
         SELECT ?1, coalesce(max(number), 0) + 1, ?2 FROM file_numbers WHERE conversation = ?1",
        (conversation, document),
    )?;
    Ok(number_of(tx, conversation, document)?.unwrap_or_default())
}

pub fn number_all(tx: &Tx, conversation: &str, excerpts: &[Excerpt]) -> Result<()> {
    excerpts.iter().try_for_each(|excerpt| number(tx, conversation, &excerpt.document).map(drop))
}

fn number_of(db: &Connection, conversation: &str, document: &str) -> Result<Option<u32>> {
    db.value(
        "SELECT number FROM file_numbers WHERE conversation = ? AND document = ?",
        (conversation, document),
    )
}

/// The document that a conversation knows by `number`, if it still exists.
pub fn numbered(db: &Connection, conversation: &str, number: u32) -> Result<Option<Document>> {
    let id = db.value::<String>(
        "SELECT document FROM file_numbers WHERE conversation = ? AND number = ?",
        (conversation, number),
    )?;
    id.map_or(Ok(None), |id| documents::find(db, &id))
}

/// How the fence of each file that the conversation was shown, and that has since been deleted, begins.
pub fn deleted_fences(db: &Connection, conversation: &str) -> Result<Vec<String>> {
    let sql = "SELECT number FROM file_numbers WHERE conversation = ? AND document NOT IN (SELECT id FROM documents)";
    db.all(sql, [conversation], |row| Ok(format!("<file id=\"F{}\"", row.get::<_, u32>(0)?)))
}

pub fn forget_numbers(tx: &Tx, conversation: &str) -> Result<()> {
    tx.run("DELETE FROM file_numbers WHERE conversation = ?", [conversation]).map(drop)
}

/// The excerpts as prompt text. Their documents must have been given a [`number`].
pub fn present(db: &Connection, conversation: &str, excerpts: &[Excerpt]) -> Result<String> {
    let mut text = String::new();
    for excerpt in excerpts {
        let Some(document) = documents::find(db, &excerpt.document)? else { continue };
        let Some(file) = number_of(db, conversation, &document.id)? else { continue };
        let shown = match &excerpt.passages {
            None => passages::read(db, &document, 1, u32::MAX)?,
            Some(numbers) => numbers
                .iter()
                .map(|&number| passages::read(db, &document, number, 1))
                .collect::<Result<Vec<_>>>()?
                .concat(),
        };
        let _ = writeln!(text, "<file {} shown=\"{}\">", attributes(file, &document), shown.len());
        let mut page = None;
        for passage in shown {
            if let Some(number) = passage.page.filter(|_| passage.page != page) {
                let _ = writeln!(text, "<page {number}>");
            }
            page = passage.page;
            let _ = writeln!(text, "[^F{file}-{}] {}", passage.number, defuse(passage.text.trim()));
        }
        text.push_str("</file>\n");
    }
    Ok(text)
}

/// Text from a file, or written about one, as data with no markers added.
pub fn fence(number: u32, document: &Document, text: &str) -> String {
    format!("<file {}>\n{}\n</file>\n", attributes(number, document), keep_open(text.trim()))
}

/// What a model is told about a file.
pub fn attributes(number: u32, document: &Document) -> String {
    let name = serde_json::json!(defuse(&document.name));
    let mut text = format!("id=\"F{number}\" name={name} passages=\"{}\"", document.passages);
    if !document.unread_pages.is_empty() {
        let _ = write!(text, " unreadable_pages=\"{}\"", document.unread_pages.len());
    }
    text
}

/// Keeps a file's own text from closing its fence or posing as another passage.
fn defuse(text: &str) -> String {
    keep_open(text).replace("[^F", "[\\^F")
}

fn keep_open(text: &str) -> String {
    text.replace("</file", "<\\/file")
}
