use baleen_store::{Code, Result, new_id};
use reqwest::StatusCode;
use serde::Deserialize;
use serde_json::Value;

use crate::failure::explanation;
use crate::providers::Provider;
use crate::{Delta, Finish, Reply, ToolCall, Usage};

#[derive(Deserialize)]
struct Chunk {
    choices: Option<Vec<Choice>>,
    usage: Option<Value>,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct Choice {
    delta: Option<Part>,
    /// From a server that answered in one piece.
    message: Option<Part>,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Part {
    content: Option<String>,
    reasoning_content: Option<String>,
    reasoning: Option<String>,
    tool_calls: Option<Vec<CallPart>>,
}

#[derive(Deserialize)]
struct CallPart {
    index: Option<u64>,
    id: Option<String>,
    function: Option<FunctionPart>,
}

#[derive(Deserialize)]
struct FunctionPart {
    name: Option<String>,
    arguments: Option<String>,
}

/// A reply being put together from its chunks.
pub(super) struct Assembly<'a> {
    provider: &'a Provider,
    reply: Reply,
    /// The provider's index for each of `reply.calls`.
    call_indexes: Vec<Option<u64>>,
}

impl<'a> Assembly<'a> {
    pub fn new(provider: &'a Provider) -> Self {
        Self { provider, reply: Reply::default(), call_indexes: Vec::new() }
    }

    pub fn has_output(&self) -> bool {
        !self.reply.text.is_empty() || !self.reply.reasoning.is_empty()
    }

    pub fn add(&mut self, data: &[u8], on_delta: &mut impl FnMut(Delta)) -> Result<()> {
        let chunk: Chunk = serde_json::from_slice(data).map_err(|_| self.provider.garbled())?;
        if let Some(error) = chunk.error {
            let status =
                error["code"].as_u64().and_then(|code| StatusCode::from_u16(code.try_into().ok()?).ok());
            return Err(self.provider.refused(status.unwrap_or(StatusCode::BAD_GATEWAY), &explanation(data)));
        }
        self.reply.usage = chunk.usage.as_ref().and_then(usage).or(self.reply.usage);
        let Some(choice) = chunk.choices.into_iter().flatten().next() else { return Ok(()) };
        if let Some(part) = choice.delta.or(choice.message) {
            self.add_part(part, on_delta);
        }
        match choice.finish_reason.as_deref() {
            Some("length") => self.reply.finish = Finish::Length,
            Some("content_filter") => self.reply.finish = Finish::ContentFilter,
            Some(reason @ ("insufficient_system_resource" | "aborted" | "error")) => {
                let cause = format!("gave up on the answer ({reason})");
                return Err(self
                    .provider
                    .fault(Code::ProviderBusy, &cause, "Try again in a moment.")
                    .detail(reason));
            }
            _ => {}
        }
        Ok(())
    }

    fn add_part(&mut self, part: Part, on_delta: &mut impl FnMut(Delta)) {
        let filled = |text: Option<String>| text.filter(|text| !text.is_empty());
        if part.reasoning_content.is_some() {
            self.reply.reasoning_for.get_or_insert_with(|| self.provider.name.clone());
        }
        if let Some(text) = filled(part.reasoning_content).or(filled(part.reasoning)) {
            on_delta(Delta::Reasoning(&text));
            self.reply.reasoning += &text;
        }
        if let Some(text) = filled(part.content) {
            on_delta(Delta::Answer(&text));
            self.reply.text += &text;
        }
        for CallPart { index, id, function } in part.tool_calls.into_iter().flatten() {
            let (calls, id) = (&mut self.reply.calls, filled(id));
            // Some servers give every call the same index, or none; there a new id starts a new call.
            let known = self.call_indexes.iter().rposition(|known| *known == index);
            let at =
                known.filter(|&at| id.as_ref().is_none_or(|id| *id == calls[at].id)).unwrap_or_else(|| {
                    calls.push(ToolCall {
                        id: id.unwrap_or_else(|| format!("call_{}", new_id().replace('-', ""))),
                        ..ToolCall::default()
                    });
                    self.call_indexes.push(index);
                    calls.len() - 1
                });
            if let Some(FunctionPart { name, arguments }) = function {
                calls[at].name = filled(name).unwrap_or(std::mem::take(&mut calls[at].name));
                calls[at].arguments += &arguments.unwrap_or_default();
            }
        }
    }

    /// A reply that ends by choice and says nothing would look like a finished answer.
    pub fn check_not_empty(&self) -> Result<()> {
        if self.reply.finish == Finish::Stop
            && self.reply.text.trim().is_empty()
            && self.reply.calls.is_empty()
        {
            return Err(self.provider.fault(Code::ProviderFailed, "sent an empty answer", "Try again."));
        }
        Ok(())
    }

    pub fn into_reply(self) -> Reply {
        self.reply
    }
}

fn usage(usage: &Value) -> Option<Usage> {
    let count = |place| usage.pointer(place)?.as_u64()?.try_into().ok();
    let cached = count("/prompt_cache_hit_tokens").or_else(|| count("/prompt_tokens_details/cached_tokens"));
    Some(Usage {
        input: count("/prompt_tokens")?,
        cached: cached.unwrap_or(0),
        output: count("/completion_tokens")?,
    })
}
