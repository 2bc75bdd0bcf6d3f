//! A document's text, cut into the numbered pieces that are searched and cited.

use std::ops::RangeInclusive;

use baleen_store::{Connection, Query, Result, Tx};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Document, vectors};

/// About 220 English words or 450 Chinese characters.
pub const MAX_BYTES: usize = 1400;
/// Passages written or erased in one transaction.
pub const BATCH: usize = 2000;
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
pub fn split(text: &str) -> impl Iterator<Item = &str> {
    split_at_most(text, |_| MAX_BYTES)
}

/// As [`split`], into few pieces of like size that are at most `max_bytes`.
pub(crate) fn split_evenly(text: &str, max_bytes: usize) -> impl Iterator<Item = &str> {
    // A cut comes a little before its limit, at a break, so the limit is a little over an even share.
    split_at_most(text, move |left| max_bytes.min(left / left.div_ceil(max_bytes).max(1) + max_bytes / 4))
}

/// `limit` gives the most bytes of the next piece from the number that are left.
fn split_at_most(mut text: &str, limit: impl Fn(usize) -> usize) -> impl Iterator<Item = &str> {
    const BREAKS: [&[&str]; 5] = [
        &["\n\n"],
        &["\n"],
        &[". ", "? ", "! ", "。", "？", "！"],
        &["; ", ", ", "；", "，", "、"],
        &[" ", "\t", ","],
    ];
    std::iter::from_fn(move || {
        let max_bytes = limit(text.len());
        let mut end = text.floor_char_boundary(max_bytes);
        if end < text.len() {
            let from = text.floor_char_boundary(max_bytes / 2);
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

pub fn row_id(content: i64, number: u32) -> i64 {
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
    document.content.map_or(Ok(Vec::new()), |content| of_content(db, content, from, count))
}

pub(crate) fn of_content(db: &Connection, content: i64, from: u32, count: u32) -> Result<Vec<Passage>> {
    db.all(
        "SELECT id, page, text FROM passages WHERE id BETWEEN ? AND ? LIMIT ?",
        (row_id(content, from), rows_of(content).end(), count),
        |row| Ok(Passage { number: locate(row.get(0)?).1, page: row.get(1)?, text: row.get(2)? }),
    )
}

/// Returns their rows.
pub(crate) fn insert(tx: &Tx, content: i64, passages: &[Passage]) -> Result<Vec<i64>> {
    let insert = |passage: &Passage| {
        let row = row_id(content, passage.number);
        tx.run("INSERT INTO passages VALUES (?, ?, ?)", (row, passage.page, &passage.text)).map(|_| row)
    };
    passages.iter().map(insert).collect()
}

/// Erases the content's first passages with their vectors, and returns how many there were.
pub(crate) fn erase_some(tx: &Tx, content: i64, most: usize) -> Result<usize> {
    let (start, end) = rows_of(content).into_inner();
    let beyond = "SELECT id - 1 FROM passages WHERE id BETWEEN ? AND ? LIMIT 1 OFFSET ?";
    let end = tx.value(beyond, (start, end, most as u32))?.unwrap_or(end);
    vectors::erase(tx, start..=end, None)?;
    tx.run("DELETE FROM passages WHERE id BETWEEN ? AND ?", (start, end))
}
