//! The run that reads new documents: store the files, extract their text, index the passages.
//! A document names the run that must read it, so a resumed run finds what is left to do.
//! Small files go through in groups, because each write waits for the disk.

use std::io::Read;
use std::path::Path;
use std::pin::pin;
use std::sync::LazyLock;
use std::time::Duration;

use baleen_runs::{Driver, Ending, Run};
use baleen_store::{Blobs, Code, Fault, Json, Query, Result, Topic, Tx, blocking};
use futures_util::future::BoxFuture;
use futures_util::{StreamExt, TryStreamExt, stream};
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, timeout_at};

use crate::add::unopenable;
use crate::commit::{Job, Outcome, Text};
use crate::{Library, passages};

pub(crate) const KIND: &str = "index";
/// How long a file that is read waits for others to be written with.
const GATHER_FOR: Duration = Duration::from_millis(200);
const REPORT_EVERY: Duration = Duration::from_millis(200);
/// After this a file gives up its place among the readers, so that a long scan holds up no other import.
const SLOW_AFTER: Duration = Duration::from_secs(3);
const GROUP_FILES: usize = 1000;
const GROUP_BYTES: u64 = 2 << 20;

pub(crate) fn cores() -> usize {
    // Asking reads several files.
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

struct Progress<'a> {
    run: &'a Run,
    total: u32,
    done_and_reported: Mutex<(u32, Instant)>,
}

impl Progress<'_> {
    async fn advance(&self, files: usize) -> Result<()> {
        let due = {
            let (done, reported) = &mut *self.done_and_reported.lock();
            *done += files as u32;
            (reported.elapsed() >= REPORT_EVERY).then(|| {
                *reported = Instant::now();
                *done
            })
        };
        match due {
            Some(done) => self.run.progress(done, self.total).await,
            None => Ok(()),
        }
    }
}

impl Driver for Library {
    fn drive<'a>(&'a self, run: &'a Run) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            let id = run.id().to_owned();
            let jobs = self.0.db.read(move |db| Job::all_of(db, &id)).await?;
            let progress = Progress {
                run,
                total: jobs.len() as u32,
                done_and_reported: Mutex::new((0, Instant::now())),
            };
            let groups = stream::iter(groups(jobs)).map(Ok);
            groups.try_for_each_concurrent(cores(), |group| self.take_in(group, &progress)).await?;
            self.purge().await
        })
    }

    fn settle(&self, tx: &Tx, ending: &Ending) -> Result<()> {
        let stopped =
            Fault::new(Code::FileUnreadable, "Reading was stopped before this file was done. Try it again.");
        // One that was being read again keeps the text that it had, so cancelling that is no fault.
        let end =
            "UPDATE documents SET fault = coalesce(?, iif(content IS NULL, ?, NULL)), next_content = NULL,
                   run = NULL WHERE run = ?";
        if tx.run(end, (ending.fault.as_ref().map(Json), Json(stopped), &ending.run))? > 0 {
            tx.changed(Topic::Documents, None);
            let library = self.clone();
            tx.after_commit(move || library.0.meanings.changed.notify_one());
        }
        Ok(())
    }
}

/// A file that is larger than a group is alone in one.
fn groups(jobs: Vec<Job>) -> Vec<Vec<Job>> {
    let (mut groups, mut bytes) = (Vec::<Vec<Job>>::new(), 0);
    for job in jobs {
        bytes += job.bytes;
        match groups.last_mut() {
            Some(group) if group.len() < GROUP_FILES && bytes <= GROUP_BYTES => group.push(job),
            _ => {
                bytes = job.bytes;
                groups.push(vec![job]);
            }
        }
    }
    groups
}

impl Library {
    /// A file's own fault is recorded on its document, and the run goes on.
    async fn take_in(&self, mut jobs: Vec<Job>, progress: &Progress<'_>) -> Result<()> {
        let (count, mut files) = (jobs.len(), Vec::new());
        while !jobs.is_empty() {
            let (stored, library) = (self.store(jobs).await?, self.clone());
            let sorted = self.0.db.write(move |tx| library.claim_copies(tx, stored)).await?;
            files.extend(sorted.to_read);
            jobs = sorted.to_store_again;
        }
        progress.advance(count - files.len()).await?;
        let (sender, receiver) = mpsc::channel(cores());
        let reading = async move {
            let sender = &sender;
            let read = |(job, fault): (Job, Option<Fault>)| async move {
                let outcome = match fault {
                    Some(fault) => Outcome::Failed(fault),
                    None => self.read(&job).await.map_or_else(Outcome::Failed, Outcome::Read),
                };
                // Sending fails only when the writing has.
                drop(sender.send((job, outcome)).await);
            };
            stream::iter(files).for_each_concurrent(cores(), read).await;
            Ok(())
        };
        tokio::try_join!(reading, self.write_as_read(receiver, progress)).map(drop)
    }

