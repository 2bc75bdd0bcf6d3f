//! Folders whose files the library follows.
//!
//! They are listed again every few seconds. Unlike a system's change events, that also works on
//! network drives, and finds what changed while Baleen was closed.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use baleen_store::{Connection, Fault, Json, Query, Result, Row, Topic, Tx, blocking, new_id, now, report};
use schemars::JsonSchema;
use serde::Serialize;
use ts_rs::TS;

use crate::add::{Incoming, plain_name, unopenable};
use crate::{Library, Shelf, versions};

const LOOK_EVERY: Duration = Duration::from_secs(2);
/// A folder so large that listing it takes long gets this many times that as rest.
const REST_FACTOR: u32 = 200;
/// Bounds that rest, so that a small folder is not neglected because the machine stalled while it was listed.
const MAX_REST_PER_FILE: Duration = Duration::from_millis(100);
/// A file that changed this recently may be half written.
const SETTLES_IN: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, Serialize, JsonSchema, TS)]
pub struct WatchedFolder {
    pub id: String,
    pub path: String,
    pub project: Option<String>,
    /// Why it cannot be listed now. Its documents stay meanwhile.
    pub fault: Option<Fault>,
    /// When the library was last brought in step with it.
    pub checked_at: i64,
}

#[derive(Serialize, JsonSchema, TS)]
pub struct Watching {
    #[serde(flatten)]
    pub folder: WatchedFolder,
    /// The run that reads its files, if any were new.
    pub run: Option<String>,
}

/// Each file with the time of its last change, which is none while it settles.
type Listing = Vec<(Incoming, Option<i64>)>;

const SELECT: &str = "SELECT id, path, shelf, fault, checked_at FROM watched_folders";

