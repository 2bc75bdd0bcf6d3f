//! Chat Completions as Anthropic Messages.

use baleen_store::Result;

use super::content::{self, PARAGRAPH, Part};
use super::history::role;
use super::names::MAX_NAME_BYTES;
use super::past::History;
use super::prepare::{Destination, Notes, output_limit};
use crate::json::{Node, Output, item, object_in, put, quoted};

pub(super) fn translate(
    root: Node,
    history: &History,
    to: &Destination,
    notes: &mut Notes,
) -> Result<String> {
    let mut out = String::with_capacity(root.span().len() + 256);
    put!(out, r#"{"model":"#, quoted(to.model), r#","messages":["#);
    let (mut system, mut speaker) = (String::new(), "");
    for (index, &message) in history.messages.iter().enumerate() {
        let parts = content::parts(message.get("content"))?;
        let mut blocks = String::from("[");
        let side = match role(message) {
            "system" => {
                system += &content::text_of(&parts, PARAGRAPH);
                continue;
            }
            "assistant" => {
                if let Some(thought) = history.thought(index).filter(|thought| !thought.sealed.is_empty()) {
                    blocks += &thought.sealed;
                    notes.mended("restored reasoning");
                }
                write_parts(&mut blocks, &parts);
                message.get("tool_calls").items().for_each(|call| write_call(&mut blocks, call, notes));
                "assistant"
            }
            "tool" => {
                put!(
                    blocks,
                    r#"{"type":"tool_result","tool_use_id":""#,
                    legal_id(message.get("tool_call_id"))
                );
                put!(blocks, r#"","content":""#, content::text_of(&parts, PARAGRAPH), r#""}"#);
                "user"
            }
            _ => {
                write_parts(&mut blocks, &parts);
                "user"
            }
        };
        // Messages refuses an empty turn, and wants the sides to alternate.
        match (&blocks[1..], std::mem::replace(&mut speaker, side)) {
            ("", before) => speaker = before,
            (blocks, before) if before == side => put!(out, ",", blocks),
            (blocks, before) => {
                put!(
                    out,
                    if before.is_empty() { "" } else { "]}," },
                    r#"{"role":""#,
                    side,
                    r#"","content":["#,
                    blocks
                )
            }
        }
    }
    put!(out, if speaker.is_empty() { "]" } else { "]}]" });

    let shape = root.get("response_format");
    if shape.kind() == "json_object" {
        put!(
            system,
            if system.is_empty() { "" } else { PARAGRAPH },
            "Answer with one JSON object and nothing else."
        );
        notes.mended("asked for JSON in the prompt");
    }
    if !system.is_empty() {
        item!(out, r#""system":""#, system, "\"");
    }
    let forced = write_tools(&mut out, root, notes);
    item!(out, r#""max_tokens":"#, output_limit(root, to).unwrap_or(to.default_output));
    out.copy("stream", root.get("stream"));
    match root.get("stop") {
        stop if stop.is_string() => item!(out, r#""stop_sequences":["#, stop, "]"),
        stop => out.copy("stop_sequences", stop),
    }

    let effort = notes.effort(root, to).filter(|effort| *effort != "none");
    // A model that thinks cannot be made to call a tool.
    if effort.is_some() && !forced {
        item!(out, r#""thinking":{"type":"adaptive"}"#);
    } else {
        ["temperature", "top_p"].into_iter().for_each(|name| out.copy(name, root.get(name)));
    }
    let schema = shape.get("json_schema").get("schema");
    if effort.is_some() || schema.is_given() {
        item!(out, r#""output_config":{"#);
        if let Some(effort) = effort {
            put!(out, r#""effort":""#, if effort == "minimal" { "low" } else { effort }, "\"");
        }
        if schema.is_given() {
            item!(out, r#""format":{"type":"json_schema","schema":"#, schema, "}");
        }
        out.push('}');
    }
    out.push('}');
    Ok(out)
}

fn write_parts(out: &mut String, parts: &[Part]) {
    for part in parts {
        let (kind, url) = match part {
            Part::Text(text) => {
                if text.starts_with(char::is_alphanumeric) || !crate::plain(text).trim().is_empty() {
                    item!(out, r#"{"type":"text","text":""#, text, r#""}"#);
                }
                continue;
            }
            Part::Image { url, .. } => ("image", url),
            Part::File { data_url, .. } => ("document", data_url),
        };
        item!(out, r#"{"type":""#, kind, r#"","source":"#);
        match content::split_data_url(url) {
            Some((media_type, data)) => {
                put!(out, r#"{"type":"base64","media_type":""#, media_type, r#"","data":""#, data, r#""}}"#)
            }
            None => put!(out, r#"{"type":"url","url":""#, url, r#""}}"#),
        }
    }
}

fn write_call(out: &mut String, call: Node, notes: &mut Notes) {
    let function = call.get("function");
    item!(out, r#"{"type":"tool_use","id":""#, legal_id(call.get("id")), r#"","name":""#);
    put!(out, notes.names.legal(function.get("name").text(), MAX_NAME_BYTES), r#"","input":"#);
    put!(out, object_in(function.get("arguments").text()).unwrap_or("{}".into()), "}");
}

/// Other providers' ids hold dots and colons.
fn legal_id(id: Node) -> String {
    id.text().replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}

/// Returns whether a call is forced.
fn write_tools(out: &mut String, root: Node, notes: &mut Notes) -> bool {
    if !root.get("tools").has_items() {
        return false;
    }
    item!(out, r#""tools":["#);
    for function in root.get("tools").items().map(|tool| tool.get("function")) {
        item!(out, r#"{"name":""#, notes.names.legal(function.get("name").text(), MAX_NAME_BYTES), "\"");
        out.copy("description", function.get("description"));
        match function.get("parameters") {
            schema if schema.children().next().is_some() => out.copy("input_schema", schema),
            _ => item!(out, r#""input_schema":{"type":"object"}"#),
        }
        if function.get("strict").is_true() {
            item!(out, r#""strict":true"#);
        }
        out.push('}');
    }
    let choice = root.get("tool_choice");
    let kind = match (choice.text(), choice.kind()) {
        ("required", _) => "any",
        ("none", _) => "none",
        (_, "function") => "tool",
        _ => "auto",
    };
    put!(out, r#"],"tool_choice":{"type":""#, kind, "\"");
    if kind == "tool" {
        item!(
            out,
            r#""name":""#,
            notes.names.legal(choice.get("function").get("name").text(), MAX_NAME_BYTES),
            "\""
        );
    }
    if root.get("parallel_tool_calls").is_false() && kind != "none" {
        item!(out, r#""disable_parallel_tool_use":true"#);
    }
    out.push('}');
    matches!(kind, "any" | "tool")
}
