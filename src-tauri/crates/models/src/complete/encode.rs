use serde_json::{Value, json};

use crate::catalog::QUICK;
use crate::providers::Provider;
use crate::{ChatMessage, Reply, Request, ToolCall};

/// The same request always gives the same bytes, which the provider's prefix cache depends on.
pub(super) fn body(provider: &Provider, model: &str, request: &Request) -> Value {
    let encode = |message: &ChatMessage| match message {
        ChatMessage::System { text } => json!({"role": "system", "content": text}),
        ChatMessage::User { text } => json!({"role": "user", "content": text}),
        ChatMessage::Tool { call, text } => json!({"role": "tool", "tool_call_id": call, "content": text}),
        ChatMessage::Assistant(reply) => assistant(provider, model, reply, !request.tools.is_empty()),
    };
    let mut body = json!({
        "model": model,
        "messages": request.messages.iter().map(encode).collect::<Value>(),
        "stream": true,
        "stream_options": {"include_usage": true},
    });
    if !request.tools.is_empty() {
        body["tools"] =
            request.tools.iter().map(|tool| json!({"type": "function", "function": tool})).collect();
    }
    if provider.built_in && model == QUICK {
        body["thinking"] = json!({"type": "disabled"});
    }
    body
}

fn assistant(provider: &Provider, model: &str, reply: &Reply, with_tools: bool) -> Value {
    let mut message = json!({"role": "assistant", "content": reply.text});
    // DeepSeek refuses a request with tools that lacks this field; other servers refuse one that has it.
    let wanted = model.starts_with("deepseek-") || reply.reasoning_for.as_ref() == Some(&provider.name);
    if with_tools && wanted {
        message["reasoning_content"] = json!(reply.reasoning);
    }
    if !reply.calls.is_empty() {
        message["tool_calls"] = reply.calls.iter().map(tool_call).collect();
    }
    message
}

fn tool_call(ToolCall { id, name, arguments }: &ToolCall) -> Value {
    // Local servers parse old calls again, and would refuse the request that explains the mistake.
    let parses = serde_json::from_str(arguments).is_ok_and(|json: Value| json.is_object());
    json!({"id": id, "type": "function", "function": {"name": name, "arguments": if parses { arguments } else { "{}" }}})
}
