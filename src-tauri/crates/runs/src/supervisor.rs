use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use baleen_store::{Code, Db, Fault, Page, Paging, Result, Tx, new_id};
use futures_util::future::BoxFuture;
use futures_util::{FutureExt, Stream};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::broadcast;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::run::Journal;
use crate::{Entry, Event, Run, RunInfo, RunState, log};

/// A crash loses at most this much of a streaming answer.
const SAVE_TEXT_EVERY: Duration = Duration::from_millis(200);
const TRY_ENDING_EVERY: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Budget {
    /// Model calls.
    pub steps: u32,
}

impl Default for Budget {
    fn default() -> Self {
        Self { steps: 25 }
    }
}

#[derive(Default)]
pub struct NewRun<'a> {
    pub kind: &'a str,
    pub parent: Option<&'a str>,
    /// What the run is about, such as a conversation. It is erased with that.
    pub subject: Option<&'a str>,
    pub input: Value,
    pub budget: Budget,
}

pub struct Ending {
    pub run: String,
    pub input: Value,
    pub state: RunState,
    pub fault: Option<Fault>,
}

/// The work of one kind of run.
pub trait Driver: Send + Sync + 'static {
    /// Dropped where it stands when the run is cancelled or the process stops.
    fn drive<'a>(&'a self, run: &'a Run) -> BoxFuture<'a, Result<()>>;

    /// Stores the outcome, in the transaction that ends the run, however it ends.
    fn settle(&self, tx: &Tx, ending: &Ending) -> Result<()>;
}

#[derive(Clone)]
struct Live {
    journal: Arc<Journal>,
    cancel: CancellationToken,
    gone: CancellationToken,
}

/// Starts, resumes, cancels and shows runs.
#[derive(Clone)]
pub struct Runs(Arc<Shared>);

struct Shared {
    db: Db,
    drivers: Mutex<HashMap<&'static str, Arc<dyn Driver>>>,
    live: Mutex<HashMap<String, Live>>,
    watchers: broadcast::Sender<Entry>,
    stopping: CancellationToken,
    tasks: TaskTracker,
}

impl Runs {
    /// Every run's entries go to `watchers`.
    pub fn new(db: Db, watchers: broadcast::Sender<Entry>) -> Self {
        let (drivers, live, stopping, tasks) = Default::default();
        Self(Arc::new(Shared { db, drivers, live, watchers, stopping, tasks }))
    }

    pub fn register(&self, kind: &'static str, driver: impl Driver) {
        self.0.drivers.lock().insert(kind, Arc::new(driver));
    }

    /// Records a run, which begins when `tx` commits.
    pub fn start(&self, tx: &Tx, run: NewRun) -> Result<String> {
        let id = new_id();
        log::insert(tx, &id, &run)?;
        let entry = log::append(tx, &id, Event::State { state: RunState::Running, fault: None })?;
        let runs = self.clone();
        tx.after_commit(move || {
            let id = entry.run.clone();
            let _ = runs.0.watchers.send(entry);
            runs.launch(&id, false);
        });
        Ok(id)
    }

    /// Takes up the runs that an earlier process left unfinished.
    pub async fn resume_all(&self) -> Result<()> {
        for id in self.0.db.read(|db| log::under_way(db, None)).await? {
            self.launch(&id, false);
        }
        Ok(())
    }

    /// Returns once the run has ended.
    pub async fn cancel(&self, id: &str) -> Result<RunInfo> {
        self.launch(id, true).gone.cancelled().await;
        self.get(id).await
    }

    pub async fn cancel_about(&self, subject: &str) -> Result<()> {
        let subject = subject.to_owned();
        for id in self.0.db.read(move |db| log::under_way(db, Some(&subject))).await? {
            self.launch(&id, true).gone.cancelled().await;
        }
        Ok(())
    }

    /// Suspends every run, for the next owner of the data to resume.
    pub async fn stop(&self) {
        self.0.stopping.cancel();
        self.0.tasks.close();
        self.0.tasks.wait().await;
        // Drivers hold this supervisor; letting go of them lets both be freed.
        self.0.drivers.lock().clear();
    }

    pub async fn get(&self, id: &str) -> Result<RunInfo> {
        let id = id.to_owned();
        self.0.db.read(move |db| log::get(db, &id)).await
    }

    /// The states that the runs which have not ended are in.
    pub async fn unfinished(&self) -> Result<Vec<RunState>> {
        self.0.db.read(log::unfinished).await
    }

    pub async fn list(&self, paging: Paging) -> Result<Page<RunInfo>> {
        self.0.db.read(move |db| log::list(db, &paging)).await
    }

    /// The run, and its events numbered `from` and up followed by the text not yet on disk.
    pub async fn events(&self, id: &str, from: u32) -> Result<(RunInfo, Vec<Entry>)> {
        // Taken first: whatever leaves this buffer meanwhile is in the log by the time that is read.
        let unsaved = self.0.live.lock().get(id).map(|live| live.journal.unsaved()).unwrap_or_default();
        let id = id.to_owned();
        let (run, mut entries) =
            self.0.db.read(move |db| Ok((log::get(db, &id)?, log::events(db, &id, from)?))).await?;
        if !run.state.is_final() {
            entries.extend(unsaved);
        }
        Ok((run, entries))
    }

