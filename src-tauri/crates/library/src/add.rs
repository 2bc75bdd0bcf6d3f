//! Recording new files. A run then reads them.

use std::path::{Path, PathBuf};

use baleen_runs::NewRun;
use baleen_store::{Blobs, Code, Connection, Fault, Query, Result, Topic, Tx, blocking, new_id, now};
use futures_util::TryStreamExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use walkdir::{DirEntry, WalkDir};

use crate::{Document, Library, Shelf, documents, index, versions};

const MAX_FILES_AT_ONCE: usize = 100_000;

#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Upload {
    /// As `POST /api/blobs` returned it.
    pub blob: String,
    pub name: String,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema, TS)]
pub struct Added {
    /// Ends when every one of the documents is ready or has failed.
    pub run: String,
    pub documents: Vec<Document>,
    /// What was passed over inside folders: empty files, kinds that Baleen cannot read, and places it may not open.
    pub skipped: Vec<String>,
}

pub(crate) struct Incoming {
    name: String,
    pub bytes: i64,
    pub source: Option<String>,
    blob: Option<String>,
}

impl Library {
    /// Adds files and whole folders. A file that is on the shelf already, unchanged, is not added again.
    pub async fn add(&self, shelf: Shelf, paths: Vec<PathBuf>, uploads: Vec<Upload>) -> Result<Added> {
        let library = self.clone();
        let (files, skipped) = blocking(move || library.gather(&paths, uploads)).await?;
        let (files, library) = (self.recognise(&shelf, files).await?, self.clone());
        let record = move |tx: &Tx| {
            let (run, ids) = library.record_all(tx, &shelf, &files)?;
            let documents = ids.iter().map(|id| documents::get(tx, id)).collect::<Result<_>>()?;
            Ok(Added { run, documents, skipped })
        };
        self.0.db.write(record).await
    }

    /// Hashes the files that look like ones on the shelf.
    pub(crate) async fn recognise(&self, shelf: &Shelf, mut files: Vec<Incoming>) -> Result<Vec<Incoming>> {
        let shelf = shelf.clone();
        let hash = move |db: &Connection| {
            files.iter_mut().try_for_each(|file| hash_if_familiar(db, &shelf, file))?;
            Ok(files)
        };
        self.0.db.read(hash).await
    }

    /// Returns the run that reads the files, and their documents' ids.
    pub(crate) fn record_all(
        &self,
        tx: &Tx,
        shelf: &Shelf,
        files: &[Incoming],
    ) -> Result<(String, Vec<String>)> {
        let run = self.start_reading(tx)?;
        let ids = files.iter().map(|file| record(tx, shelf, file, &run)).collect::<Result<_>>()?;
        tx.changed(Topic::Documents, None);
        Ok((run, ids))
    }

    fn start_reading(&self, tx: &Tx) -> Result<String> {
        self.0.runs.start(tx, NewRun { kind: index::KIND, ..NewRun::default() })
    }

    /// Reads stored files again: one document's, one shelf's, or all. Returns the run.
    pub async fn reindex(&self, id: Option<String>, shelf: Option<Shelf>) -> Result<String> {
        let library = self.clone();
        let restart = move |tx: &Tx| {
            id.iter().try_for_each(|id| documents::get(tx, id).map(drop))?;
            let run = library.start_reading(tx)?;
            // An earlier version is kept only for what cited it, whose passages must keep their numbers.
            tx.run(
                "UPDATE documents SET fault = NULL, run = ?1
                 WHERE run IS NULL AND shelf != ?2 AND id = coalesce(?3, id) AND shelf = coalesce(?4, shelf)",
                (&run, Shelf::Replaced.key(), id, shelf.as_ref().map(Shelf::key)),
            )?;
            // Their text serves until it is replaced, but no reading may take it for its own.
            tx.run(
                "UPDATE contents SET blob = '' WHERE id IN (SELECT content FROM documents WHERE run = ?)",
                [&run],
            )?;
            tx.changed(Topic::Documents, None);
            Ok(run)
        };
        self.0.db.write(restart).await
    }

    /// Reads a document again whose last reading failed.
    pub async fn retry(&self, id: String, password: Option<String>) -> Result<Document> {
        let library = self.clone();
        let restart = move |tx: &Tx| {
            if documents::get(tx, &id)?.fault.is_some() {
                library.0.passwords.lock().extend(password.map(|password| (id.clone(), password)));
                let run = library.start_reading(tx)?;
                tx.run("UPDATE documents SET fault = NULL, run = ? WHERE id = ?", (run, &id))?;
                tx.changed(Topic::Documents, Some(&id));
            }
            documents::get(tx, &id)
        };
        self.0.db.write(restart).await
    }

    /// Returns when the runs that are reading any of `documents` have ended.
    pub async fn wait_for(&self, documents: &[Document]) -> Result<()> {
        let mut runs: Vec<_> = documents.iter().filter_map(|document| document.run.as_deref()).collect();
        runs.dedup();
        for run in runs {
            self.0.runs.watch(run, u32::MAX).try_for_each(async |_| Ok(())).await?;
        }
        Ok(())
    }

