//! The runtime as the Android app runs it: in one process, with stand-ins for what Android provides.

mod bridge;
mod duty;
mod network;
mod scans;
mod shares;
mod uploads;

use std::path::Path;
use std::time::Duration;

use baleen_runtime::local::{Claim, Owner, Route};
use baleen_runtime::{Host, Runtime};
use baleen_store::Folder;
use baleen_store::settings::Overrides;
use futures_util::TryStreamExt;
use serde_json::{Value, json};
use tempfile::TempDir;

struct Phone {
    runtime: Runtime,
    owner: Owner,
    _data: Option<TempDir>,
}

impl Phone {
    async fn start(settings: Value) -> Self {
        let data = TempDir::new().unwrap();
        let phone = Self::start_in(data.path(), settings).await;
        Self { _data: Some(data), ..phone }
    }

    async fn start_in(data: &Path, settings: Value) -> Self {
        let mut all = json!({"embedding_model": "off", "secret_storage": "file"});
        all.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
        let overrides: Overrides = serde_json::from_value(all).unwrap();
        let claim = Owner::claim(&Folder::at(data).unwrap(), overrides, Host::Desktop).await.unwrap();
        let Claim::Won(owner) = claim else { panic!("the folder has an owner") };
        Self { runtime: owner.runtime().clone(), owner, _data: None }
    }

    async fn call(&self, command: &str, input: Value) -> Value {
        Route::Direct(self.runtime.clone()).ask(command, input).await.unwrap()
    }

    async fn finish(&self, run: &Value) {
        let entries = self.runtime.watch(run.as_str().unwrap(), 0).await.unwrap();
        patiently(entries.try_for_each(async |_| Ok(()))).await.unwrap();
    }

    /// The document, once it is read.
    async fn add(&self, name: &str, content: &[u8]) -> Value {
        let blob = self.runtime.blobs.put(content, u64::MAX).await.unwrap();
        let added = self.call("documents.add", json!({"uploads": [{"blob": blob, "name": name}]})).await;
        self.finish(&added["run"]).await;
        self.call("documents.get", json!({"id": added["documents"][0]["id"]})).await
    }

    fn stored(&self, blob: &str) -> Vec<u8> {
        std::fs::read(self.runtime.blobs.path(blob).unwrap()).unwrap()
    }
}

async fn patiently<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(120), future).await.expect("it never happened")
}
