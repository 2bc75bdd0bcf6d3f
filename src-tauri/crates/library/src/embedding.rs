//! Gives passages their vectors, behind the keyword index. Each batch is committed with its
//! content's progress, so the work goes on after a restart. Each model has a progress of its own.

use std::time::Duration;

use baleen_inference::{Embedder, ModelId, Purpose};
use baleen_runs::{Driver, Ending, NewRun, Run};
use baleen_store::{Connection, Fault, Query, Result, Topic, Tx};
use futures_util::future::BoxFuture;
use tokio::sync::Notify;

use crate::passages::{self, row_id, rows_of};
use crate::{Library, Passage, vectors};

pub(crate) const KIND: &str = "embed";
/// Passages embedded and committed at once.
pub const BATCH: u32 = 32;
const MAX_TITLE_BYTES: usize = 300;
const FIRST_RETRY: Duration = Duration::from_secs(30);
const LONGEST_RETRY: Duration = Duration::from_secs(15 * 60);

pub(crate) struct Meanings {
    pub embedder: Embedder,
    /// There may be something new to embed.
    pub changed: Notify,
    /// One batch at a time, whoever asks.
    turn: tokio::sync::Mutex<()>,
}

impl Meanings {
    pub fn new(embedder: Embedder) -> Self {
        Self { embedder, changed: Notify::new(), turn: Default::default() }
    }
}

#[derive(Default)]
pub struct EmbeddingProgress {
    /// The one that has passages left to embed, or else the library's own. None when search by meaning is off.
    pub model: Option<ModelId>,
    pub passages: u64,
    pub embedded: u64,
}

impl EmbeddingProgress {
    fn is_finished(&self) -> bool {
        self.model.is_none() || self.embedded == self.passages
    }
}

/// Consecutive passages of one content.
struct Stretch {
    content: i64,
    /// The content's first line with its break, if that is short enough to be a title.
    title: Option<String>,
    passages: Vec<Passage>,
}

impl Stretch {
    /// What the model reads of a passage. One from the middle of a text often does not say what it is about,
    /// and would be a little near to every question, so the title goes before it where there is room.
    fn pieces(&self, Passage { number, text, .. }: &Passage, window_bytes: usize) -> Vec<String> {
        match self.title.as_ref().filter(|title| *number > 1 && title.len() + text.len() <= window_bytes) {
            Some(title) => vec![format!("{title}{text}")],
            None => passages::split_evenly(text, window_bytes).map(str::to_owned).collect(),
        }
    }
}

impl Library {
    pub async fn embedding_progress(&self) -> Result<EmbeddingProgress> {
        let library = self.clone();
        self.0.db.read(move |db| library.progress(db)).await
    }

    fn progress(&self, db: &Connection) -> Result<EmbeddingProgress> {
        let passages =
            db.value::<f64>("SELECT total(passages) FROM searchable", [])?.unwrap_or_default() as u64;
        let mut all = Vec::new();
        for model in self.needed_models(db)? {
            let reached = "SELECT total(reached) FROM embedded WHERE model = ?";
            let embedded = db.value::<f64>(reached, [model.as_str()])?.unwrap_or_default() as u64;
            all.push(EmbeddingProgress { model: Some(model), passages, embedded });
        }
        let first_unfinished = all.into_iter().min_by_key(EmbeddingProgress::is_finished);
        Ok(first_unfinished.unwrap_or(EmbeddingProgress { passages, ..EmbeddingProgress::default() }))
    }

    /// Starts a run that ends when every passage has its vector, unless each has or needs none.
    pub async fn start_embedding(&self) -> Result<Option<String>> {
        if self.embedding_progress().await?.is_finished() {
            return Ok(None);
        }
        let runs = self.0.runs.clone();
        self.0.db.write(move |tx| runs.start(tx, NewRun { kind: KIND, ..NewRun::default() })).await.map(Some)
    }

    /// Embeds whatever lacks a vector, as documents and settings change. Never ends.
    pub async fn keep_embedded(&self) {
        let (mut settings, mut pause) = (self.0.settings.watch(), FIRST_RETRY);
        loop {
            // Neither a change of model nor a new document must wait for another model's download.
            let fetched = tokio::select! {
                fetched = self.fetch_model() => fetched,
                Ok(()) = settings.changed() => continue,
                () = self.0.meanings.changed.notified() => continue,
            };
            let outcome = match fetched {
                Ok(Some(model)) => self.embed_batch(model).await.map(|()| true),
                idle => idle.map(|_| false),
            };
            if matches!(outcome, Ok(true)) {
                pause = FIRST_RETRY;
                continue;
            }
            // The embedder's status shows the fault.
            tokio::select! {
                () = self.0.meanings.changed.notified() => {}
                Ok(()) = settings.changed() => {}
                () = tokio::time::sleep(pause), if outcome.is_err() => pause = LONGEST_RETRY.min(pause * 2),
            }
        }
    }

