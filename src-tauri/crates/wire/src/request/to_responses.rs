//! Chat Completions as OpenAI Responses.

use baleen_store::Result;

use super::content::{self, PARAGRAPH, Part};
use super::history::role;
use super::names::MAX_NAME_BYTES;
use super::past::History;
use super::prepare::{Destination, Notes, output_limit};
use super::untranslatable;
use crate::json::{Node, Output, item, put, quoted};

/// Responses refuses a lower output limit, and programs test a key with a limit of 1.
pub const LEAST_RESPONSES_OUTPUT: u32 = 16;

pub(super) fn translate(
    root: Node,
    history: &History,
    to: &Destination,
    notes: &mut Notes,
) -> Result<String> {
    if root.get("stop").is_string() || root.get("stop").has_items() {
        return Err(untranslatable("stop sequences"));
    }
    let mut out = String::with_capacity(root.span().len() + 256);
    put!(out, r#"{"model":"#, quoted(to.model), r#","store":false,"input":["#);
    for (index, &message) in history.messages.iter().enumerate() {
        let parts = content::parts(message.get("content"))?;
        match role(message) {
            "assistant" => {
                if let Some(thought) = history.thought(index).filter(|thought| !thought.sealed.is_empty()) {
                    item!(out, thought.sealed);
                    notes.mended("restored reasoning");
                }
                write_said(&mut out, message, &parts, notes);
            }
            "tool" => {
                item!(out, r#"{"type":"function_call_output","call_id":"#, message.get("tool_call_id"));
                put!(out, r#","output":""#, content::text_of(&parts, PARAGRAPH), r#""}"#);
            }
            role => write_message(&mut out, if role == "system" { role } else { "user" }, &parts),
        }
    }
    out.push(']');

    write_tools(&mut out, root, to, notes);
    for name in ["temperature", "top_p", "stream"] {
        out.copy(name, root.get(name));
    }
    if let Some(limit) = output_limit(root, to) {
        item!(out, r#""max_output_tokens":"#, limit.max(LEAST_RESPONSES_OUTPUT));
    }
    if let Some(effort) = notes.effort(root, to) {
        item!(out, r#""reasoning":{"effort":""#, effort, r#"","summary":"auto"}"#);
    }
    let shape = root.get("response_format");
    if shape.kind().starts_with("json") {
        item!(out, r#""text":{"format":{"type":"#, shape.get("type"));
        shape.get("json_schema").children().for_each(|field| out.copy(field.key(), field));
        out.push_str("}}");
    }
    out.push('}');
    Ok(out)
}

fn write_message(out: &mut String, role: &str, parts: &[Part]) {
    item!(out, r#"{"type":"message","role":""#, role, r#"","content":["#);
    for part in parts {
        match part {
            Part::Text(text) => item!(out, r#"{"type":"input_text","text":""#, text, r#""}"#),
            Part::Image { url, detail } => {
                let detail = if detail.is_empty() { "auto" } else { detail };
                item!(out, r#"{"type":"input_image","image_url":""#, url, r#"","detail":""#, detail, r#""}"#)
            }
            Part::File { name, data_url } => {
                item!(
                    out,
                    r#"{"type":"input_file","filename":""#,
                    name,
                    r#"","file_data":""#,
                    data_url,
                    r#""}"#
                )
            }
        }
    }
    out.push_str("]}");
}

fn write_said(out: &mut String, message: Node, parts: &[Part], notes: &mut Notes) {
    let text = content::text_of(parts, "");
    if !text.is_empty() {
        item!(
            out,
            r#"{"type":"message","role":"assistant","content":[{"type":"output_text","text":""#,
            text,
            r#""}]}"#
        );
    }
    for call in message.get("tool_calls").items() {
        let function = call.get("function");
        item!(out, r#"{"type":"function_call","call_id":"#, call.get("id"), r#","name":""#);
        put!(out, notes.names.legal(function.get("name").text(), MAX_NAME_BYTES), r#"","arguments":""#);
        put!(out, function.get("arguments").text(), r#""}"#);
    }
}

fn write_tools(out: &mut String, root: Node, to: &Destination, notes: &mut Notes) {
    if !root.get("tools").has_items() {
        return;
    }
    item!(out, r#""tools":["#);
    for function in root.get("tools").items().map(|tool| tool.get("function")) {
        item!(
            out,
            r#"{"type":"function","name":""#,
            notes.names.legal(function.get("name").text(), MAX_NAME_BYTES)
        );
        // Here a tool is strict unless it says otherwise.
        put!(out, r#"","strict":"#, if function.get("strict").is_true() { "true" } else { "false" });
        ["description", "parameters"].into_iter().for_each(|name| out.copy(name, function.get(name)));
        out.push('}');
    }
    out.push(']');
    match root.get("tool_choice") {
        choice if choice.kind() == "function" => {
            let name = notes.names.legal(choice.get("function").get("name").text(), MAX_NAME_BYTES);
            item!(out, r#""tool_choice":{"type":"function","name":""#, name, r#""}"#);
        }
        choice => out.copy("tool_choice", choice),
    }
    out.copy("parallel_tool_calls", root.get("parallel_tool_calls"));
    if !to.care.no_extras {
        // Nothing is stored, so this is the only way for reasoning to reach the next request.
        item!(out, r#""include":["reasoning.encrypted_content"]"#);
    }
}
