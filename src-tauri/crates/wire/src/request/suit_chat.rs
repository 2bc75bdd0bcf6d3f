//! The changes that a Chat Completions request needs for a provider of the same format.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::content::{self, PARAGRAPH, Part};
use super::names::MAX_NAME_BYTES;
use super::past::History;
use super::prepare::{Destination, Notes, output_limit};
use crate::json::{Edits, Json, Node, escaped, joined, plain, quoted};
use crate::memory::Thought;

const DEEPSEEK_MAX_OUTPUT: u32 = 393_216;

struct Suit<'a, 'n> {
    root: Node<'a>,
    history: &'a History<'a>,
    to: &'a Destination<'a>,
    written_here: bool,
    edits: Edits,
    notes: &'n mut Notes,
}

pub(super) fn suit(
    json: &Json,
    history: &History,
    to: &Destination,
    written_here: bool,
    notes: &mut Notes,
) -> Option<String> {
    let root = json.root();
    let mut suit = Suit { root, history, to, written_here, edits: Edits::default(), notes };
    if plain(root.get("model").text()) != to.model {
        suit.edits.replace(root.get("model"), quoted(to.model));
    }
    suit.limit();
    suit.usage_option();
    suit.reasoning();
    if to.care.deepseek || written_here {
        suit.tool_names();
    }
    if to.care.deepseek {
        suit.deepseek_messages();
        suit.deepseek_tools();
        suit.deepseek_json();
    }
    if to.without_thinking {
        suit.edits.set(root, "thinking", r#"{"type":"disabled"}"#);
    }
    if written_here && suit.notes.effort(root, to).is_none() {
        suit.edits.remove(root.get("reasoning_effort"));
    }
    (!suit.edits.is_empty()).then(|| suit.edits.apply(json.text()))
}

impl Suit<'_, '_> {
    fn set(&mut self, mend: &'static str, object: Node, name: &str, json: &str) {
        self.edits.set(object, name, json);
        self.notes.mended(mend);
    }

    fn remove(&mut self, mend: &'static str, value: Node) {
        if value.is_present() {
            self.edits.remove(value);
            self.notes.mended(mend);
        }
    }

    fn limit(&mut self) {
        let (root, care) = (self.root, self.to.care);
        let Some(limit) = output_limit(root, self.to) else { return };
        if care.completion_tokens && (self.written_here || root.get("max_tokens").is_given()) {
            self.edits.remove(root.get("max_tokens"));
            self.set("renamed the output limit", root, "max_completion_tokens", &joined!(limit));
        } else if care.deepseek
            || self.to.lowered_output.is_some()
            || self.to.capped && !care.completion_tokens && !root.get("max_tokens").is_given()
        {
            let limit = if care.deepseek { limit.min(DEEPSEEK_MAX_OUTPUT) } else { limit };
            if root.get("max_tokens").count() != Some(limit) {
                self.set("set max_tokens", root, "max_tokens", &joined!(limit));
            }
        }
    }

    /// The ledger needs the usage, which DeepSeek alone sends unasked.
    fn usage_option(&mut self) {
        let (root, care) = (self.root, self.to.care);
        let options = root.get("stream_options");
        if !root.get("stream").is_true() {
            if care.deepseek {
                self.remove("left out stream_options", options);
            }
        } else if !care.deepseek && !care.no_usage_option && !options.get("include_usage").is_true() {
            match options.is_object() {
                true => self.set("asked for usage", options, "include_usage", "true"),
                false => self.set("asked for usage", root, "stream_options", r#"{"include_usage":true}"#),
            }
        }
    }

    fn reasoning(&mut self) {
        const RESTORED: &str = "restored reasoning";
        let (care, tools) = (self.to.care, self.root.get("tools").has_items());
        for (index, &message) in self.history.messages.iter().enumerate() {
            if message.get("role").text() != "assistant" {
                continue;
            }
            let given = message.get("reasoning_content");
            if care.reasoning_refused {
                self.remove("left out reasoning", given);
                continue;
            }
            // A client that keeps the reasoning may still have dropped what came with it.
            if !tools || care.deepseek && !given.text().is_empty() {
                continue;
            }
            let thought = self.history.thought(index);
            let restorable = |thought: &&Arc<Thought>| {
                !thought.reasoning.is_empty()
                    && message.get(thought.field).text().is_empty()
                    && (thought.field == "reasoning_content" || !care.no_extras)
            };
            let restored = thought.as_ref().filter(restorable).inspect(|thought| {
                self.set(RESTORED, message, thought.field, &joined!("\"", thought.reasoning, "\""))
            });
            let filled =
                given.is_string() || restored.is_some_and(|thought| thought.field == "reasoning_content");
            if !filled && (care.deepseek || care.reasoning_required) {
                let reasoning = joined!("\"", message.get("reasoning").text(), "\"");
                self.set("filled in missing reasoning", message, "reasoning_content", &reasoning);
            }
            for (id, extra) in thought.iter().flat_map(|thought| &thought.extras) {
                let bare = |call: &Node| call.get("id").text() == id && !call.get("extra_content").is_given();
                if let Some(call) = message.get("tool_calls").items().find(bare) {
                    self.set(RESTORED, call, "extra_content", extra);
                }
            }
        }
    }

    fn tool_names(&mut self) {
        let max_bytes = if self.to.care.deepseek { 128 } else { MAX_NAME_BYTES };
        let (mut seen, mut named) = (BTreeSet::new(), vec![self.root.get("tool_choice")]);
        for tool in self.root.get("tools").items() {
            let name = tool.get("function").get("name").text();
            if name.is_empty() || seen.insert(name) {
                named.push(tool);
            } else {
                self.remove("left out a repeated tool", tool);
            }
        }
        let calls = self.history.messages.iter().flat_map(|message| message.get("tool_calls").items());
        for name in named.into_iter().chain(calls).map(|holder| holder.get("function").get("name")) {
            let legal = self.notes.names.legal(name.text(), max_bytes);
            if legal != name.text() {
                self.edits.replace(name, joined!("\"", legal, "\""));
                self.notes.mended("renamed a tool");
            }
        }
    }

    fn deepseek_messages(&mut self) {
        for &message in &self.history.messages {
            let (role, given) = (message.get("role").text(), message.get("content"));
            if role == "developer" {
                self.set("turned developer into system", message, "role", "\"system\"");
            }
            if !given.is_given() {
                self.set("filled in empty content", message, "content", "\"\"");
            } else if given.is_array()
                && matches!(role, "assistant" | "tool")
                && let Some(parts) = content::parts(given).ok().filter(|parts| content::is_all_text(parts))
            {
                let text = joined!("\"", content::text_of(&parts, PARAGRAPH), "\"");
                self.set("joined text parts", message, "content", &text);
            }
            let calls = message.get("tool_calls");
            if calls.is_array() && !calls.has_items() {
                self.remove("left out an empty list", calls);
            }
        }
    }

    fn deepseek_tools(&mut self) {
        let root = self.root;
        let (tools, choice) = (root.get("tools"), root.get("tool_choice"));
        if tools.is_array() && !tools.has_items() {
            self.remove("left out an empty list", tools);
            self.edits.remove(choice);
        } else if (choice.text() == "required" || choice.kind() == "function")
            && root.get("thinking").kind() != "disabled"
        {
            self.set("turned thinking off to force a tool", root, "thinking", r#"{"type":"disabled"}"#);
        }
        for strict in tools.items().map(|tool| tool.get("function").get("strict")).filter(|on| on.is_true()) {
            match self.to.care.no_beta {
                true => self.remove("left out strict", strict),
                false => self.notes.beta = true,
            }
        }
        let last = self.history.messages.last().copied().unwrap_or(root);
        if self.notes.prefilled {
            self.set("asked it to go on from the last message", last, "prefix", "true");
        }
        let prefilled = self.notes.prefilled || last.get("prefix").is_true();
        self.notes.beta |= prefilled && !self.to.care.no_beta;
    }

    /// Later messages do not count, or the prompt's beginning would change when one of them says it.
    fn opening_says_json(&self) -> bool {
        let parts = self
            .history
            .messages
            .iter()
            .take_while(|message| message.get("role").text() != "assistant")
            .filter_map(|message| content::parts(message.get("content")).ok());
        parts
            .flatten()
            .any(|part| matches!(part, Part::Text(text) if text.to_ascii_lowercase().contains("json")))
    }

    /// DeepSeek promises JSON but no schema, and only to a prompt that asks for JSON.
    fn deepseek_json(&mut self) {
        let (shape, list) = (self.root.get("response_format"), self.root.get("messages"));
        let request = match shape.kind() {
            "json_schema" => {
                self.edits.replace(shape, r#"{"type":"json_object"}"#);
                let schema = escaped(shape.get("json_schema").get("schema").raw());
                joined!(r"Answer with one JSON object that follows this JSON Schema:\n", schema)
            }
            "json_object" if !self.opening_says_json() => "Answer with one JSON object.".into(),
            _ => return,
        };
        self.notes.mended("asked for JSON in the prompt");
        // In the system message, so that each later request of the conversation has the same prefix.
        let first = list.first();
        let prompt = first.get("content");
        match super::history::role(first) {
            "system" if prompt.is_string() => {
                self.edits.replace(prompt, joined!("\"", prompt.text(), PARAGRAPH, request, "\""))
            }
            "system" if prompt.is_array() => {
                self.edits.append(prompt, joined!(r#"{"type":"text","text":""#, request, r#""}"#))
            }
            _ if first.is_present() => {
                self.edits.insert_before(first, &joined!(r#"{"role":"system","content":""#, request, r#""}"#))
            }
            _ => {}
        }
    }
}
