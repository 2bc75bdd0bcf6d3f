//! What the provider refuses, and in which words.

use std::collections::HashSet;

use serde_json::Value;

use crate::{Config, HttpError};

const MAX_OUTPUT_TOKENS: u64 = 393_216;
const MAX_STOP_SEQUENCES: usize = 16;
const MAX_TOOL_NAME: usize = 128;

pub(crate) fn check(config: &Config, request: &Value) -> Result<(), HttpError> {
    let bad_request = |message: String| HttpError::new(400, &message);
    let Some(model) = request["model"].as_str().and_then(|id| config.model(id)) else {
        return Err(HttpError::new(if config.is_deepseek() { 400 } else { 404 }, "Model Not Exist"));
    };
    if config.empty_balance {
        return Err(HttpError::usual(402));
    }
    require(!list(&request["messages"]).is_empty(), "Empty input messages").map_err(bad_request)?;
    require(!(config.refuse_tools && offers_tools(request)), &format!("{} does not support tools", model.id))
        .map_err(bad_request)?;
    if config.is_deepseek() {
        [options, roles, images, tools, history]
            .iter()
            .try_for_each(|rule| rule(request))
            .map_err(bad_request)?;
    }
    let requested = input_tokens(request) + request["max_tokens"].as_u64().unwrap_or(0);
    match model.context_window {
        Some(window) if requested > window => Err(HttpError::overflow(window, requested)),
        _ => Ok(()),
    }
}

fn options(request: &Value) -> Result<(), String> {
    require(
        request["stream_options"].is_null() || request["stream"] == true,
        "stream_options should be set along with stream = true",
    )?;
    require(
        request["max_tokens"].is_null()
            || request["max_tokens"].as_u64().is_some_and(|limit| (1..=MAX_OUTPUT_TOKENS).contains(&limit)),
        "Invalid max_tokens value, the valid range of max_tokens is [1, 393216]",
    )?;
    require(list(&request["stop"]).len() <= MAX_STOP_SEQUENCES, "Stop string array too long")?;
    require(
        request["thinking"].is_null()
            || matches!(request["thinking"]["type"].as_str(), Some("enabled" | "disabled")),
        "thinking.type: expected `enabled` or `disabled`",
    )?;
    require(
        matches!(
            request["reasoning_effort"].as_str(),
            None | Some("none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max")
        ),
        "reasoning_effort: unknown variant",
    )?;
    match request["response_format"]["type"].as_str() {
        None | Some("text") => Ok(()),
        Some("json_object") => require(
            list(&request["messages"]).iter().any(|message| text_of(message).to_lowercase().contains("json")),
            "Prompt must contain the word 'json' in some form to use 'response_format' of type 'json_object'.",
        ),
        Some(_) => Err("This response_format type is unavailable now".to_owned()),
    }
}

fn roles(request: &Value) -> Result<(), String> {
    let messages = list(&request["messages"]);
    messages.iter().enumerate().try_for_each(|(at, message)| match message["role"].as_str().unwrap_or("") {
        "system" | "user" | "assistant" | "tool" => Ok(()),
        "latest_reminder" => require(
            messages.get(at + 1).is_some_and(|next| next["role"] == "user"),
            "latest_reminder must come directly before a user message",
        ),
        role => Err(format!(
            "messages[{at}].role: unknown variant `{role}`, expected one of `system`, `user`, `assistant`, `tool`"
        )),
    })
}

fn images(request: &Value) -> Result<(), String> {
    list(&request["messages"])
        .iter()
        .filter(|message| list(&message["content"]).iter().any(|part| part["type"] == "image_url"))
        .try_for_each(|message| {
            require(request["model"] != "deepseek-v4-pro", "This model does not support image input")?;
            require(message["role"] != "assistant", "Images are not allowed in assistant messages")
        })
}

fn tools(request: &Value) -> Result<(), String> {
    let mut names = HashSet::new();
    for tool in list(&request["tools"]).iter().filter(|tool| tool["type"] == "function") {
        let name = tool["function"]["name"].as_str().unwrap_or("");
        require(
            (1..=MAX_TOOL_NAME).contains(&name.len())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-'),
            &format!("Invalid tool name '{name}': expected a string that matches '^[a-zA-Z0-9_-]{{1,128}}$'"),
        )?;
        require(names.insert(name), "Tool names must be unique")?;
        require(tool["function"]["strict"] != true, "strict mode needs the beta base URL")?;
    }
    let forced = request["tool_choice"] == "required" || request["tool_choice"].is_object();
    require(!(forced && is_thinking(request)), "Thinking mode does not support this tool_choice")
}

fn history(request: &Value) -> Result<(), String> {
    const UNANSWERED: &str = "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'.";
    let needs_reasoning = offers_tools(request) && is_thinking(request);
    let mut open_calls = HashSet::new();
    for (at, message) in list(&request["messages"]).iter().enumerate() {
        require(
            message["content"].is_string() || message["content"].is_array(),
            &format!("messages[{at}].content: expected a string or a list of parts"),
        )?;
        if message["role"] == "tool" {
            require(
                open_calls.remove(&message["tool_call_id"].as_str()),
                "Messages with role 'tool' must be a response to a preceding message with 'tool_calls'",
            )?;
            continue;
        }
        require(open_calls.is_empty(), UNANSWERED)?;
        if message["role"] == "assistant" {
            require(
                !needs_reasoning || message["reasoning_content"].is_string(),
                "The `reasoning_content` in the thinking mode must be passed back to the API.",
            )?;
            open_calls.extend(list(&message["tool_calls"]).iter().map(|call| call["id"].as_str()));
        }
    }
    require(open_calls.is_empty(), UNANSWERED)
}

fn require(holds: bool, refusal: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(refusal.to_owned()) }
}

fn offers_tools(request: &Value) -> bool {
    !list(&request["tools"]).is_empty()
}

pub(crate) fn is_thinking(request: &Value) -> bool {
    match request["thinking"]["type"].as_str() {
        Some(switch) => switch == "enabled",
        None => request["reasoning_effort"] != "none",
    }
}

pub(crate) fn input_tokens(request: &Value) -> u64 {
    tokens_in(&request["messages"].to_string())
}

pub(crate) fn tokens_in(text: &str) -> u64 {
    text.len().div_ceil(4) as u64
}

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn text_of(message: &Value) -> String {
    match &message["content"] {
        Value::String(text) => text.clone(),
        parts => list(parts).iter().filter_map(|part| part["text"].as_str()).collect::<Vec<_>>().join("\n"),
    }
}
