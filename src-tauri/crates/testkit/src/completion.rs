//! A reply in the Chat Completions wire format.

use serde_json::{Value, json};

use crate::rules::{input_tokens, is_thinking, tokens_in};
use crate::{Config, Reply, Usage, cite};

const CREATED: u64 = 1_800_000_000;

pub(crate) struct Completion<'a> {
    config: &'a Config,
    request: &'a Value,
    reply: &'a Reply,
    /// Counts the provider's completions, so that ids never repeat.
    number: usize,
    reasoning: Vec<String>,
    content: Vec<String>,
}

impl<'a> Completion<'a> {
    pub fn new(config: &'a Config, request: &'a Value, reply: &'a Reply, number: usize) -> Self {
        let thinks = !config.is_deepseek() || is_thinking(request);
        let reasoning = if thinks { reply.reasoning.pieces() } else { Vec::new() };
        let mut content = reply.content.pieces();
        if let Some(words) = &reply.cite {
            if content.is_empty() {
                content.push(words.clone());
            }
            content.extend(cite::ending(request, words));
        }
        Self { config, request, reply, number, reasoning, content }
    }

    pub fn whole(&self) -> String {
        let mut message = json!({"role": "assistant", "content": self.content.concat()});
        if !self.reasoning.is_empty() {
            message["reasoning_content"] = self.reasoning.concat().into();
        }
        if !self.reply.tool_calls.is_empty() {
            let calls = self.reply.tool_calls.iter().enumerate();
            message["tool_calls"] =
                calls.map(|(index, call)| self.call(index, &call.arguments.pieces().concat())).collect();
        }
        let choices = json!([{"index": 0, "message": message, "finish_reason": self.finish()}]);
        self.envelope("chat.completion", choices, self.usage()).to_string()
    }

    /// One event for each piece, then the finish and `[DONE]`. The opening chunk, which holds only the
    /// role, goes with the first event, so that a test can count in pieces.
    pub fn events(&self) -> Vec<String> {
        let mut events: Vec<_> =
            self.deltas().into_iter().map(|delta| self.chunk(delta, None, None)).collect();
        let on_finish = self.usage().filter(|_| self.config.is_deepseek());
        events.push(self.chunk(json!({"content": ""}), Some(self.finish()), on_finish));
        let asked = self.request["stream_options"]["include_usage"] == true;
        if let Some(usage) = self.usage().filter(|_| asked && !self.config.is_deepseek()) {
            events.push(self.event(json!([]), Some(usage)));
        }
        events.push("data: [DONE]\n\n".to_owned());
        events[0].insert_str(0, &self.chunk(json!({"role": "assistant", "content": ""}), None, None));
        events
    }

    fn deltas(&self) -> Vec<Value> {
        let reasoning =
            self.reasoning.iter().map(|piece| json!({"content": null, "reasoning_content": piece}));
        let content = self.content.iter().map(|piece| json!({"content": piece, "reasoning_content": null}));
        let mut deltas: Vec<_> = reasoning.chain(content).collect();
        for (index, call) in self.reply.tool_calls.iter().enumerate() {
            deltas.push(json!({"tool_calls": [self.call(index, "")]}));
            for piece in call.arguments.pieces() {
                deltas.push(json!({"tool_calls": [{"index": index, "function": {"arguments": piece}}]}));
            }
        }
        deltas
    }

    fn call(&self, index: usize, arguments: &str) -> Value {
        json!({
            "index": index,
            "id": format!("call_{}_{index}", self.number),
            "type": "function",
            "function": {"name": self.reply.tool_calls[index].name, "arguments": arguments},
        })
    }

    fn chunk(&self, delta: Value, finish: Option<&str>, usage: Option<Value>) -> String {
        self.event(json!([{"index": 0, "delta": delta, "finish_reason": finish}]), usage)
    }

    fn event(&self, choices: Value, usage: Option<Value>) -> String {
        format!("data: {}\n\n", self.envelope("chat.completion.chunk", choices, usage))
    }

    fn envelope(&self, object: &str, choices: Value, usage: Option<Value>) -> Value {
        let mut envelope = json!({
            "id": format!("chatcmpl-{}", self.number),
            "object": object,
            "created": CREATED,
            "model": self.request["model"],
            "choices": choices,
        });
        if let Some(usage) = usage {
            envelope["usage"] = usage;
        }
        envelope
    }

    fn finish(&self) -> &str {
        let usual = if self.reply.tool_calls.is_empty() { "stop" } else { "tool_calls" };
        self.reply.finish.as_deref().unwrap_or(usual)
    }

    fn usage(&self) -> Option<Value> {
        if self.reply.no_usage {
            return None;
        }
        let Usage { input, cached, output, reasoning } = self.reply.usage.unwrap_or_else(|| {
            let reasoning = tokens_in(&self.reasoning.concat());
            let output = reasoning + tokens_in(&self.content.concat()).max(1);
            Usage { input: input_tokens(self.request), cached: 0, output, reasoning }
        });
        let mut usage = json!({
            "prompt_tokens": input,
            "completion_tokens": output,
            "total_tokens": input + output,
            "prompt_tokens_details": {"cached_tokens": cached},
            "completion_tokens_details": {"reasoning_tokens": reasoning},
        });
        if self.config.is_deepseek() {
            usage["prompt_cache_hit_tokens"] = cached.into();
            usage["prompt_cache_miss_tokens"] = input.saturating_sub(cached).into();
        }
        Some(usage)
    }
}
