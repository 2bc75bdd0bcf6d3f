//! The few changes that a caller's request needs for its provider. All other bytes stay as they are.

use std::borrow::Cow;
use std::ops::Range;

use bytes::Bytes;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// The only fields of a request that are read.
#[derive(Deserialize)]
pub(crate) struct Envelope<'a> {
    #[serde(borrow)]
    pub model: &'a RawValue,
    pub stream: Option<bool>,
    #[serde(borrow, default)]
    messages: Vec<Turn<'a>>,
    tools: Option<&'a RawValue>,
    #[serde(default, deserialize_with = "present")]
    max_tokens: Option<&'a RawValue>,
    max_completion_tokens: Option<u64>,
}

#[derive(Deserialize)]
struct Turn<'a> {
    #[serde(borrow)]
    role: &'a RawValue,
    #[serde(default, deserialize_with = "present")]
    content: Option<&'a RawValue>,
    #[serde(default, deserialize_with = "present")]
    reasoning_content: Option<&'a RawValue>,
}

/// Tells a field that is null from one that is absent.
fn present<'de, D: Deserializer<'de>>(field: D) -> Result<Option<&'de RawValue>, D::Error> {
    Deserialize::deserialize(field).map(Some)
}

/// Changes to a JSON text, each placed by a value that was borrowed from it.
pub(crate) struct Edits<'a> {
    body: &'a Bytes,
    changes: Vec<(Range<usize>, Cow<'static, str>)>,
}

impl<'a> Edits<'a> {
    pub fn of(body: &'a Bytes) -> Self {
        Self { body, changes: Vec::new() }
    }

    pub fn replace(&mut self, value: &RawValue, json: impl Into<Cow<'static, str>>) {
        self.changes.push((self.place(value), json.into()));
    }

    /// Gives a field that is null or absent a value. `sibling` is another value of the same object.
    fn fill(&mut self, name: &str, field: Option<&RawValue>, json: &str, sibling: &RawValue) {
        match field {
            Some(value) if value.get() == "null" => self.replace(value, json.to_owned()),
            Some(_) => {}
            None => {
                let end = self.place(sibling).end;
                self.changes.push((end..end, format!(",\"{name}\":{json}").into()));
            }
        }
    }

    fn place(&self, value: &RawValue) -> Range<usize> {
        let start = value.get().as_ptr().addr() - self.body.as_ptr().addr();
        start..start + value.get().len()
    }

    /// What a program written for OpenAI sends, and DeepSeek would refuse or overlook.
    pub fn suit_deepseek(&mut self, request: &Envelope) {
        if let Some(limit) = request.max_completion_tokens {
            self.fill("max_tokens", request.max_tokens, &limit.to_string(), request.model);
        }
        for Turn { role, content, reasoning_content } in &request.messages {
            match role.get() {
                "\"developer\"" => self.replace(role, "\"system\""),
                "\"assistant\"" => {
                    self.fill("content", *content, "\"\"", role);
                    if request.tools.is_some() {
                        self.fill("reasoning_content", *reasoning_content, "\"\"", role);
                    }
                }
                _ => {}
            }
        }
    }

    pub fn apply(mut self) -> Bytes {
        if self.changes.is_empty() {
            return self.body.clone();
        }
        self.changes.sort_by_key(|(place, _)| place.start);
        let (mut edited, mut copied) = (Vec::with_capacity(self.body.len() + 32 * self.changes.len()), 0);
        for (place, json) in &self.changes {
            edited.extend_from_slice(&self.body[copied..place.start]);
            edited.extend_from_slice(json.as_bytes());
            copied = place.end;
        }
        edited.extend_from_slice(&self.body[copied..]);
        edited.into()
    }
}
