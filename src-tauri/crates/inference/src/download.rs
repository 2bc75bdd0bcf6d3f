//! Getting a model onto the disk, once for all who ask, and saying how far that is.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use baleen_encoder::{RECIPE_FILES, Recipe, TOKENIZER, WEIGHTS};
use baleen_store::{Fault, Result, Topic};
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use schemars::JsonSchema;
use serde::Serialize;
use ts_rs::TS;

use crate::faults::{not_downloaded, unusable};
use crate::hub::Repository;
use crate::{Embedder, ModelId};

const ANNOUNCE_EVERY: Duration = Duration::from_millis(250);
/// How long a download that nobody waits for stays failed.
const UNASKED_RETRY_AFTER: Duration = Duration::from_secs(5 * 60);

static IS_METERED: OnceLock<fn() -> bool> = OnceLock::new();

/// For a phone: no download begins while `is_metered` says so, since a model is hundreds of megabytes.
pub fn spare_metered_networks(is_metered: fn() -> bool) {
    IS_METERED.get_or_init(|| is_metered);
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum ModelState {
    Absent,
    Downloading,
    Ready,
    Failed,
    #[default]
    Off,
}

#[derive(Clone, Debug, Default)]
pub struct ModelStatus {
    pub state: ModelState,
    pub downloaded_bytes: u64,
    pub total_bytes: u64,
    pub fault: Option<Fault>,
}

type Attempt = Shared<BoxFuture<'static, Result<()>>>;

#[derive(Default)]
pub(crate) struct Download {
    under_way: Option<Attempt>,
    downloaded_bytes: u64,
    total_bytes: u64,
    /// Of the last try to download the model or to load it.
    failure: Option<(Fault, Instant)>,
}

impl Embedder {
    /// Whether the model is on the disk.
    pub fn is_ready(&self, model: &ModelId) -> bool {
        self.folder_of(model).join(WEIGHTS).is_file()
    }

    /// Makes one try to download the model, going on from where the last one stopped.
    /// The download outlives a caller who leaves.
    pub async fn ensure(&self, model: &ModelId) -> Result<()> {
        if self.is_ready(model) { Ok(()) } else { self.attempt(model).await }
    }

    /// Begins a download for a caller who can do without the model for now.
    pub fn prefetch(&self, model: &ModelId) {
        let failed =
            self.0.downloads.lock().get(model).and_then(|download| Some(download.failure.as_ref()?.1));
        if failed.is_none_or(|failed| failed.elapsed() > UNASKED_RETRY_AFTER) && !self.is_ready(model) {
            drop(self.attempt(model));
        }
    }

    pub fn status(&self, model: &ModelId) -> ModelStatus {
        let (is_ready, downloads, none) =
            (self.is_ready(model), self.0.downloads.lock(), Download::default());
        let download = downloads.get(model).unwrap_or(&none);
        let failure = download.failure.as_ref().filter(|_| download.under_way.is_none());
        let state = match (&download.under_way, failure) {
            (Some(_), _) => ModelState::Downloading,
            (None, Some(_)) => ModelState::Failed,
            (None, None) if is_ready => ModelState::Ready,
            (None, None) => ModelState::Absent,
        };
        let Download { downloaded_bytes, total_bytes, .. } = *download;
        ModelStatus { state, downloaded_bytes, total_bytes, fault: failure.map(|(fault, _)| fault.clone()) }
    }

    pub(crate) fn note_outcome(&self, model: &ModelId, fault: Option<&Fault>) {
        let failure = fault.map(|fault| (fault.clone(), Instant::now()));
        let before = self.update(model, |download| std::mem::replace(&mut download.failure, failure));
        if before.as_ref().map(|(fault, _)| fault) != fault {
            self.announce();
        }
    }

    fn attempt(&self, model: &ModelId) -> Attempt {
        let begin = || {
            let (embedder, model) = (self.clone(), model.clone());
            let task = tokio::spawn(async move {
                embedder.announce();
                let outcome = embedder.download(&model).await;
                embedder.note_outcome(&model, outcome.as_ref().err());
                embedder.update(&model, |download| download.under_way = None);
                embedder.announce();
                outcome
            });
            task.map(|joined| joined.map_err(Fault::internal)?).boxed().shared()
        };
        self.update(model, |download| download.under_way.get_or_insert_with(begin).clone())
    }

    /// The weights come last, and each file gets its name only once it is checked.
    async fn download(&self, model: &ModelId) -> Result<()> {
        if model.own_folder().is_some() {
            return Err(unusable(model, format!("there is no {WEIGHTS} in that folder")));
        }
        if IS_METERED.get().is_some_and(|is_metered| is_metered()) {
            return Err(not_downloaded(model, "the connection is metered, so it waits for Wi-Fi"));
        }
        let settings = self.0.settings.get();
        let repository = Repository::open(&settings.model_hub, model).await?;
        let needed = |name| repository.file(name).ok_or_else(|| unusable(model, format!("it has no {name}")));
        let mut files: Vec<_> = RECIPE_FILES.iter().filter_map(|name| repository.file(name)).collect();
        files.extend([needed(TOKENIZER)?, needed(WEIGHTS)?]);
        let folder = self.folder_of(model);
        let _lock = lock(&folder).await?;
        if self.is_ready(model) {
            return Ok(());
        }
        let total_bytes = files.iter().fold(0, |total, file| file.size.saturating_add(total));
        let (mut before, mut announced) = (0, Instant::now());
        for file in files {
            if file.path == TOKENIZER {
                Recipe::read(&folder).map_err(|cause| unusable(model, cause))?;
            }
            let progress = |bytes| {
                self.update(model, |download| {
                    (download.downloaded_bytes, download.total_bytes) = (before + bytes, total_bytes);
                });
                if announced.elapsed() > ANNOUNCE_EVERY {
                    announced = Instant::now();
                    self.announce();
                }
            };
            repository.fetch(file, &folder.join(&file.path), progress).await?;
            before += file.size;
        }
        Ok(())
    }

    fn update<T>(&self, model: &ModelId, change: impl FnOnce(&mut Download) -> T) -> T {
        change(self.0.downloads.lock().entry(model.clone()).or_default())
    }

    fn announce(&self) {
        self.0.feed.publish(Topic::Embedding, None);
    }
}

/// Two Baleens may share a folder of models.
async fn lock(folder: &Path) -> Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::create(folder.join(".lock"))?;
    loop {
        match baleen_store::try_lock(&file) {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => tokio::time::sleep(ANNOUNCE_EVERY).await,
            Err(TryLockError::Error(error)) => return Err(error.into()),
        }
    }
}
