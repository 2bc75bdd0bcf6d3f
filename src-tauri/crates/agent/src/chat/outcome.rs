//! Turns a chat run's log into its finished message, however the run ended.

use baleen_library::citations;
use baleen_models::{ChatMessage, Finish, Reply};
use baleen_runs::{Channel, Ending, Event, RunState, Transcript};
use baleen_store::{Result, Tx};
use baleen_workspace::{Cutoff, Details, MessageState, ToolUse, messages};
use serde::Deserialize;

use super::answer::CONTEXT_STEP;
use super::prompt::Record;
use super::{Orders, whole};

pub(super) fn store(tx: &Tx, ending: &Ending) -> Result<()> {
    let orders = Orders::deserialize(&ending.input)?;
    let log = baleen_runs::events(tx, &ending.run, 0)?;
    let (mut transcript, mut record) = (Transcript::default(), Record::default());
    for entry in &log {
        match &entry.event {
            Event::Text(piece) => drop(transcript.add(piece)),
            Event::StepFinished { step, output } if step.starts_with(CONTEXT_STEP) => {
                record.context = Vec::deserialize(output)?
            }
            _ => {}
        }
    }
    let exchange = crate::exchange(&log)?;
    let parts = whole::replies(&log)?;
    let replies = || {
        let rounds = exchange.iter().filter_map(|message| match message {
            ChatMessage::Assistant(reply) => Some(reply),
            _ => None,
        });
        rounds.chain(&parts)
    };
    let state = match ending.state {
        RunState::Done => MessageState::Done,
        RunState::Cancelled => MessageState::Stopped,
        _ => MessageState::Failed,
    };
    let last = replies().next_back();
    let text = transcript.text(Channel::Answer);
    let details = Details {
        reasoning: transcript.text(Channel::Reasoning),
        attachments: Vec::new(),
        whole: None,
        citations: citations::verify(tx, &orders.conversation, &text)?,
        tools: (replies().flat_map(|reply| &reply.calls))
            .map(|call| ToolUse { name: call.name.clone(), arguments: call.arguments.clone() })
            .collect(),
        model: last.and_then(|reply| reply.model.clone()).or(Some(orders.model)),
        reason: last.and_then(|reply| reply.reason),
        cached: last.is_some_and(|reply| reply.cached),
        run: Some(ending.run.clone()),
        fault: ending.fault.clone(),
        cutoff: last.filter(|_| state == MessageState::Done).and_then(cutoff),
        usage: replies().filter_map(|reply| reply.usage).reduce(std::ops::Add::add),
    };
    if state == MessageState::Done && details.cutoff.is_none() {
        record.exchange = exchange;
    }
    messages::finish(tx, &orders.message, state, &text, &details, &record)
}

fn cutoff(last: &Reply) -> Option<Cutoff> {
    match last.finish {
        Finish::Length => Some(Cutoff::Length),
        Finish::Filtered => Some(Cutoff::ContentFilter),
        Finish::Stop => (!last.calls.is_empty()).then_some(Cutoff::StepBudget),
    }
}
