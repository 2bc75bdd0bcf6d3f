//! Passages' vectors: stored under their model's name, and scanned whole in memory.

mod codes;

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use baleen_store::{Connection, Fault, Query, Result};
use parking_lot::{RwLock, RwLockWriteGuard};

use crate::best::{Best, Scored};
use crate::index::cores;
use crate::passages::locate;

/// Fewer bytes are scanned before another thread has started.
const LEAST_BYTES_A_THREAD: usize = 4 << 20;

/// Stores vectors of one content, in the order of their passages. A long passage may have several.
pub fn insert(db: &Connection, model: &str, vectors: &[(i64, Vec<f32>)]) -> Result<()> {
    let Some((first_row, first)) = vectors.first() else { return Ok(()) };
    let mut records = Vec::new();
    vectors.iter().for_each(|(row, vector)| codes::put_record(&mut records, *row, vector));
    db.run("INSERT INTO vectors VALUES (NULL, ?, ?, ?, ?)", (first_row, model, first.len() as u32, records))
        .map(drop)
}

/// One model's, or with none, all.
pub(crate) fn erase(db: &Connection, rows: RangeInclusive<i64>, model: Option<&str>) -> Result<()> {
    let sql = "DELETE FROM vectors WHERE first_row BETWEEN ? AND ? AND model = coalesce(?, model)";
    db.run(sql, (rows.start(), rows.end(), model)).map(drop)
}

/// The vectors of one model. Those of erased contents stay until it is next loaded, and no search wants them.
#[derive(Default)]
struct Loaded {
    model: String,
    dimensions: usize,
    last_id: i64,
    records: Vec<u8>,
    /// For each content, the last of its passages that has a vector.
    reached: HashMap<i64, u32>,
}

impl Loaded {
    fn is_of(&self, model: &str, dimensions: usize) -> bool {
        self.model == model && self.dimensions == dimensions
    }

    fn catch_up(&mut self, db: &Connection, model: &str, dimensions: usize, newest: i64) -> Result<()> {
        if !self.is_of(model, dimensions) {
            *self = Self { model: model.into(), dimensions, ..Self::default() };
        }
        let newer =
            "SELECT id, records FROM vectors WHERE id > ? AND model = ? AND dimensions = ? ORDER BY id";
        db.all(newer, (self.last_id, model, dimensions as u32), |row| {
            let records = row.get_ref(1)?.as_blob()?;
            let last = codes::each_record(records, dimensions).last();
            self.reached.extend(last.map(|(row, ..)| locate(row)));
            self.records.extend_from_slice(records);
            self.last_id = row.get(0)?;
            Ok(())
        })?;
        self.last_id = self.last_id.max(newest);
        Ok(())
    }
}

pub struct Nearest {
    /// Cosines above zero, best first.
    pub best: Vec<Scored>,
    /// How many passages were compared.
    pub compared: u32,
    /// Those of the rows asked about that have no vector yet.
    pub missing: Vec<i64>,
}

#[derive(Default)]
pub struct Scanner(RwLock<Loaded>);

impl Scanner {
    /// The `limit` nearest of the `wanted` rows, each by the nearest of its vectors.
    pub fn nearest(
        &self,
        db: &Connection,
        (model, question): (&str, &[f32]),
        wanted: impl Fn(i64) -> bool + Sync,
        limit: usize,
        asked_about: impl Iterator<Item = i64>,
    ) -> Result<Nearest> {
        let newest = db.value("SELECT coalesce(max(id), 0) FROM vectors", [])?.unwrap_or_default();
        let mut loaded = self.0.read();
        if !loaded.is_of(model, question.len()) || loaded.last_id < newest {
            drop(loaded);
            let mut stale = self.0.write();
            stale.catch_up(db, model, question.len(), newest)?;
            loaded = RwLockWriteGuard::downgrade(stale);
        }

        let threads = (loaded.records.len() / LEAST_BYTES_A_THREAD).clamp(1, cores());
        let mut shares = codes::shares(&loaded.records, question.len(), threads);
        let scan = |share| nearest_in(share, question, &wanted, limit);
        let (mut best, compared) = std::thread::scope(|scope| {
            let own = shares.next().unwrap_or_default();
            let others: Vec<_> = shares.map(|share| scope.spawn(move || scan(share))).collect();
            others.into_iter().try_fold(scan(own), |(best, compared), other| {
                let (more, count) = other.join().map_err(|_| Fault::internal("a scan of vectors failed"))?;
                Ok::<_, Fault>(([best, more].concat(), compared + count))
            })
        })?;
        // A passage comes twice if it lies across two shares, or after a change of model and back.
        let mut seen = HashSet::new();
        best.sort_unstable_by(Scored::order);
        best.retain(|scored| seen.len() < limit && seen.insert(scored.row));
        let is_missing = |&row: &i64| {
            let (content, number) = locate(row);
            loaded.reached.get(&content).is_none_or(|&reached| reached < number)
        };
        Ok(Nearest { best, compared, missing: asked_about.filter(is_missing).collect() })
    }

    pub fn forget(&self) {
        if let Some(mut loaded) = self.0.try_write() {
            *loaded = Loaded::default();
        }
    }
}

/// The best passages of `records`, and how many were compared.
fn nearest_in(
    records: &[u8],
    question: &[f32],
    wanted: impl Fn(i64) -> bool,
    limit: usize,
) -> (Vec<Scored>, u32) {
    let (mut best, mut compared) = (Best::new(limit), 0);
    let mut passage = Scored { row: -1, score: 0.0 };
    let mut offer = |passage: Scored| {
        if best.admits(passage.score) {
            best.push(passage);
        }
    };
    codes::scan(records, question, wanted, |row, score| {
        if row == passage.row {
            passage.score = passage.score.max(score);
        } else {
            compared += 1;
            offer(std::mem::replace(&mut passage, Scored { row, score }));
        }
    });
    offer(passage);
    (best.into_sorted(), compared)
}
