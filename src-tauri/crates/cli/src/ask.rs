use std::io::IsTerminal;
use std::path::PathBuf;

use baleen_library::Citation;
use baleen_library::citations::may_become_footnote;
use baleen_runs::{Channel, Event, Piece, Transcript};
use baleen_store::{Fault, Result};
use baleen_workspace::{Cutoff, Thread};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::session::Session;
use crate::{documents, terminal};

#[derive(clap::Args)]
pub struct Options {
    question: String,
    /// A file to attach; may be given several times
    #[arg(long)]
    file: Vec<PathBuf>,
    /// Ask within this project's documents
    #[arg(long)]
    project: Option<String>,
    /// A model's id, in place of the default
    #[arg(long)]
    model: Option<String>,
    /// Print {run, answer, citations}
    #[arg(long)]
    json: bool,
}

#[derive(Deserialize)]
struct Turn {
    conversation: String,
    run: String,
}

pub async fn run(session: &Session, Options { question, file, project, model, json }: Options) -> Result<()> {
    session.insist_on_own_environment().await?;
    let mut attached = Vec::new();
    if !file.is_empty() {
        attached =
            documents::take_in(session, json!({"paths": documents::absolute(&file)?, "attachment": true}))
                .await?;
    }
    let ids: Vec<_> = attached.iter().map(|document| &document.id).collect();
    let sent = match attached.iter().find_map(documents::fault_of) {
        Some(fault) => Err(fault),
        None => {
            session
                .call(
                    "chat.send",
                    json!({"text": question, "attachments": ids, "project": project, "model": model}),
                )
                .await
        }
    };
    if sent.is_err() {
        for id in ids {
            session.call::<Value>("documents.delete", json!({"id": id})).await?;
        }
    }
    let turn: Turn = sent?;

    // A resumed answer starts again, which a person can follow and a pipe cannot.
    let live = !json && std::io::stdout().is_terminal();
    let mut printer = Printer::default();
    let mut spinner = Some(terminal::spinner("Thinking"));
    let show = |event: &Event| match event {
        Event::Text(piece) if live && piece.channel == Channel::Answer => {
            spinner = None;
            printer.piece(piece)
        }
        _ => Ok(()),
    };
    let outcome = session.follow(&turn.run, show).await;
    drop(spinner);

    let mut thread: Thread = session.call("conversations.get", json!({"id": turn.conversation})).await?;
    thread.messages.retain(|message| message.details.run.as_ref() == Some(&turn.run));
    let Some(answer) = thread.messages.pop() else {
        return outcome.and(Err(Fault::not_found("answer to run", &turn.run)));
    };
    if json {
        let (citations, cutoff) = (&answer.details.citations, answer.details.cutoff);
        terminal::print_json(
            &json!({"run": turn.run, "answer": answer.text, "citations": citations, "cutoff": cutoff}),
        )?;
    } else {
        printer.text(if live { "" } else { &answer.text })?;
        printer.finish(&answer.details.citations)?;
    }
    answer.details.cutoff.inspect(|cutoff| {
        terminal::note(match cutoff {
            Cutoff::Length => "The answer was cut off at the model's output limit.",
            Cutoff::ContentFilter => "The provider's content filter cut the answer off.",
            Cutoff::StepBudget => "The model used up its steps before it had an answer.",
        })
    });
    outcome
}

/// Prints an answer without its footnotes, which follow once they have been checked.
#[derive(Default)]
struct Printer {
    transcript: Transcript,
    attempt: Option<(String, u32)>,
    /// Blank lines and the start of a line, held until it is clear that no footnote is coming.
    held: String,
    mid_line: bool,
    printed: bool,
}

impl Printer {
    fn piece(&mut self, piece: &Piece) -> Result<()> {
        let fresh = self.transcript.add(piece);
        if fresh.is_empty() {
            return Ok(());
        }
        let attempt = (piece.step.clone(), piece.attempt);
        match self.attempt.replace(attempt.clone()) {
            Some((step, _)) if step != attempt.0 => self.text("\n\n")?,
            Some(earlier) if earlier != attempt => {
                self.text("\n\n(Interrupted. The answer starts again.)\n\n")?
            }
            _ => {}
        }
        self.text(fresh)
    }

    fn text(&mut self, text: &str) -> Result<()> {
        for part in text.split_inclusive('\n') {
            let line_start = self.held.rfind('\n').map_or(0, |at| at + 1);
            self.held += part;
            let line = &self.held[line_start..];
            if self.mid_line || !may_become_footnote(line) {
                let shown = self.held.trim_end_matches('\n').len();
                terminal::print(self.held.drain(..shown).as_str())?;
                (self.mid_line, self.printed) = (self.held.is_empty(), true);
            } else if line.ends_with('\n') && !line.trim().is_empty() {
                self.held.truncate(line_start);
            }
        }
        Ok(())
    }

    fn finish(mut self, citations: &[Citation]) -> Result<()> {
        self.text("\n")?;
        let describe = |Citation { marker, name, page, quote, verified, .. }: &Citation| match name {
            None => format!("[^{marker}] names no source\n"),
            Some(name) if quote.is_empty() => {
                format!("[^{marker}] {}: NOT VERIFIED, no quote given\n", terminal::place(name, *page))
            }
            Some(name) => {
                let verdict = if *verified { "verified" } else { "NOT FOUND in the file" };
                format!("[^{marker}] {}: \"{quote}\" ({verdict})\n", terminal::place(name, *page))
            }
        };
        let (end, gap) = (if self.printed { "\n" } else { "" }, if citations.is_empty() { "" } else { "\n" });
        terminal::print(&format!("{end}{gap}{}", citations.iter().map(describe).collect::<String>()))
    }
}