    async fn write_as_read(
        &self,
        mut read: mpsc::Receiver<(Job, Outcome)>,
        progress: &Progress<'_>,
    ) -> Result<()> {
        while let Some(first) = read.recv().await {
            let (deadline, mut gathered) = (Instant::now() + GATHER_FOR, first.1.passages());
            let mut batch = vec![first];
            while gathered < passages::BATCH
                && let Ok(Some(next)) = timeout_at(deadline, read.recv()).await
            {
                gathered += next.1.passages();
                batch.push(next);
            }
            let files = batch.len();
            self.commit(batch).await?;
            progress.advance(files).await?;
        }
        Ok(())
    }

    async fn read(&self, job: &Job) -> Result<Text> {
        let permit = self.0.readers.acquire().await.map_err(Fault::internal)?;
        let password = self.0.passwords.lock().remove(&job.document);
        let path = self.0.blobs.path(job.blob.as_deref().unwrap_or_default())?;
        let mut extracting = pin!(baleen_extract::extract(&path, &job.name, password.as_deref()));
        let extracted = tokio::select! {
            extracted = &mut extracting => extracted?,
            () = sleep(SLOW_AFTER) => {
                drop(permit);
                extracting.await?
            }
        };
        if let Some(before) = &job.unread_before
            && let Some(page) = extracted.unread_pages.iter().find(|page| !before.contains(page))
        {
            let message = format!(
                "Page {page} of \"{}\" could not be read again. Check OCR with `baleen doctor`.",
                job.name
            );
            return Err(Fault::new(Code::FileUnreadable, &*message).detail(message));
        }
        let bytes: usize = extracted.sections.iter().map(|section| section.text.len()).sum();
        if bytes as u64 > GROUP_BYTES {
            blocking(move || Ok(Text::of(extracted))).await
        } else {
            Ok(Text::of(extracted))
        }
    }

    /// Gives each job its blob, or else its failure.
    async fn store(&self, jobs: Vec<Job>) -> Result<Vec<(Job, Option<Fault>)>> {
        let (blobs, max_bytes) = (self.0.blobs.clone(), self.0.settings.get().upload_max_bytes.get());
        let mut files: Vec<_> = jobs.into_iter().map(|job| (job, None)).collect();
        let store_small = move || {
            let (mut small, mut contents) = (Vec::new(), Vec::new());
            for (job, _) in files.iter_mut().filter(|(job, _)| job.blob.is_none()) {
                if let Some(content) = read_if_as_recorded(job, max_bytes.min(GROUP_BYTES)) {
                    small.push(job);
                    contents.push(content);
                }
            }
            small
                .into_iter()
                .zip(blobs.put_all(&contents).unwrap_or_default())
                .for_each(|(job, blob)| job.blob = Some(blob));
            Ok(files)
        };
        let mut files = blocking(store_small).await?;
        // The rest go one by one, which also finds what is wrong with each.
        for (job, failure) in files.iter_mut().filter(|(job, _)| job.blob.is_none()) {
            match self.store_one(Path::new(job.source.as_deref().unwrap_or_default()), max_bytes).await {
                Ok(blob) => job.blob = Some(blob),
                Err(fault) => *failure = Some(fault),
            }
        }
        Ok(files)
    }

    async fn store_one(&self, path: &Path, max_bytes: u64) -> Result<String> {
        let file = tokio::fs::File::open(path).await.map_err(|error| unopenable(path, &error))?;
        Blobs::admit(file.metadata().await?.len(), max_bytes)?;
        self.0.blobs.put(file, max_bytes).await
    }
}

/// The bytes of a file of at most `max_bytes` that has not grown since it was added.
fn read_if_as_recorded(job: &Job, max_bytes: u64) -> Option<Vec<u8>> {
    let file = std::fs::File::open(job.source.as_ref().filter(|_| job.bytes <= max_bytes)?).ok()?;
    let mut content = Vec::with_capacity(job.bytes as usize + 1);
    let read = file.take(job.bytes + 1).read_to_end(&mut content).ok()?;
    (read as u64 <= job.bytes).then_some(content)
}
