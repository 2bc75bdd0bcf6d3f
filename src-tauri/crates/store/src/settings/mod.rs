//! One typed structure, built in layers: defaults, what the user saved, then environment and flags.

mod embedding;
mod lan_address;
mod overrides;
mod spend;
mod values;

use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Map, Value};
use tokio::sync::watch;

pub use embedding::EmbeddingModel;
pub use lan_address::LanAddress;
pub use overrides::Overrides;
pub use spend::{Cap, CapScope, Period, Price};
pub use values::{
    BaseUrl, Language, OcrMode, ProviderName, ProviderSettings, Router, SecretStorage, Settings, Theme,
    WireFormat, is_loopback,
};

use crate::{Fault, Feed, Folder, Result, Topic, blocking, from_json};

/// A file and not a table, so that the app can still show itself when the database is damaged.
const FILE: &str = "settings.json";

#[derive(Clone)]
pub struct SettingsStore(Arc<Shared>);

struct Shared {
    folder: Folder,
    overrides: Overrides,
    saved: Mutex<Map<String, Value>>,
    current: watch::Sender<Arc<Settings>>,
    feed: Feed,
}

impl SettingsStore {
    pub fn open(folder: &Folder, overrides: Overrides, feed: Feed) -> Result<Self> {
        let saved = folder.read_json(FILE)?;
        from_json::<Settings>(Value::Object(Map::clone(&saved))).map_err(|fault| {
            Fault::invalid(format!("Wrong value in {}: {fault}", folder.join(FILE).display()))
        })?;
        let current = watch::Sender::new(Arc::new(layer(&saved, &overrides)?));
        Ok(Self(Arc::new(Shared {
            folder: folder.clone(),
            overrides,
            saved: Mutex::new(saved),
            current,
            feed,
        })))
    }

    pub fn get(&self) -> Arc<Settings> {
        self.0.current.borrow().clone()
    }

    pub fn watch(&self) -> watch::Receiver<Arc<Settings>> {
        self.0.current.subscribe()
    }

    /// The settings that the environment or a flag fixes.
    pub fn locked(&self) -> Vec<String> {
        self.0.overrides.values().keys().cloned().collect()
    }

    /// Saves the fields of the JSON object that `change` makes from the current settings.
    pub async fn update(&self, change: impl FnOnce(&Settings) -> Value + Send + 'static) -> Result<()> {
        let shared = self.0.clone();
        blocking(move || {
            let mut saved = shared.saved.lock();
            let current = shared.current.borrow().clone();
            let fields: Map<String, Value> = from_json(change(&current))?;
            if let Some(key) = fields.keys().find(|key| shared.overrides.fixes(key)) {
                return Err(Fault::invalid(format!(
                    "\"{key}\" is fixed by how Baleen was started. Change it there."
                )));
            }
            let mut next = saved.clone();
            next.extend(fields);
            let settings = layer(&next, &shared.overrides)?;
            shared.folder.write(FILE, &serde_json::to_vec_pretty(&next)?)?;
            *saved = next;
            shared.current.send_replace(Arc::new(settings));
            shared.feed.publish(Topic::Settings, None);
            Ok(())
        })
        .await
    }
}

fn layer(saved: &Map<String, Value>, overrides: &Overrides) -> Result<Settings> {
    let mut fields = saved.clone();
    fields.extend(overrides.values().clone());
    let settings: Settings = from_json(Value::Object(fields))?;
    if settings.auth_disabled && !settings.bind_address().is_loopback() {
        return Err(Fault::invalid(
            "AUTH_DISABLED works only on loopback. Unset it, or turn LAN mode (HOST) off.",
        ));
    }
    Ok(settings)
}