    pub(crate) fn gather(
        &self,
        paths: &[PathBuf],
        uploads: Vec<Upload>,
    ) -> Result<(Vec<Incoming>, Vec<String>)> {
        let (mut files, mut skipped) = (Vec::new(), Vec::new());
        for Upload { blob, name } in uploads {
            let bytes = self.0.blobs.path(&blob)?.metadata()?.len();
            Blobs::admit(bytes, self.0.settings.get().upload_max_bytes.get())?;
            files.push(Incoming {
                name: plain_name(&name),
                bytes: bytes as i64,
                source: None,
                blob: Some(blob),
            });
        }
        let data = self.0.folder.path().canonicalize()?;
        for given in paths {
            let root = given.canonicalize().map_err(|error| unopenable(given, &error))?;
            if root.starts_with(&data) {
                return Err(Fault::new(
                    Code::Forbidden,
                    "The data folder holds Baleen's keys, which no model may see. Keep your files elsewhere.",
                ));
            }
            if root.is_file() {
                files.push(on_disk(&root, given)?);
                continue;
            }
            if !root.is_dir() {
                return Err(unopenable(given, &"it is not a regular file"));
            }
            for found in walk(&root, given, &data) {
                match found {
                    Ok(file) => files.push(file),
                    Err(path) => skipped.push(path),
                }
                if files.len() > MAX_FILES_AT_ONCE {
                    let limit = format!("{MAX_FILES_AT_ONCE} files");
                    let message = format!("More than {limit} were given at once. Add smaller folders.");
                    return Err(Fault::new(Code::TooLarge, message).detail(limit));
                }
            }
        }
        Ok((files, skipped))
    }
}

/// Each file under `root` that is worth reading, or the path of one that is passed over.
fn walk(root: &Path, given: &Path, data: &Path) -> impl Iterator<Item = Result<Incoming, String>> {
    let wanted = move |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules" || entry.path() == data)
    };
    let entries = WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(wanted);
    entries.filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir())).map(move |entry| {
        let entry = entry.map_err(|error| error.path().unwrap_or(given).display().to_string())?;
        let readable =
            entry.file_type().is_file() && baleen_extract::is_supported(&entry.file_name().to_string_lossy());
        match readable.then(|| on_disk(entry.path(), entry.path())) {
            Some(Ok(file)) if file.bytes > 0 => Ok(file),
            _ => Err(entry.path().display().to_string()),
        }
    })
}

fn on_disk(path: &Path, named: &Path) -> Result<Incoming> {
    let bytes = path.metadata().map_err(|error| unopenable(named, &error))?.len() as i64;
    let source = path.to_str().ok_or_else(|| unopenable(named, &"its path is not valid Unicode"))?;
    Ok(Incoming {
        name: plain_name(&named.to_string_lossy()),
        bytes,
        source: Some(source.into()),
        blob: None,
    })
}

pub(crate) fn unopenable(path: &Path, cause: &dyn std::fmt::Display) -> Fault {
    let detail = format!("{}: {cause}", path.display());
    Fault::new(Code::FileUnreadable, format!("Cannot open {detail}. Check the path and its permissions."))
        .detail(detail)
}

/// The last part of a path, on one line.
pub(crate) fn plain_name(name: &str) -> String {
    let name = name.rsplit(['/', '\\']).next().unwrap_or_default().replace(char::is_control, " ");
    if name.trim().is_empty() { "Untitled".into() } else { name }
}

/// Only a file that looks like one on the shelf is read here; the rest wait for the run.
fn hash_if_familiar(db: &Connection, shelf: &Shelf, file: &mut Incoming) -> Result<()> {
    let alike = "SELECT 1 FROM documents WHERE shelf = ? AND name = ? AND bytes = ?";
    if let Some(source) = &file.source
        && *shelf != Shelf::Chat
        && db.value::<bool>(alike, (shelf.key(), &file.name, file.bytes))?.is_some()
    {
        // One that cannot be read matches nothing, and the run will say why.
        file.blob = Some(Blobs::hash_of(Path::new(source)).unwrap_or_default());
    }
    Ok(())
}

/// Returns the id of the document that stands for `file`.
fn record(tx: &Tx, shelf: &Shelf, file: &Incoming, run: &str) -> Result<String> {
    // With no hash, nothing like the file was there a moment ago, so one from its path has only just been added.
    // A copy from another path is no twin: it may change or go, and take this file's text with it.
    let twin = "SELECT id, source IS NULL FROM documents INDEXED BY documents_by_blob
                WHERE shelf = ?1 AND name = ?2 AND blob = ?3 AND coalesce(source = ?4, 1)
                UNION ALL SELECT id, 0 FROM documents INDEXED BY documents_by_source
                WHERE shelf = ?1 AND name = ?2 AND source = ?4 AND (blob IS NULL OR ?3 IS NULL AND bytes = ?5)";
    let like = (shelf.key(), &file.name, &file.blob, &file.source, file.bytes);
    if *shelf != Shelf::Chat
        && let Some((id, was_uploaded)) = tx.first(twin, like, |row| <(String, bool)>::try_from(row))?
    {
        // One that failed gets another try. One being read passes to this run, whose end the caller awaits.
        let unfinished = "UPDATE documents SET fault = NULL, run = ? WHERE id = ? AND (content IS NULL OR run IS NOT NULL)";
        tx.run(unfinished, (run, &id))?;
        // The file may have been changed, and changed back.
        if let Some(source) = &file.source {
            versions::retire_later(tx, shelf, &file.name, source, (!was_uploaded).then_some(&id))?;
        }
        return Ok(id);
    }
    let (id, stored) = (new_id(), file.blob.as_ref().filter(|_| file.source.is_none()));
    tx.run(
        "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, NULL, ?, NULL, ?, NULL)",
        (&id, shelf.key(), &file.name, file.bytes, &file.source, stored, run, now()),
    )?;
    Ok(id)
}
