use std::ops::Deref;
use std::sync::Arc;

use baleen_inference::Embedder;
use baleen_models::Models;
use baleen_runs::Entry;
use baleen_store::settings::Overrides;
use baleen_store::{Blobs, Fault, Feed, Folder, Result, Secret, Secrets, SettingsStore, Topic};
use futures_util::Stream;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::broadcast;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use ts_rs::TS;

use crate::Keys;
use crate::lan::{Certificates, Devices};
use crate::storage::Services;

/// The kind of process that owns the data folder.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Host {
    Desktop,
    Server,
    /// Started by a command. It opens no port and ends with its last client.
    Background,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum PortState {
    Off,
    Listening { url: String, lan_url: Option<String> },
    Taken { port: u16, suggestion: Option<u16> },
}

#[derive(Clone)]
pub struct Runtime(Arc<Parts>);

/// What works without the database.
pub struct Parts {
    pub host: Host,
    pub folder: Folder,
    pub settings: SettingsStore,
    pub models: Models,
    pub embedder: Embedder,
    pub blobs: Blobs,
    pub token: Secret,
    pub keys: Keys,
    pub devices: Devices,
    pub certificates: Certificates,
    /// Cancelled when the runtime begins to stop.
    pub stopping: CancellationToken,
    /// The port's connections. The ledger stays open until they have ended.
    pub connections: TaskTracker,
    pub(crate) feed: Feed,
    pub(crate) run_entries: broadcast::Sender<Entry>,
    /// What needs the database, or why that cannot be used.
    pub(crate) services: Mutex<Result<Services>>,
    /// Held while the database is being swapped or closed.
    pub(crate) swapping: tokio::sync::Mutex<()>,
    pub(crate) port: Mutex<PortState>,
}

impl Deref for Runtime {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

impl Runtime {
    /// Only the folder's owner may call this. A damaged database is no failure: the runtime reports it.
    pub(crate) async fn open(folder: Folder, overrides: Overrides, host: Host) -> Result<Self> {
        let feed = Feed::default();
        let settings = SettingsStore::open(&folder, overrides, feed.clone())?;
        let secrets = Secrets::open(&folder, settings.get().secret_storage)?;
        let runtime = Self(Arc::new(Parts {
            host,
            token: settings.get().auth_token.clone().map_or_else(|| secrets.access_token(), Ok)?,
            models: Models::new(settings.clone(), secrets),
            embedder: Embedder::new(settings.clone(), &folder, feed.clone()),
            keys: Keys::open(&folder, feed.clone())?,
            devices: Devices::open(&folder, feed.clone())?,
            certificates: Certificates::new(&folder, settings.clone()),
            blobs: Blobs::of(&folder),
            folder,
            settings,
            stopping: CancellationToken::new(),
            connections: TaskTracker::new(),
            feed,
            run_entries: broadcast::channel(2048).0,
            services: Mutex::new(Err(Fault::internal("the database is not open yet"))),
            swapping: Default::default(),
            port: Mutex::new(PortState::Off),
        }));
        runtime.open_storage().await?;
        Ok(runtime)
    }

    pub fn set_port(&self, state: PortState) {
        if std::mem::replace(&mut *self.port.lock(), state.clone()) != state {
            self.feed.publish(Topic::Status, None);
        }
    }

    /// A run's numbered events from `from`, with live text between them, until it ends.
    pub async fn watch(
        &self,
        run: &str,
        from: u32,
    ) -> Result<impl Stream<Item = Result<Entry>> + Send + use<>> {
        let runs = self.services()?.runs;
        runs.get(run).await?;
        Ok(runs.watch(run, from))
    }

    /// Fails, with the reason, unless the database answers and a model is connected.
    pub async fn check_ready(&self) -> Result<()> {
        self.services()?.runs.list(baleen_store::Paging::new(None, Some(1))).await?;
        self.models.default_model().await.map(drop)
    }
}
