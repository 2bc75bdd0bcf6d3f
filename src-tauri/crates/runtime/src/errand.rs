//! Which work deserves a notification: what the user began in the window, and did not stop.
//! A terminal's question or a change in a watched folder is nobody's errand.

use baleen_library::DocumentState;
use baleen_runs::{Event, RunState};
use baleen_store::Result;
use futures_util::TryStreamExt;
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;

use crate::local::Route;

/// It holds none of the user's words, because a lock screen may show it and the desktop may keep it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum News {
    Answered,
    AnswerFailed,
    /// With the number of files that could not be read.
    Imported {
        failed: usize,
    },
    ImportFailed,
}

pub struct Errand {
    is_answer: bool,
    started: Started,
}

#[derive(Deserialize)]
struct Started {
    run: String,
    #[serde(default)]
    documents: Vec<Outcome>,
}

#[derive(Deserialize)]
struct Outcome {
    id: String,
    state: DocumentState,
}

impl Errand {
    /// The errand that a command began, if it began one.
    pub fn of(command: &str, output: &RawValue) -> Option<Self> {
        let is_answer = match command {
            "chat.send" | "chat.retry" | "dead_letters.retry" => true,
            "documents.add" | "folders.watch" => false,
            _ => return None,
        };
        Some(Self { is_answer, started: serde_json::from_str(output.get()).ok()? })
    }

    /// Waits for the end. There is no news if the run was cancelled, or if `is_seen` says so then.
    pub async fn news(self, route: &Route, is_seen: impl FnOnce() -> bool) -> Result<Option<News>> {
        let (mut entries, mut last) = (route.watch(&self.started.run).await?, RunState::Running);
        while let Some(entry) = entries.try_next().await? {
            if let Event::State { state, .. } = entry.event {
                last = state;
            }
        }
        Ok(match (last, self.is_answer) {
            _ if is_seen() => None,
            (RunState::Done, true) => Some(News::Answered),
            (RunState::Failed, true) => Some(News::AnswerFailed),
            (RunState::Done, false) => Some(News::Imported { failed: self.failed_files(route).await }),
            (RunState::Failed, false) => Some(News::ImportFailed),
            _ => None,
        })
    }

    async fn failed_files(&self, route: &Route) -> usize {
        let mut failed = 0;
        for Outcome { id, .. } in &self.started.documents {
            // One that is gone was deleted meanwhile.
            let now = route.ask::<Outcome>("documents.get", json!({"id": id})).await;
            failed += usize::from(now.is_ok_and(|now| now.state == DocumentState::Failed));
        }
        failed
    }
}
