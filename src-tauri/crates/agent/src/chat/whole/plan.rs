//! How a file is divided into parts.

use baleen_library::{Document, passages};
use baleen_models::estimate_tokens;
use baleen_store::{Code, Connection, Fault, Result};
use baleen_workspace::Whole;
use schemars::JsonSchema;
use serde::Serialize;
use ts_rs::TS;

use crate::chat::answer::input_limit;
use crate::chat::context::{MARKER_TOKENS, MAX_WHOLE_TOKENS};

const MAX_PARTS: usize = 200;
/// About 16 KB, whose translation most models can write in one reply.
const MAX_TRANSLATED_TOKENS: usize = 5400;
const INSTRUCTION_TOKENS: usize = 500;

#[derive(Debug, Serialize, JsonSchema, TS)]
pub struct Plan {
    /// Each is one call. A summary of several takes at least one more, to combine them.
    pub parts: u32,
    /// The file's size as it is sent, estimated on the high side.
    pub tokens: u32,
}

/// A row of passages, or of notes on them, to be taken a few at a time.
pub(super) struct Division {
    /// The tokens of each.
    pub costs: Vec<usize>,
    /// The tokens that a part may hold.
    pub size: usize,
    /// How many a part holds, whatever they cost.
    pub least: usize,
}

impl Division {
    pub fn of_file(db: &Connection, file: &Document, task: Whole, window: usize) -> Result<Self> {
        let size = match task {
            // The translation shares the window, and may take twice the tokens of its source.
            Whole::Translate => (window.saturating_sub(INSTRUCTION_TOKENS) / 3).min(MAX_TRANSLATED_TOKENS),
            Whole::Summarise => input_limit(window).saturating_sub(INSTRUCTION_TOKENS).min(MAX_WHOLE_TOKENS),
        };
        if file.passages == 0 {
            let message = format!("No text was read from \"{}\".", file.name);
            return Err(Fault::new(Code::FileNoText, message).detail(&file.name));
        }
        let too_long = || {
            let message = format!(
                "\"{}\" would take more than {MAX_PARTS} parts with this model. Split the file.",
                file.name
            );
            Fault::new(Code::TooLarge, &message).detail(message)
        };
        // A text far over the limit is not even loaded.
        if estimate_tokens(file.text_bytes as usize) > size * MAX_PARTS {
            return Err(too_long());
        }
        let text = passages::read(db, file, 1, u32::MAX)?;
        let costs = text.iter().map(|passage| estimate_tokens(passage.text.len()) + MARKER_TOKENS).collect();
        let division = Self { costs, size, least: 1 };
        if division.parts_from(0) > MAX_PARTS { Err(too_long()) } else { Ok(division) }
    }

    /// Two at least are combined, so that each round leaves fewer.
    pub fn of_notes(notes: &[String], size: usize) -> Self {
        Self { costs: notes.iter().map(|note| estimate_tokens(note.len())).collect(), size, least: 2 }
    }

    pub fn plan(&self) -> Plan {
        Plan { parts: self.parts_from(0) as u32, tokens: self.costs.iter().sum::<usize>() as u32 }
    }

    /// Where the part that begins at `start` ends.
    pub fn end(&self, start: usize) -> usize {
        let mut spent = 0;
        let fitting = self.costs[start..].iter().take_while(|&&cost| {
            spent += cost;
            spent <= self.size
        });
        (start + fitting.count().max(self.least)).min(self.costs.len())
    }

    pub fn parts_from(&self, start: usize) -> usize {
        let next = |&start: &usize| (start < self.costs.len()).then(|| self.end(start));
        std::iter::successors(Some(start), next).count() - 1
    }

    pub fn can_shrink(&self, start: usize) -> bool {
        self.end(start) - start > self.least
    }

    /// Makes this part, and those after it, half as large as it was.
    pub fn shrink(&mut self, start: usize) {
        self.size = self.costs[start..self.end(start)].iter().sum::<usize>() / 2;
    }
}
