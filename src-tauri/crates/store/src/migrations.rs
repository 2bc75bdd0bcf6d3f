use rusqlite::Connection;

use crate::{Code, Fault, Query, Result};

/// A crate's tables. Step N of `steps` is its migration N + 1; a released step never changes.
#[derive(Clone, Copy)]
pub struct Schema {
    pub name: &'static str,
    pub steps: &'static [&'static str],
}

pub(crate) const LEDGER: &str =
    "CREATE TABLE migrations (name TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT";

/// The schemas that are behind, each with the steps it lacks.
pub(crate) fn pending(db: &Connection, schemas: &[Schema]) -> Result<Vec<(Schema, &'static [&'static str])>> {
    let stored: Vec<(String, u32)> =
        db.all("SELECT name, version FROM migrations", [], |row| Ok((row.get(0)?, row.get(1)?)))?;
    let known = |(name, version): &(String, u32)| {
        schemas.iter().any(|schema| schema.name == name && schema.steps.len() >= *version as usize)
    };
    if !stored.iter().all(known) {
        let message = "This data folder was written by a newer Baleen. Update Baleen to open it.";
        return Err(Fault::new(Code::Conflict, message));
    }
    let lacking = |schema: &Schema| {
        let version = stored.iter().find(|(name, _)| name == schema.name).map_or(0, |(_, version)| *version);
        (*schema, &schema.steps[version as usize..])
    };
    Ok(schemas.iter().map(lacking).filter(|(_, steps)| !steps.is_empty()).collect())
}

/// One transaction for all, so a crash leaves the old version whole.
pub(crate) fn apply(db: &mut Connection, schemas: &[Schema]) -> Result<()> {
    let tx = db.transaction()?;
    for (schema, steps) in pending(&tx, schemas)? {
        for step in steps {
            tx.execute_batch(step)?;
        }
        tx.run("REPLACE INTO migrations VALUES (?, ?)", (schema.name, schema.steps.len() as u32))?;
    }
    Ok(tx.commit()?)
}