fn folder(row: &Row) -> rusqlite::Result<WatchedFolder> {
    let path: String = row.get(1)?;
    // Windows puts this before the drive of a canonical path, where nobody writes it.
    let as_written = path.strip_prefix(r"\\?\").filter(|rest| rest.get(1..2) == Some(":"));
    Ok(WatchedFolder {
        id: row.get(0)?,
        path: as_written.unwrap_or(&path).into(),
        project: Some(row.get(2)?).filter(|shelf: &String| shelf != Shelf::Library.key()),
        fault: row.get::<_, Json<_>>(3)?.0,
        checked_at: row.get(4)?,
    })
}

pub fn list(db: &Connection, shelf: &Shelf) -> Result<Vec<WatchedFolder>> {
    db.all(&format!("{SELECT} WHERE shelf = ? ORDER BY path"), [shelf.key()], folder)
}

fn get(db: &Connection, id: &str) -> Result<WatchedFolder> {
    db.first(&format!("{SELECT} WHERE id = ?"), [id], folder)?
        .ok_or_else(|| Fault::not_found("watched folder", id))
}

impl Library {
    /// Adds the folder's files, and follows it from now on.
    pub async fn watch(&self, shelf: Shelf, path: PathBuf) -> Result<Watching> {
        let root = path.canonicalize().map_err(|error| unopenable(&path, &error))?;
        let root =
            root.to_str().ok_or_else(|| unopenable(&path, &"its path is not valid Unicode"))?.to_owned();
        let listing = self.listing(&root, Duration::ZERO).await?;
        let record = move |tx: &Tx| {
            let insert = "INSERT INTO watched_folders VALUES (?, ?, ?, NULL, 0)
                          ON CONFLICT DO UPDATE SET fault = NULL RETURNING id";
            get(tx, &tx.value::<String>(insert, (new_id(), root, shelf.key()))?.unwrap_or_default())
        };
        let folder = self.0.db.write(record).await?;
        let run = self.follow(&folder, Ok(listing)).await?;
        self.0.folders_changed.notify_one();
        Ok(Watching { folder: self.0.db.read(move |db| get(db, &folder.id)).await?, run })
    }

    /// Its documents stay.
    pub async fn unwatch(&self, id: String) -> Result<()> {
        let library = self.clone();
        self.0.db.write(move |tx| library.forget_folders(tx, &[get(tx, &id)?])).await
    }

    pub fn forget_folders(&self, tx: &Tx, folders: &[WatchedFolder]) -> Result<()> {
        for folder in folders {
            tx.run("DELETE FROM watched_folders WHERE id = ?", [&folder.id])?;
        }
        let library = self.clone();
        tx.after_commit(move || library.0.folders_changed.notify_one());
        tx.changed(Topic::Documents, None);
        Ok(())
    }

    /// Never ends. The database is touched only when a folder has changed.
    pub async fn keep_watching(&self) {
        loop {
            let folders = self.0.db.read(|db| db.all(SELECT, [], folder)).await.unwrap_or_default();
            let mut followed = vec![None; folders.len()];
            loop {
                let (mut listing_took, mut files) = (Duration::ZERO, 0);
                for (folder, followed) in folders.iter().zip(&mut followed) {
                    let started = Instant::now();
                    let listing = self.listing(&folder.path, SETTLES_IN).await;
                    listing_took += started.elapsed();
                    files += listing.as_ref().map_or(0, Vec::len) as u32;
                    let state = Some(fingerprint(&listing));
                    if state != *followed {
                        let outcome = self.follow(folder, listing).await;
                        *followed = state.filter(|_| outcome.is_ok());
                        report(outcome.map(drop));
                    }
                }
                let rest = if folders.is_empty() {
                    Duration::MAX
                } else {
                    LOOK_EVERY.max((listing_took * REST_FACTOR).min(MAX_REST_PER_FILE * files))
                };
                if tokio::time::timeout(rest, self.0.folders_changed.notified()).await.is_ok() {
                    break;
                }
            }
        }
    }

    async fn listing(&self, root: &str, settles_in: Duration) -> Result<Listing> {
        let (library, root) = (self.clone(), PathBuf::from(root));
        blocking(move || {
            root.read_dir().map_err(|error| unopenable(&root, &error))?;
            let changed_at = |file: &Incoming| {
                let time = Path::new(file.source.as_deref()?).metadata().ok()?.modified().ok()?;
                let settling = SystemTime::now().duration_since(time).is_ok_and(|age| age < settles_in);
                (!settling).then(|| time.duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as i64)
            };
            let (files, _) = library.gather(&[root], Vec::new())?;
            Ok(files
                .into_iter()
                .map(|file| (changed_at(&file), file))
                .map(|(time, file)| (file, time))
                .collect())
        })
        .await
    }

    /// Adds what is new or changed and retires what is gone. Returns the run that reads the files.
    async fn follow(&self, folder: &WatchedFolder, listing: Result<Listing>) -> Result<Option<String>> {
        let (id, shelf) = (folder.id.clone(), Shelf::of(folder.project.clone()));
        let (fault, listing) = (listing.as_ref().err().cloned(), listing.unwrap_or_default());
        let (listed, folder) = (fault.is_none(), id.clone());
        let compare = move |db: &Connection| {
            const KNOWN: &str = "SELECT path, bytes, changed_at FROM watched_files WHERE folder = ?";
            let known =
                db.all(KNOWN, [&folder], |row| Ok((row.get(0)?, (row.get(1)?, Some(row.get(2)?)))))?;
            let mut known: HashMap<String, (i64, Option<i64>)> = known.into_iter().collect();
            let mut changed = listing;
            changed.retain(|(file, time)| {
                known.remove(file.source.as_deref().unwrap_or_default()) != Some((file.bytes, *time))
                    && time.is_some()
            });
            Ok((changed, known.into_keys().filter(|path| listed && is_gone(path)).collect::<Vec<_>>()))
        };
        let (changed, gone) = self.0.db.read(compare).await?;
        let seen: Vec<_> =
            changed.iter().map(|(file, time)| (file.source.clone(), file.bytes, *time)).collect();
        let files = self.recognise(&shelf, changed.into_iter().map(|(file, _)| file).collect()).await?;

        let (library, retires) = (self.clone(), !gone.is_empty());
        let record = move |tx: &Tx| {
            let checked = "UPDATE watched_folders SET fault = ?, checked_at = ? WHERE id = ?";
            if tx.run(checked, (fault.map(Json), now(), &id))? == 0 {
                return Ok(None);
            }
            for (path, bytes, time) in seen {
                tx.run("REPLACE INTO watched_files VALUES (?, ?, ?, ?)", (&id, path, bytes, time))?;
            }
            for path in gone {
                tx.run("DELETE FROM watched_files WHERE folder = ? AND path = ?", (&id, &path))?;
                versions::retire_later(tx, &shelf, &plain_name(&path), &path, None)?;
            }
            tx.changed(Topic::Documents, None);
            (!files.is_empty()).then(|| Ok(library.record_all(tx, &shelf, &files)?.0)).transpose()
        };
        let run = self.0.db.write(record).await?;
        // A run purges when it ends, and until then a file that only moved can take up its text and vectors.
        if retires && run.is_none() {
            self.purge().await?;
        }
        Ok(run)
    }
}

/// Whether the path holds no text any more. A file that is merely out of reach is not gone.
fn is_gone(path: &str) -> bool {
    match std::fs::symlink_metadata(path) {
        Ok(found) => !found.is_file() || found.len() == 0,
        Err(error) => matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory),
    }
}

fn fingerprint(listing: &Result<Listing>) -> u64 {
    let mut hasher = DefaultHasher::new();
    match listing {
        Ok(files) => files.iter().for_each(|(file, time)| (&file.source, file.bytes, time).hash(&mut hasher)),
        Err(fault) => fault.message.hash(&mut hasher),
    }
    hasher.finish()
}
