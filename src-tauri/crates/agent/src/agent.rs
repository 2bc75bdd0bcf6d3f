use std::collections::HashMap;

use baleen_models::{ChatMessage, Door, Finish, Origin, Reply, Request, ToolCall, estimate_tokens};
use baleen_runs::{Entry, Event, Run, StepKind};
use baleen_store::Result;
use baleen_tools::Gate;
use futures_util::future::try_join_all;
use serde::Deserialize;

use crate::call::Call;

const LEFT_OUT: &str = "(Left out for lack of room. Answer from what you have.)";

/// Calls the model, runs the tools that it asks for, and repeats. Each call is a step of the run.
pub struct Agent<'a> {
    pub door: &'a Door,
    /// The run and its step are added to the payer.
    pub origin: &'a Origin,
    pub model: &'a str,
    pub gate: &'a Gate,
    /// The most tokens to send. Tool results are left out, oldest first, to stay within it.
    pub input_limit: usize,
}

impl Agent<'_> {
    /// Ends when the model answers or the run's steps are spent. [`exchange`] reads what was said.
    pub async fn run(&self, run: &Run, messages: &mut Vec<ChatMessage>) -> Result<()> {
        for round in 1..=run.budget.steps {
            make_room(messages, self.input_limit);
            let request = Request { model: self.model, messages, tools: self.gate.specs() };
            let call = Call { door: self.door, origin: self.origin, request, shown: true };
            let reply = call.step(run, &model_step(round), Ok).await?;
            if !wants_tools(&reply) {
                break;
            }
            let calls = reply.calls.iter().enumerate();
            let results =
                try_join_all(calls.map(|(index, call)| self.use_tool(run, round, index, call))).await?;
            messages.push(ChatMessage::Assistant(reply));
            messages.extend(results);
        }
        Ok(())
    }

    async fn use_tool(&self, run: &Run, round: u32, index: usize, call: &ToolCall) -> Result<ChatMessage> {
        let what = StepKind::Tool { name: call.name.clone(), arguments: call.arguments.clone() };
        let text = run.step(&tool_step(round, index), what, |_| self.gate.call(call)).await?;
        Ok(ChatMessage::Tool { call: call.id.clone(), text })
    }
}

/// The replies and tool results in a run's log, in an order that a provider accepts: a reply whose
/// tools did not all finish comes last and without its calls.
pub fn exchange(log: &[Entry]) -> Result<Vec<ChatMessage>> {
    let outputs: HashMap<_, _> = (log.iter())
        .filter_map(|entry| match &entry.event {
            Event::StepFinished { step, output } => Some((step, output)),
            _ => None,
        })
        .collect();
    let mut messages = Vec::new();
    for round in 1.. {
        let Some(output) = outputs.get(&model_step(round)) else { break };
        let mut reply = Reply::deserialize(*output)?;
        let result = |(index, call): (usize, &ToolCall)| {
            Some(ChatMessage::Tool {
                call: call.id.clone(),
                text: outputs.get(&tool_step(round, index))?.as_str()?.into(),
            })
        };
        let results = reply.calls.iter().enumerate().map(result).collect::<Option<Vec<_>>>();
        if results.is_none() {
            reply.calls.clear();
        }
        messages.push(ChatMessage::Assistant(reply));
        messages.extend(results.into_iter().flatten());
    }
    Ok(messages)
}

fn make_room(messages: &mut [ChatMessage], limit: usize) {
    let mut excess = messages.iter().map(ChatMessage::estimated_tokens).sum::<usize>().saturating_sub(limit);
    for message in messages {
        if let (ChatMessage::Tool { text, .. }, 1..) = (message, excess)
            && text.len() > LEFT_OUT.len()
        {
            excess = excess.saturating_sub(estimate_tokens(text.len() - LEFT_OUT.len()));
            *text = LEFT_OUT.into();
        }
    }
}

/// The calls of a reply that was cut off may be incomplete.
fn wants_tools(reply: &Reply) -> bool {
    !reply.calls.is_empty() && reply.finish == Finish::Stop
}

fn model_step(round: u32) -> String {
    format!("model-{round}")
}

fn tool_step(round: u32, index: usize) -> String {
    format!("tool-{round}-{}", index + 1)
}