    /// The model that has passages left to embed, once it is on the disk.
    async fn fetch_model(&self) -> Result<Option<ModelId>> {
        let progress = self.embedding_progress().await?;
        let Some(model) = progress.model.clone().filter(|_| !progress.is_finished()) else { return Ok(None) };
        self.0.meanings.embedder.ensure(&model).await.map(|()| Some(model))
    }

    async fn embed_batch(&self, model: ModelId) -> Result<()> {
        let Meanings { embedder, turn, .. } = &self.0.meanings;
        let (_turn, own) = (turn.lock().await, model.clone());
        let batch = self.0.db.read(move |db| next_batch(db, own.as_str())).await?;
        let window = embedder.window_bytes(&model);
        let (mut rows, mut texts) = (Vec::new(), Vec::new());
        for stretch in &batch {
            for passage in &stretch.passages {
                for piece in stretch.pieces(passage, window) {
                    rows.push(row_id(stretch.content, passage.number));
                    texts.push(piece);
                }
            }
        }
        let vectors = embedder.embed(&model, Purpose::Passage, texts).await?;
        let vectors: Vec<_> = rows.into_iter().zip(vectors).collect();
        let offered = embedder.offered();
        let keep = move |tx: &Tx| {
            let by_content = vectors.chunk_by(|a, b| passages::locate(a.0).0 == passages::locate(b.0).0);
            for vectors in by_content {
                forget_other_models(tx, passages::locate(vectors[0].0).0, &offered)?;
                keep_vectors(tx, model.as_str(), vectors)?;
            }
            tx.changed(Topic::Embedding, None);
            Ok(())
        };
        self.0.db.write(keep).await
    }
}

/// The newest documents first, since they are the ones about to be asked about.
fn next_batch(db: &Connection, model: &str) -> Result<Vec<Stretch>> {
    let unfinished = "SELECT s.content, coalesce(reached, 0) AS done
                      FROM searchable s LEFT JOIN embedded e ON model = ?1 AND e.content = s.content
                      WHERE done < passages ORDER BY s.content DESC LIMIT ?2";
    let (mut batch, mut room) = (Vec::new(), BATCH);
    for (content, done) in db.all(unfinished, (model, BATCH), |row| <(i64, u32)>::try_from(row))? {
        let passages = passages::of_content(db, content, done + 1, room)?;
        if passages.is_empty() {
            return Err(Fault::internal("a document lacks some of its passages"));
        }
        room -= passages.len() as u32;
        batch.push(Stretch { content, title: title(db, content)?, passages });
        if room == 0 {
            break;
        }
    }
    Ok(batch)
}

fn title(db: &Connection, content: i64) -> Result<Option<String>> {
    let opening = passages::of_content(db, content, 1, 1)?;
    let line = opening.first().and_then(|first| first.text.trim_start().split_inclusive('\n').next());
    Ok(line.filter(|line| line.len() <= MAX_TITLE_BYTES).map(str::to_owned))
}

/// Stores the vectors of a content's next passages, unless it has been erased meanwhile.
pub fn keep_vectors(db: &Connection, model: &str, vectors: &[(i64, Vec<f32>)]) -> Result<()> {
    let Some((content, reached)) = vectors.last().map(|(row, _)| passages::locate(*row)) else {
        return Ok(());
    };
    let advance = "REPLACE INTO embedded SELECT ?, content, ? FROM searchable WHERE content = ?";
    if db.run(advance, (model, reached, content))? == 0 {
        return Ok(());
    }
    vectors::insert(db, model, vectors)
}

/// The default models keep their vectors side by side, so a library whose languages come and go loses no work.
fn forget_other_models(db: &Connection, content: i64, offered: &[ModelId]) -> Result<()> {
    for model in db.column::<String>("SELECT model FROM embedded WHERE content = ?", [content])? {
        if offered.iter().all(|offered| offered.as_str() != model) {
            db.run("DELETE FROM embedded WHERE model = ? AND content = ?", (&model, content))?;
            vectors::erase(db, rows_of(content), Some(&model))?;
        }
    }
    Ok(())
}

/// The run of [`Library::start_embedding`].
pub(crate) struct Embedding(pub Library);

impl Driver for Embedding {
    fn drive<'a>(&'a self, run: &'a Run) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            while let Some(model) = self.0.fetch_model().await? {
                self.0.embed_batch(model).await?;
                let EmbeddingProgress { passages, embedded, .. } = self.0.embedding_progress().await?;
                run.progress(embedded as u32, passages as u32).await?;
            }
            Ok(())
        })
    }

    fn settle(&self, _: &Tx, _: &Ending) -> Result<()> {
        Ok(())
    }
}
