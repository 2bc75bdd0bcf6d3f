use baleen_store::{Code, Connection, Fault, Query, Result, Row, Topic, Tx, new_id, now};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::checked_name;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, TS)]
pub struct Project {
    pub id: String,
    pub name: String,
    pub created_at: i64,
}

fn project(row: &Row) -> rusqlite::Result<Project> {
    Ok(Project { id: row.get(0)?, name: row.get(1)?, created_at: row.get(2)? })
}

pub fn list(db: &Connection) -> Result<Vec<Project>> {
    db.all("SELECT id, name, created_at FROM projects ORDER BY name", [], project)
}

/// By id, or by name in any letter case.
pub fn get(db: &Connection, id_or_name: &str) -> Result<Project> {
    let wanted = checked_name(id_or_name)?;
    db.first("SELECT id, name, created_at FROM projects WHERE id = ?1 OR name = ?1", [&wanted], project)?
        .ok_or_else(|| {
            let message = format!(
                "There is no project \"{wanted}\". `baleen call projects.list` shows those that exist."
            );
            Fault::new(Code::NotFound, message).detail(wanted)
        })
}

/// The id of the project that a caller named, if it named one.
pub fn resolve(db: &Connection, id_or_name: Option<&str>) -> Result<Option<String>> {
    id_or_name.map(|named| Ok(get(db, named)?.id)).transpose()
}

pub fn create(tx: &Tx, name: &str) -> Result<Project> {
    let id = new_id();
    tx.run("INSERT INTO projects VALUES (?, ?, ?)", (&id, free_name(tx, name, &id)?, now()))?;
    tx.changed(Topic::Projects, Some(&id));
    get(tx, &id)
}

pub fn rename(tx: &Tx, id: &str, name: &str) -> Result<Project> {
    let id = get(tx, id)?.id;
    tx.run("UPDATE projects SET name = ? WHERE id = ?", (free_name(tx, name, &id)?, &id))?;
    tx.changed(Topic::Projects, Some(&id));
    get(tx, &id)
}

fn free_name(db: &Connection, name: &str, for_id: &str) -> Result<String> {
    let name = checked_name(name)?;
    if db.value::<bool>("SELECT 1 FROM projects WHERE name = ? AND id != ?", (&name, for_id))?.is_some() {
        let message = format!("A project named \"{name}\" exists already. Choose another name.");
        return Err(Fault::new(Code::Conflict, message).detail(name));
    }
    Ok(name)
}
