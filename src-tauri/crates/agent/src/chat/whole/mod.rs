//! Translates or summarises all of one file, a part at a time. Each part is a step, and logs where
//! it ended, so a resumed run divides the file as the first did.

mod plan;
mod wording;

use std::collections::HashMap;
use std::ops::Range;

use baleen_library::excerpts::{self, Excerpt};
use baleen_library::{Document, documents, passages};
use baleen_models::{ChatMessage, Finish, Origin, Reply, Request};
use baleen_runs::{Channel, Entry, Event, Run, StepKind};
use baleen_store::{Code, Connection, Fault, Result};
use baleen_workspace::Whole;
use serde::{Deserialize, Serialize};

use self::plan::Division;
pub use self::plan::Plan;
use super::answer::Setting;
use super::{Chat, Orders, prompt};
use crate::call::Call;

const STEP: &str = "part";

/// A step's output.
#[derive(Clone, Serialize, Deserialize)]
struct Part {
    end: usize,
    /// The size that parts had come down to.
    size: usize,
    /// Of the file's text, which changes if it is read again.
    text_bytes: u32,
    /// Whether the reply is in the answer, and not a note for a later call.
    shown: bool,
    reply: Reply,
}

fn parts(log: &[Entry]) -> impl Iterator<Item = Result<(String, Part)>> {
    log.iter().filter_map(|entry| match &entry.event {
        Event::StepFinished { step, output } if step.starts_with(STEP) => {
            Some(Part::deserialize(output).map(|part| (step.clone(), part)).map_err(Fault::from))
        }
        _ => None,
    })
}

pub(super) fn replies(log: &[Entry]) -> Result<Vec<Reply>> {
    parts(log).map(|part| Ok(part?.1.reply)).collect()
}

/// One picture is better shown to the model, in an ordinary turn, than its text alone.
pub(super) fn is_one_picture(file: &Document) -> bool {
    file.layout.image && file.pages.is_none_or(|pages| pages == 1)
}

impl Chat {
    /// What `task` would take. It calls no model.
    pub async fn plan(
        &self,
        task: Whole,
        document: String,
        conversation: Option<String>,
        model: Option<String>,
    ) -> Result<Plan> {
        let model = self.choose_model(model, conversation).await?;
        let window = self.door.models().context_window(&model).await? as usize;
        let plan = move |db: &Connection| match documents::get(db, &document)? {
            file if is_one_picture(&file) => Ok(Plan { parts: 1, tokens: 0 }),
            file => Ok(Division::of_file(db, &file, task, window)?.plan()),
        };
        self.db.read(plan).await
    }

    pub(super) async fn go_through(
        &self,
        run: &Run,
        orders: &Orders,
        setting: &Setting,
        task: Whole,
        file: &Document,
    ) -> Result<()> {
        let window = self.door.models().context_window(&orders.model).await? as usize;
        let (conversation, id) = (orders.conversation.clone(), file.id.clone());
        let number = self.db.write(move |tx| excerpts::number(tx, &conversation, &id)).await?;
        let (measured, unfinished) = (file.clone(), orders.unfinished.clone());
        let load = move |db: &Connection| {
            let log = unfinished.map_or(Ok(Vec::new()), |run| baleen_runs::events(db, &run, 0))?;
            let mut paid = parts(&log).collect::<Result<HashMap<_, _>>>()?;
            paid.retain(|_, part| {
                part.reply.finish == Finish::Stop && part.text_bytes == measured.text_bytes
            });
            Ok((Division::of_file(db, &measured, task, window)?, paid))
        };
        let (division, paid) = self.db.read(load).await?;
        let (origin, request) = (self.origin(orders, setting), prompt::words(&setting.question));
        Job { chat: self, run, orders, origin, request, task, file, number, window, paid }.run(division).await
    }
}

struct Job<'a> {
    chat: &'a Chat,
    run: &'a Run,
    orders: &'a Orders,
    origin: Origin,
    request: &'a str,
    task: Whole,
    file: &'a Document,
    /// The file's number in the conversation.
    number: u32,
    window: usize,
    /// By step, the parts that an earlier try at this answer finished.
    paid: HashMap<String, Part>,
}