    /// Every numbered event from `from`, once and in order, with live text between them, until the
    /// run ends. A run that nobody is driving is resumed.
    pub fn watch(&self, id: &str, mut from: u32) -> impl Stream<Item = Result<Entry>> + Send + use<> {
        let (runs, id) = (self.clone(), id.to_owned());
        async_stream::try_stream! {
            'catch_up: loop {
                let mut news = runs.0.watchers.subscribe();
                let (run, entries) = runs.events(&id, from).await?;
                for entry in entries {
                    from = entry.seq.map_or(from, |seq| seq + 1);
                    yield entry;
                }
                if run.state.is_final() {
                    break;
                }
                runs.launch(&id, false);
                let suspended = || Fault::new(Code::Storage, "The run was suspended because the database closed. Try again.");
                // An error from the channel means that this watcher fell behind; the log has what it missed.
                while let Ok(entry) = runs.0.stopping.run_until_cancelled(news.recv()).await.ok_or_else(suspended)? {
                    if entry.run != id {
                        continue;
                    }
                    let last = entry.event.is_final();
                    if entry.seq.is_none_or(|seq| seq >= from) {
                        from = entry.seq.map_or(from, |seq| seq + 1);
                        yield entry;
                    }
                    if last {
                        break 'catch_up;
                    }
                }
            }
        }
    }

    /// Makes sure that one task, and only one, attends to the run.
    fn launch(&self, id: &str, cancel: bool) -> Live {
        let mut all = self.0.live.lock();
        let attended = all.contains_key(id);
        let live = all.entry(id.into()).or_insert_with(|| {
            let journal = Arc::new(Journal::new(id.into(), self.0.db.clone(), self.0.watchers.clone()));
            Live { journal, cancel: CancellationToken::new(), gone: CancellationToken::new() }
        });
        if cancel {
            live.cancel.cancel();
        }
        if !attended {
            let (shared, live) = (self.0.clone(), live.clone());
            self.0.tasks.spawn(async move {
                if let Err(fault) = shared.attend(&live).await {
                    // The log itself cannot be written. Watchers must not wait for ever.
                    live.journal.announce(Event::State { state: RunState::Failed, fault: Some(fault) });
                }
                shared.live.lock().remove(&live.journal.id);
                live.gone.cancel();
            });
        }
        live.clone()
    }
}

impl Shared {
    async fn attend(&self, live @ Live { journal, cancel, .. }: &Live) -> Result<()> {
        if self.stopping.is_cancelled() {
            return Ok(());
        }
        let id = journal.id.clone();
        let (info, (input, budget), entries) = self
            .db
            .read(move |db| Ok((log::get(db, &id)?, log::orders(db, &id)?, log::events(db, &id, 0)?)))
            .await?;
        if info.state.is_final() {
            return Ok(());
        }
        let driver = self.drivers.lock().get(&*info.kind).cloned();
        let driver = driver.ok_or_else(|| Fault::not_found("kind of run", &info.kind))?;
        let run = Run::resume(journal.clone(), input.clone(), budget, entries);
        if info.state == RunState::Waiting && !cancel.is_cancelled() {
            run.go_on().await?;
        }
        let keep_saving = async {
            loop {
                tokio::time::sleep(SAVE_TEXT_EVERY).await;
                if let Err(fault) = journal.save_text().await {
                    break fault;
                }
            }
        };
        let (state, fault) = tokio::select! {
            biased;
            () = cancel.cancelled() => (RunState::Cancelled, None),
            () = self.stopping.cancelled() => return journal.save_text().await,
            fault = keep_saving => (RunState::Failed, Some(fault)),
            outcome = AssertUnwindSafe(driver.drive(&run)).catch_unwind() => {
                match outcome.unwrap_or_else(|_| Err(Fault::internal("the run panicked"))) {
                    Ok(()) => (RunState::Done, None),
                    Err(fault) => (RunState::Failed, Some(fault)),
                }
            }
        };
        self.end(live, driver, Ending { run: info.id, input, state, fault }).await
    }

    /// While the disk refuses it, the ending and the unsaved text are held, and watchers are told why.
    async fn end(&self, live: &Live, driver: Arc<dyn Driver>, ending: Ending) -> Result<()> {
        let ending = Arc::new(ending);
        loop {
            let event = Event::State { state: ending.state, fault: ending.fault.clone() };
            let (driver, ending) = (driver.clone(), ending.clone());
            match live.journal.commit(Some(event), move |tx| driver.settle(tx, &ending)).await {
                Err(fault) if fault.code == Code::Storage && !live.cancel.is_cancelled() => {
                    if self.stopping.is_cancelled() {
                        return Ok(());
                    }
                    live.journal.announce(Event::State { state: RunState::Failed, fault: Some(fault) });
                    self.stopping.run_until_cancelled(tokio::time::sleep(TRY_ENDING_EVERY)).await;
                }
                outcome => return outcome,
            }
        }
    }
}
