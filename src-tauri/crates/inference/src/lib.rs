//! Models on the device: which one serves, its download, and its time in memory.

mod choice;
mod download;
mod faults;
mod hub;
mod resident;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use baleen_store::{Feed, Folder, Result, SettingsStore};
use parking_lot::Mutex;

pub use baleen_encoder::Embedding;
pub use choice::{Languages, ModelId};
pub use download::{ModelState, ModelStatus, spare_metered_networks};

/// A longer query is cut, since somebody is waiting for it.
const MAX_QUERY_BYTES: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Query,
    Passage,
    /// With no prefix of the model's.
    Plain,
}

#[derive(Clone)]
pub struct Embedder(Arc<Shared>);

struct Shared {
    settings: SettingsStore,
    default_folder: PathBuf,
    feed: Feed,
    downloads: Mutex<HashMap<ModelId, download::Download>>,
    residents: resident::Residents,
}

impl Embedder {
    /// Touches neither the disk nor the network.
    pub fn new(settings: SettingsStore, folder: &Folder, feed: Feed) -> Self {
        Self(Arc::new(Shared {
            settings,
            default_folder: folder.join("models"),
            feed,
            downloads: Default::default(),
            residents: Default::default(),
        }))
    }

    /// Vectors of unit length. It never downloads, and dropping the future stops the work.
    pub async fn embed(
        &self,
        model: &ModelId,
        purpose: Purpose,
        texts: Vec<String>,
    ) -> Result<Vec<Vec<f32>>> {
        let embeddings = self.embed_and_count(model, purpose, texts).await?;
        Ok(embeddings.into_iter().map(|embedding| embedding.vector).collect())
    }

    pub async fn embed_and_count(
        &self,
        model: &ModelId,
        purpose: Purpose,
        mut texts: Vec<String>,
    ) -> Result<Vec<Embedding>> {
        if purpose == Purpose::Query {
            texts.iter_mut().for_each(|text| text.truncate(text.floor_char_boundary(MAX_QUERY_BYTES)));
        }
        self.resident(model).await?.embed(purpose, texts).await
    }
}
