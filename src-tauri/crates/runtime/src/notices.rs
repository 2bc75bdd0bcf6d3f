use baleen_runs::Entry;
use baleen_store::{Change, Topic};
use futures_util::Stream;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Runtime;

/// An item of the one stream that each client listens to.
#[derive(Debug, Serialize, Deserialize, JsonSchema, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Notice {
    /// With no `id`, anything under the topic may have changed.
    Changed {
        topic: Topic,
        id: Option<String>,
    },
    Run {
        entry: Entry,
    },
    /// First on every stream, and again whenever notices were missed: fetch everything anew.
    Reset,
}

impl Runtime {
    /// Ends when the runtime stops.
    pub fn notices(&self) -> impl Stream<Item = Notice> + Send + use<> {
        let (mut entries, mut changes, stopping) =
            (self.run_entries.subscribe(), self.feed.subscribe(), self.stopping.clone());
        async_stream::stream! {
            yield Notice::Reset;
            loop {
                let notice = tokio::select! {
                    biased;
                    () = stopping.cancelled() => break,
                    entry = entries.recv() => entry.map(|entry| Notice::Run { entry }),
                    change = changes.recv() => change.map(|Change { topic, id }| Notice::Changed { topic, id }),
                };
                yield notice.unwrap_or_else(|_| {
                    (entries, changes) = (entries.resubscribe(), changes.resubscribe());
                    Notice::Reset
                });
            }
        }
    }
}
