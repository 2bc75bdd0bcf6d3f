use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Part of a list. Pass `next` as the `cursor` of the following call.
#[derive(Debug, Serialize, Deserialize, JsonSchema, TS)]
#[schemars(rename = "{T}Page")]
pub struct Page<T> {
    pub items: Vec<T>,
    pub next: Option<String>,
}

impl<T> Page<T> {
    pub fn whole(items: Vec<T>) -> Self {
        Self { items, next: None }
    }
}

/// A position in a list that runs from newest to oldest.
pub struct Paging {
    cursor: Option<String>,
    limit: u32,
}

impl Paging {
    pub fn new(cursor: Option<String>, limit: Option<u32>) -> Self {
        Self { cursor, limit: limit.unwrap_or(50).clamp(1, 1000) }
    }

    /// Rows sort below this.
    pub fn before(&self) -> &str {
        self.cursor.as_deref().unwrap_or("~")
    }

    /// One more row than the page holds, to learn whether another page follows.
    pub fn rows(&self) -> u32 {
        self.limit + 1
    }

    pub fn page<T>(&self, mut items: Vec<T>, cursor: impl Fn(&T) -> String) -> Page<T> {
        let more = items.len() > self.limit as usize;
        items.truncate(self.limit as usize);
        Page { next: items.last().filter(|_| more).map(cursor), items }
    }
}
