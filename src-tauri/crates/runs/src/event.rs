use baleen_store::Fault;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum RunState {
    Queued,
    Running,
    Waiting,
    Paused,
    Done,
    Failed,
    Cancelled,
}

impl RunState {
    pub fn is_final(self) -> bool {
        matches!(self, Self::Done | Self::Failed | Self::Cancelled)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, TS)]
pub struct RunInfo {
    pub id: String,
    pub kind: String,
    pub parent: Option<String>,
    pub state: RunState,
    pub fault: Option<Fault>,
    pub created_at: i64,
    pub updated_at: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Entry {
    pub run: String,
    /// Counts from 1. Null for text that is not on disk yet; a numbered entry will repeat it.
    pub seq: Option<u32>,
    pub at: i64,
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    State {
        state: RunState,
        fault: Option<Fault>,
    },
    StepStarted {
        step: String,
        attempt: u32,
        what: StepKind,
    },
    StepFinished {
        step: String,
        #[ts(type = "unknown")]
        output: Value,
    },
    Text(Piece),
    Progress {
        done: u32,
        total: u32,
    },
}

impl Event {
    pub fn is_final(&self) -> bool {
        matches!(self, Self::State { state, .. } if state.is_final())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum StepKind {
    Context,
    Model { model: String },
    Tool { name: String, arguments: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    Reasoning,
    Answer,
}

/// Pieces may overlap or repeat: place each at its `offset`. A higher `attempt` replaces the step's text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Piece {
    pub step: String,
    pub attempt: u32,
    pub channel: Channel,
    pub offset: u32,
    pub text: String,
}
