use baleen_store::utf16_len;

use crate::{Channel, Piece};

/// A run's text, put together from pieces that may overlap or repeat.
#[derive(Default)]
pub struct Transcript(Vec<StepText>);

#[derive(Default)]
struct StepText {
    step: String,
    attempt: u32,
    /// For each channel, the text and its length in UTF-16 code units.
    channels: [(String, u32); 2],
}

impl Transcript {
    /// Adds a piece and returns the part of it that is new.
    pub fn add<'a>(&mut self, piece: &'a Piece) -> &'a str {
        let index = self.0.iter().position(|known| known.step == piece.step).unwrap_or_else(|| {
            self.0.push(StepText { step: piece.step.clone(), ..StepText::default() });
            self.0.len() - 1
        });
        let step = &mut self.0[index];
        if piece.attempt > step.attempt {
            (step.attempt, step.channels) = (piece.attempt, Default::default());
        }
        let (text, length) = &mut step.channels[piece.channel as usize];
        if piece.attempt < step.attempt || piece.offset > *length {
            return "";
        }
        let mut position = piece.offset;
        let fresh = piece.text.trim_start_matches(|c: char| {
            position += c.len_utf16() as u32;
            position <= *length
        });
        text.push_str(fresh);
        *length += utf16_len(fresh);
        fresh
    }

    /// Every step's text on `channel`, with a blank line between steps.
    pub fn text(&self, channel: Channel) -> String {
        let texts = self.0.iter().map(|step| &*step.channels[channel as usize].0);
        texts.filter(|text| !text.trim().is_empty()).collect::<Vec<_>>().join("\n\n")
    }
}