impl Job<'_> {
    /// The first round reads the file. Each later one reads the notes of the round before.
    async fn run(&self, mut division: Division) -> Result<()> {
        let mut notes = Vec::new();
        for round in 1.. {
            let (mut start, mut written) = (0, Vec::new());
            let mut done = 0;
            while start < division.costs.len() {
                if round == 1 {
                    self.run.progress(done, done + division.parts_from(start) as u32).await?;
                }
                let step = format!("{STEP}-{round}-{}", start + 1);
                let part = match self.part(&step, &division, start, &notes).await {
                    Err(fault) if fault.code == Code::ContextOverflow && division.can_shrink(start) => {
                        division.shrink(start);
                        continue;
                    }
                    outcome => outcome?,
                };
                self.check_unchanged(part.text_bytes)?;
                // To go on would hide the gap. The answer ends here, and says why.
                if part.reply.finish != Finish::Stop {
                    return Ok(());
                }
                (start, division.size, done) = (part.end, part.size, done + 1);
                if !part.shown {
                    let conversation = self.orders.conversation.clone();
                    let check = move |db: &Connection| wording::checked(db, &conversation, &part.reply.text);
                    written.push(self.chat.db.read(check).await?);
                }
            }
            if written.is_empty() {
                break;
            }
            if round == 1 {
                self.run.progress(done, done).await?;
            }
            (division, notes) = (Division::of_notes(&written, division.size), written);
        }
        Ok(())
    }

    /// Fails with `ContextOverflow` if the part is too much for the model to read, or to write.
    async fn part(&self, step: &str, division: &Division, start: usize, notes: &[String]) -> Result<Part> {
        if let Some(part) = self.paid.get(step) {
            return self.carry_over(step, part).await;
        }
        let end = division.end(start);
        let is_summary = self.task == Whole::Summarise && end - start == division.costs.len();
        let shown = is_summary || self.task == Whole::Translate;
        let aim = if shown { String::new() } else { wording::take_notes(division.size) };
        let messages = self.messages(start..end, notes, &aim).await?;
        let overflow = || {
            let message = "A part of the file is more than this model can take. Choose a larger model.";
            Fault::new(Code::ContextOverflow, message)
        };
        // Some servers cut a long prompt short without a word.
        if messages.iter().map(ChatMessage::estimated_tokens).sum::<usize>() > self.window {
            return Err(overflow());
        }
        let keep = |reply: Reply| {
            if reply.finish == Finish::Length && !is_summary && division.can_shrink(start) {
                return Err(overflow());
            }
            let reply = Reply { reasoning: String::new(), calls: Vec::new(), ..reply };
            Ok(Part { end, size: division.size, text_bytes: self.file.text_bytes, shown, reply })
        };
        let request = Request { model: &self.orders.model, messages: &messages, tools: &[] };
        Call { door: &self.chat.door, origin: &self.origin, request, shown }.step(self.run, step, keep).await
    }

    async fn carry_over(&self, step: &str, part: &Part) -> Result<Part> {
        let repeat = self.run.step(step, StepKind::Context, |mut attempt| async move {
            if part.shown {
                attempt.write(Channel::Answer, &part.reply.text);
            }
            Ok(Part { reply: Reply { usage: None, ..part.reply.clone() }, ..part.clone() })
        });
        repeat.await
    }

    /// `range` counts within `notes` or, if there are none, within the file's passages.
    async fn messages(&self, range: Range<usize>, notes: &[String], aim: &str) -> Result<[ChatMessage; 2]> {
        let (task, number) = (self.task, self.number);
        let (id, conversation) = (self.file.id.clone(), self.orders.conversation.clone());
        let notes = notes.get(range.clone()).map(|notes| notes.join("\n\n"));
        let (first, last) = (range.start as u32 + 1, range.end as u32);
        // Read for each part, so that no more is sent of a file once it is deleted.
        let read = move |db: &Connection| {
            let file = documents::get(db, &id)?;
            let material = match (notes, task) {
                (Some(notes), _) => excerpts::fence(number, &file, &notes) + wording::FROM_NOTES,
                (None, Whole::Translate) => {
                    let text = passages::read(db, &file, first, last + 1 - first)?.into_iter();
                    excerpts::fence(number, &file, &text.map(|passage| passage.text).collect::<String>())
                }
                (None, Whole::Summarise) => {
                    let excerpt = Excerpt { document: id, passages: Some((first..=last).collect()) };
                    excerpts::present(db, &conversation, &[excerpt])? + prompt::REMINDER
                }
            };
            Ok((material, file.text_bytes))
        };
        let (material, text_bytes) = self.chat.db.read(read).await?;
        self.check_unchanged(text_bytes)?;
        let system = match task {
            Whole::Translate => ChatMessage::System { text: wording::TRANSLATE.into() },
            Whole::Summarise => prompt::system(&self.chat.settings.get().system_prompt, true),
        };
        let text = format!("{material}\n{aim}\n{}", self.request);
        Ok([system, ChatMessage::User { text, images: Vec::new() }])
    }

    fn check_unchanged(&self, text_bytes: u32) -> Result<()> {
        if text_bytes == self.file.text_bytes {
            return Ok(());
        }
        let message = format!("The text of \"{}\" changed meanwhile. Try again.", self.file.name);
        Err(Fault::new(Code::Conflict, &message).detail(message))
    }
}
