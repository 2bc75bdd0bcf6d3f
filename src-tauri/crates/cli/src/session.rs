//! A command's connection to the process that owns the data.

use std::pin::pin;

use baleen_runs::{Entry, Event, RunState};
use baleen_runtime::Via;
use baleen_runtime::local::Client;
use baleen_store::settings::Overrides;
use baleen_store::{Code, Fault, Folder, Result};
use futures_util::TryStreamExt;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub const BACKGROUND_COMMAND: &str = "background-owner";

pub struct Session(Client);

impl Session {
    pub async fn with<T>(work: impl AsyncFnOnce(&Self) -> Result<T>) -> Result<T> {
        let summon = || {
            let mut command = tokio::process::Command::new(std::env::current_exe()?);
            command.arg(BACKGROUND_COMMAND);
            Ok(command)
        };
        let session = Self(Client::new(Folder::locate()?, Via::Terminal, Some(summon)));
        let outcome = work(&session).await;
        session.0.close().await;
        outcome
    }

    pub async fn call<T: DeserializeOwned>(&self, command: &str, input: Value) -> Result<T> {
        Ok(serde_json::from_str(self.0.call(command, input).await?.get())?)
    }

    /// For a command that is about to call a model.
    pub async fn insist_on_own_environment(&self) -> Result<()> {
        self.0.insist_on(Overrides::from_environment()?).await
    }

    /// Follows a run to its end, and fails if the run does. Ctrl-C cancels it.
    pub async fn follow(&self, run: &str, mut on_event: impl FnMut(&Event) -> Result<()>) -> Result<()> {
        let mut entries = pin!(self.0.watch(run, 0));
        let mut interrupt = pin!(tokio::signal::ctrl_c());
        let mut ending =
            Err(Fault::new(Code::Conflict, "Stopped before the end. What was done so far is kept."));
        loop {
            let entry = tokio::select! {
                entry = entries.try_next() => entry?,
                _ = &mut interrupt => return self.call::<Value>("runs.cancel", json!({"id": run})).await.and(ending),
            };
            match entry {
                None => return ending,
                Some(Entry { event: Event::State { state: RunState::Done, .. }, .. }) => ending = Ok(()),
                Some(Entry { event: Event::State { fault: Some(fault), .. }, .. }) => ending = Err(fault),
                Some(Entry { event, .. }) => on_event(&event)?,
            }
        }
    }

    /// A background owner ends with its last client, which would leave a run that a call started unfinished.
    pub async fn outlast_own_runs(&self, output: &Value) -> Result<()> {
        match output["run"].as_str() {
            Some(run) if self.call::<Value>("app.status", json!({})).await?["host"] == "background" => {
                self.follow(run, |_| Ok(())).await
            }
            _ => Ok(()),
        }
    }
}
