use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::broadcast;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Status,
    Settings,
    Models,
    Projects,
    Documents,
    Embedding,
    Conversations,
    Usage,
    Traces,
    Keys,
    Devices,
}

/// Says what to fetch again. With no `id`, anything under the topic may have changed.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub topic: Topic,
    pub id: Option<String>,
}

#[derive(Clone)]
pub struct Feed(broadcast::Sender<Change>);

impl Default for Feed {
    fn default() -> Self {
        Self(broadcast::channel(1024).0)
    }
}

impl Feed {
    pub fn publish(&self, topic: Topic, id: Option<String>) {
        // Sending fails only when nobody listens.
        let _ = self.0.send(Change { topic, id });
    }

    pub fn subscribe(&self) -> broadcast::Receiver<Change> {
        self.0.subscribe()
    }
}
