use baleen_store::{Fault, Json, Name, Page, Paging, Query, Result, Schema, Topic, Tx, now};
use rusqlite::{Connection, Row};
use serde_json::Value;

use crate::{Budget, Entry, Event, NewRun, RunInfo, RunState};

pub const SCHEMA: Schema = Schema {
    name: "runs",
    steps: &["
        CREATE TABLE runs (
            id TEXT PRIMARY KEY,
            kind TEXT NOT NULL,
            parent TEXT REFERENCES runs ON DELETE CASCADE,
            subject TEXT,
            input TEXT NOT NULL,
            budget TEXT NOT NULL,
            state TEXT NOT NULL,
            fault TEXT,
            created_at INTEGER NOT NULL,
            updated_at INTEGER NOT NULL
        ) STRICT;
        CREATE INDEX runs_by_parent ON runs (parent) WHERE parent IS NOT NULL;
        CREATE INDEX runs_by_subject ON runs (subject) WHERE subject IS NOT NULL;
        CREATE INDEX runs_under_way ON runs (id) WHERE state IN ('running', 'waiting');
        CREATE TABLE run_events (
            run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
            seq INTEGER NOT NULL,
            at INTEGER NOT NULL,
            event TEXT NOT NULL,
            PRIMARY KEY (run, seq)
        ) STRICT;
    "],
};

const INFO: &str = "SELECT id, kind, parent, state, fault, created_at, updated_at FROM runs";

fn info(row: &Row) -> rusqlite::Result<RunInfo> {
    Ok(RunInfo {
        id: row.get(0)?,
        kind: row.get(1)?,
        parent: row.get(2)?,
        state: row.get::<_, Name<_>>(3)?.0,
        fault: row.get::<_, Json<_>>(4)?.0,
        created_at: row.get(5)?,
        updated_at: row.get(6)?,
    })
}

pub(crate) fn insert(tx: &Tx, id: &str, run: &NewRun) -> Result<()> {
    tx.run(
        "INSERT INTO runs VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, NULL, ?8, ?8)",
        (
            id,
            run.kind,
            run.parent,
            run.subject,
            Json(&run.input),
            Json(run.budget),
            Name(RunState::Running),
            now(),
        ),
    )?;
    Ok(())
}

pub(crate) fn get(db: &Connection, id: &str) -> Result<RunInfo> {
    db.first(&format!("{INFO} WHERE id = ?"), [id], info)?.ok_or_else(|| Fault::not_found("run", id))
}

pub(crate) fn orders(db: &Connection, id: &str) -> Result<(Value, Budget)> {
    let orders = |row: &Row| Ok((row.get::<_, Json<_>>(0)?.0, row.get::<_, Json<_>>(1)?.0));
    db.first("SELECT input, budget FROM runs WHERE id = ?", [id], orders)?
        .ok_or_else(|| Fault::not_found("run", id))
}

pub(crate) fn list(db: &Connection, paging: &Paging) -> Result<Page<RunInfo>> {
    let sql = format!("{INFO} WHERE id < ? ORDER BY id DESC LIMIT ?");
    Ok(paging.page(db.all(&sql, (paging.before(), paging.rows()), info)?, |run| run.id.clone()))
}

/// All unfinished runs, or those about one subject.
pub(crate) fn under_way(db: &Connection, subject: Option<&str>) -> Result<Vec<String>> {
    db.column(
        "SELECT id FROM runs WHERE state IN ('running', 'waiting') AND (?1 IS NULL OR subject = ?1)",
        [subject],
    )
}

pub(crate) fn unfinished(db: &Connection) -> Result<Vec<RunState>> {
    let states = db.column("SELECT DISTINCT state FROM runs WHERE state IN ('running', 'waiting')", [])?;
    Ok(states.into_iter().map(|Name(state)| state).collect())
}

/// The only way into a log. A state event also sets the run's state, so the two never disagree.
pub(crate) fn append(tx: &Tx, run: &str, event: Event) -> Result<Entry> {
    let at = now();
    let seq = tx.value(
        "INSERT INTO run_events SELECT ?1, coalesce(max(seq), 0) + 1, ?2, ?3 FROM run_events WHERE run = ?1
         RETURNING seq",
        (run, at, Json(&event)),
    )?;
    if let Event::State { state, fault } = &event {
        let values = (Name(state), fault.as_ref().map(Json), at, run);
        tx.run("UPDATE runs SET state = ?, fault = ?, updated_at = ? WHERE id = ?", values)?;
    }
    Ok(Entry { run: run.into(), seq, at, event })
}

/// A run's committed events numbered `from` and up.
pub fn events(db: &Connection, run: &str, from: u32) -> Result<Vec<Entry>> {
    db.all(
        "SELECT seq, at, event FROM run_events WHERE run = ? AND seq >= ? ORDER BY seq",
        (run, from),
        |row| {
            Ok(Entry {
                run: run.into(),
                seq: row.get(0)?,
                at: row.get(1)?,
                event: row.get::<_, Json<_>>(2)?.0,
            })
        },
    )
}

/// Erases every run about `subject`, with its events.
pub fn erase(tx: &Tx, subject: &str) -> Result<()> {
    tx.changed(Topic::Traces, None);
    tx.run("DELETE FROM runs WHERE subject = ?", [subject]).map(drop)
}
