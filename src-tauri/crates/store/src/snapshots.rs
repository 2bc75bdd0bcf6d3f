use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use rusqlite::Connection;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use ts_rs::TS;

use crate::db::{self, sibling};
use crate::{Db, Fault, Folder, Result, Schema, folder, now};

const REPLACED: &str = "replaced";
const KEPT: &str = "kept";
const DAY_MS: i64 = 24 * 60 * 60 * 1000;
/// Up to this size a copy is quick enough to refresh often.
const SMALL_DATABASE_BYTES: u64 = 64 << 20;

/// A copy of the database that passed a full check when it was taken.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, TS)]
pub struct Snapshot {
    pub name: String,
    pub taken_at: i64,
    pub bytes: u64,
}

#[derive(Clone, Copy)]
struct Kind {
    prefix: &'static str,
    kept: usize,
}

const DAILY: Kind = Kind { prefix: "daily", kept: 7 };
const UPGRADE: Kind = Kind { prefix: "upgrade", kept: 3 };
const RECENT: Kind = Kind { prefix: "recent", kept: 1 };

#[derive(Clone)]
pub struct Snapshots {
    folder: Folder,
    dir: PathBuf,
}

impl Snapshots {
    pub fn of(folder: &Folder) -> Self {
        Self { folder: folder.clone(), dir: folder.join("snapshots") }
    }

    /// Newest first.
    pub fn list(&self) -> Result<Vec<Snapshot>> {
        let entries = match fs::read_dir(&self.dir) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let describe = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok().filter(|name| name.ends_with(".db"))?;
            let file = entry.metadata().ok()?;
            Some(Snapshot { name, taken_at: modified_at(&file)?, bytes: file.len() })
        };
        let mut snapshots: Vec<_> = entries.flatten().filter_map(describe).collect();
        snapshots.sort_by_key(|snapshot| std::cmp::Reverse(snapshot.taken_at));
        Ok(snapshots)
    }

    /// Takes the day's snapshot, unless there is one.
    pub async fn keep_daily(&self, db: &Db) -> Result<()> {
        let fresh = |snapshot: &Snapshot| {
            snapshot.name.starts_with(DAILY.prefix) && (now() - snapshot.taken_at).abs() < DAY_MS
        };
        if self.list()?.iter().any(fresh) { Ok(()) } else { self.take_from(db, DAILY).await }
    }

    /// Narrows what a restore would lose, if the database is small and has changed.
    pub async fn keep_recent(&self, db: &Db) -> Result<()> {
        let path = self.folder.database();
        let files: Vec<_> = [sibling(&path, "-wal"), path].iter().flat_map(fs::metadata).collect();
        let changed_at = files.iter().filter(|file| file.len() > 0).filter_map(modified_at).max();
        let stale = changed_at >= self.list()?.first().map(|snapshot| snapshot.taken_at);
        let small = files.iter().map(fs::Metadata::len).sum::<u64>() <= SMALL_DATABASE_BYTES;
        if stale && small { self.take_from(db, RECENT).await } else { Ok(()) }
    }

    pub(crate) fn take_before_upgrade(&self, db: &Connection) -> Result<()> {
        self.take(db, UPGRADE)
    }

    async fn take_from(&self, db: &Db, kind: Kind) -> Result<()> {
        let snapshots = self.clone();
        db.with_new_reader(move |reader| snapshots.take(reader, kind)).await
    }

    fn take(&self, db: &Connection, kind: Kind) -> Result<()> {
        // A damaged copy must never push a good one out.
        db::check(db)?;
        fs::create_dir_all(&self.dir)?;
        // A copy that a crash left half made would otherwise stay for ever.
        folder::remove_abandoned(&self.dir, |name| name.starts_with(".tmp"))?;
        let copy = NamedTempFile::new_in(&self.dir)?;
        db.execute("VACUUM INTO ?", [copy.path().to_string_lossy()])?;
        folder::publish(copy, &self.dir.join(format!("{}-{}.db", kind.prefix, stamp())))?;
        for old in self.list()?.iter().filter(|old| old.name.starts_with(kind.prefix)).skip(kind.kept) {
            fs::remove_file(self.dir.join(&old.name))?;
        }
        Ok(())
    }

    /// A checked copy of the named snapshot, or an empty database, ready for [`Self::install`].
    pub fn prepare(&self, name: Option<&str>, schemas: &[Schema]) -> Result<NamedTempFile> {
        let Some(name) = name else { return db::create(&self.folder, schemas) };
        if !self.list()?.iter().any(|snapshot| snapshot.name == name) {
            return Err(Fault::not_found("snapshot", name));
        }
        let mut copy = NamedTempFile::new_in(self.folder.path())?;
        let bytes = std::io::copy(&mut fs::File::open(self.dir.join(name))?, &mut copy)?;
        if bytes == 0 || db::check(&Connection::open(copy.path())?).is_err() {
            return Err(Fault::invalid(format!("The snapshot {name} is damaged too. Choose another.")));
        }
        Ok(copy)
    }

    /// Whether a restore has set a database aside, which may need files that the present one does not.
    pub fn has_replaced(&self) -> bool {
        fs::read_dir(self.folder.join(REPLACED)).is_ok_and(|mut entries| entries.next().is_some())
    }

    /// Moves the closed database into a folder under `replaced/`, and puts `prepared` in its place.
    pub fn install(&self, prepared: NamedTempFile) -> Result<()> {
        // The newest snapshot may hold more than the one being restored, so it leaves the rotation.
        if let Some(newest) = self.list()?.first().filter(|newest| !newest.name.starts_with(KEPT)) {
            fs::rename(self.dir.join(&newest.name), self.dir.join(format!("{KEPT}-{}", newest.name)))?;
        }
        let aside = self.folder.join(REPLACED).join(stamp());
        fs::create_dir_all(&aside)?;
        let path = self.folder.database();
        for suffix in ["", "-wal", "-shm"] {
            match fs::rename(sibling(&path, suffix), sibling(&aside.join("baleen.db"), suffix)) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                moved => moved?,
            }
        }
        folder::publish(prepared, &path)
    }
}

fn modified_at(file: &fs::Metadata) -> Option<i64> {
    Some(file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_millis() as i64)
}

fn stamp() -> String {
    jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S-%3f").to_string()
}
