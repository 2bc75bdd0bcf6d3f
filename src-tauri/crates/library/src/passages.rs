//! A document's text, cut into the numbered pieces that are searched and cited.

use std::ops::RangeInclusive;

use baleen_store::{Connection, Query, Result, Tx};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Document;

/// About 220 English words or 450 Chinese characters.
pub const MAX_BYTES: usize = 1400;
/// Passages written or erased in one transaction.
pub(crate) const BATCH: usize = 500;
/// A passage's row id is its content's id and then its number, so a document is one range of rows.
const NUMBER_BITS: u32 = 24;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Passage {
    /// Counts from 1.
    pub number: u32,
    pub page: Option<u32>,
    pub text: String,
}

/// Cuts `text` at the most natural breaks. The pieces, joined, are exactly `text`.
pub fn split(mut text: &str) -> impl Iterator<Item = &str> {
    const BREAKS: [&[&str]; 5] = [
        &["\n\n"],
        &["\n"],
        &[". ", "? ", "! ", "。", "？", "！"],
        &["; ", ", ", "；", "，", "、"],
        &[" ", "\t", ","],
    ];
    std::iter::from_fn(move || {
        let mut end = text.floor_char_boundary(MAX_BYTES);
        if end < text.len() {
            let from = text.floor_char_boundary(MAX_BYTES / 2);
            let last = |marks: &[&str]| {
                marks.iter().filter_map(|mark| Some(from + text[from..end].rfind(mark)? + mark.len())).max()
            };
            end = BREAKS.into_iter().find_map(last).unwrap_or(end);
        }
        let (passage, rest) = text.split_at(end);
        text = rest;
        (!passage.is_empty()).then_some(passage)
    })
}

pub(crate) fn row_id(content: i64, number: u32) -> i64 {
    content << NUMBER_BITS | i64::from(number.min((1 << NUMBER_BITS) - 1))
}

/// The content and the passage number in a row id.
pub(crate) fn locate(row: i64) -> (i64, u32) {
    (row >> NUMBER_BITS, (row & ((1 << NUMBER_BITS) - 1)) as u32)
}

pub(crate) fn rows_of(content: i64) -> RangeInclusive<i64> {
    row_id(content, 0)..=row_id(content, u32::MAX)
}

/// Up to `count` passages from number `from`. A document that is not ready has none.
pub fn read(db: &Connection, document: &Document, from: u32, count: u32) -> Result<Vec<Passage>> {
    let Some(content) = document.content else { return Ok(Vec::new()) };
    db.all(
        "SELECT id, page, text FROM passages WHERE id BETWEEN ? AND ? LIMIT ?",
        (row_id(content, from), rows_of(content).end(), count),
        |row| Ok(Passage { number: locate(row.get(0)?).1, page: row.get(1)?, text: row.get(2)? }),
    )
}

pub(crate) fn insert(tx: &Tx, content: i64, passage: &Passage, terms: &str) -> Result<()> {
    let id = row_id(content, passage.number);
    tx.run("INSERT INTO passages VALUES (?, ?, ?)", (id, passage.page, &passage.text))?;
    tx.run("INSERT INTO passage_index (rowid, terms) VALUES (?, ?)", (id, terms)).map(drop)
}

/// Returns how many were erased.
pub(crate) fn erase_some(tx: &Tx, content: i64, most: usize) -> Result<usize> {
    let rows = rows_of(content);
    let ids: Vec<i64> = tx.column(
        "SELECT id FROM passages WHERE id BETWEEN ? AND ? LIMIT ?",
        (rows.start(), rows.end(), most as u32),
    )?;
    for id in &ids {
        tx.run("DELETE FROM passage_index WHERE rowid = ?", [id])?;
        tx.run("DELETE FROM passages WHERE id = ?", [id])?;
    }
    Ok(ids.len())
}
