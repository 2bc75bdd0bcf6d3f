use std::time::Duration;

use baleen_testkit::{API_KEY, Config, Reply};
use reqwest::Response;
use serde_json::{Value, json};

use crate::support::*;

const CHAT: &str = "/v1/chat/completions";

fn request(stream: bool) -> Value {
    let tools =
        json!([{"type": "function", "function": {"name": "weather", "parameters": {"type": "object"}}}]);
    json!({"model": "deepseek-v4-pro", "stream": stream, "tools": tools, "messages": [{"role": "user", "content": "hi"}]})
}

async fn send(server: &Server, stream: bool) -> Response {
    server.post(CHAT).json(&request(stream)).send().await.unwrap()
}

fn joined(events: &[Value], field: &str) -> String {
    events.iter().filter_map(|event| event.pointer(&format!("/choices/0/delta/{field}"))?.as_str()).collect()
}

#[tokio::test]
async fn the_provider_gets_the_callers_bytes_and_its_own_key() {
    let body = |model: &str| {
        format!(
            r#"{{ "z": 1.10, "messages":[{{"role":"user","content":"\u4f60 \"model\": \"own/x\""}}],
                     "model" : "{model}", "seed": 18446744073709551615 }}"#
        )
    };
    let home = Home::new().await;
    let server = home.serve().await;
    assert_eq!(server.post(CHAT).body(body("deepseek-flash")).send().await.unwrap().status(), 200);
    let sent = home.provider.request(0).await;
    assert_eq!(
        (sent.body, &sent.headers["authorization"]),
        (body("deepseek-flash"), &format!("Bearer {API_KEY}"))
    );

    let home = Home::compatible(Config::compatible(&["team/small"])).await;
    let server = home.serve().await;
    assert_eq!(server.post(CHAT).body(body("own/team/small")).send().await.unwrap().status(), 200);
    let sent = home.provider.request(0).await;
    assert_eq!((sent.body, sent.headers.get("authorization")), (body("team/small"), None));
    let models: Value = server.get("/v1/models").send().await.unwrap().json().await.unwrap();
    assert_eq!(each(&models["data"], "id"), ["own/team/small"]);
    assert_eq!(server.get("/v1/models/own/team/small").send().await.unwrap().status(), 200);
    assert!(list(&server.call("runs.list", json!({})).await["items"]).is_empty());
}

#[tokio::test]
async fn only_what_deepseek_would_refuse_or_overlook_is_changed() {
    let call = json!([{"id": "c", "type": "function", "function": {"name": "weather", "arguments": "{}"}}]);
    let mut body = request(false);
    body["max_completion_tokens"] = json!(9);
    body["messages"] = json!([
        {"role": "developer", "content": "developer"},
        {"role": "user", "content": "hi"},
        {"content": null, "tool_calls": call, "role": "assistant"},
        {"role": "tool", "tool_call_id": "c", "content": "null"},
        {"role": "assistant", "reasoning_content": "Kept.", "tool_calls": call},
        {"role": "tool", "tool_call_id": "c", "content": "rain"},
    ]);
    let home = Home::new().await;
    assert_eq!(home.serve().await.post(CHAT).json(&body).send().await.unwrap().status(), 200);
    body["max_tokens"] = json!(9);
    for (at, field, value) in
        [(0, "role", "system"), (2, "content", ""), (2, "reasoning_content", ""), (4, "content", "")]
    {
        body["messages"][at][field] = json!(value);
    }
    assert_eq!(home.provider.request(0).await.json(), body);
}

#[tokio::test]
async fn s1_a_character_split_between_reads_arrives_whole() {
    let home = Home::new().await;
    let server = home.serve().await;
    let arguments = r#"{"city":"早上好🙂"}"#;
    home.provider
        .script([Reply::tool("weather", arguments).content("早上好🙂").reasoning("早上好🙂").byte_by_byte()]);
    let events = Events::of(send(&server, true).await).rest().await;
    assert_eq!(joined(&events, "content"), "早上好🙂");
    assert_eq!(joined(&events, "reasoning_content"), "早上好🙂");
    assert_eq!(joined(&events, "tool_calls/0/function/arguments"), arguments);
}

#[tokio::test]
async fn s3_keep_alive_lines_do_no_harm() {
    let home = Home::new().await;
    let server = home.serve().await;
    home.provider.script([Reply::text("All of it.").keep_alive(), Reply::text("All of it.").keep_alive()]);
    let events = Events::of(send(&server, true).await).rest().await;
    assert_eq!((joined(&events, "content"), events.last()), ("All of it.".into(), Some(&json!("[DONE]"))));
    let whole: Value = send(&server, false).await.json().await.unwrap();
    assert_eq!(whole["choices"][0]["message"]["content"], "All of it.");
}

#[tokio::test]
async fn s4_the_provider_sees_a_caller_leave() {
    let home = Home::new().await;
    let server = home.serve().await;
    let text = || Reply::text("one two three");
    let cases = [
        (text().stall_before_headers(), true),
        (text().stall_after(0), true),
        (text().stall_after(2), true),
        (text().stall_after(0), false),
    ];
    for (number, (reply, stream)) in cases.into_iter().enumerate() {
        home.provider.script([reply]);
        let pending = server.post(CHAT).json(&request(stream)).send();
        if number == 2 {
            Events::of(pending.await.unwrap()).until(|event| event.to_string().contains("one")).await;
        } else {
            let caller = tokio::spawn(async { pending.await?.bytes().await });
            home.provider.request(number).await;
            caller.abort();
        }
        // Far below the idle limit, which is the only other thing that would end the request.
        let left = tokio::time::timeout(Duration::from_secs(20), home.provider.caller_left(number));
        left.await.unwrap_or_else(|_| panic!("case {number} stayed open"));
    }
}

#[tokio::test]
async fn s6_each_piece_of_a_tool_call_is_passed_on_as_it_arrives() {
    let home = Home::new().await;
    let server = home.serve().await;
    let pieces = ["{\"ci", "ty\":", "\"苏", "州\"", "}"];
    home.provider.script([(2..6).fold(Reply::tool("weather", pieces), Reply::hold_after)]);
    let mut events = Events::of(send(&server, true).await);
    for piece in pieces {
        events
            .until(|event| event["choices"][0]["delta"]["tool_calls"][0]["function"]["arguments"] == piece)
            .await;
        home.provider.release();
    }
    assert_eq!(events.rest().await.last(), Some(&json!("[DONE]")));
}

#[tokio::test]
async fn a_broken_stream_ends_with_an_error_and_never_with_done() {
    let home = Home::new().await.env("DEEPSEEK_TIMEOUT_SECONDS", "2");
    let server = home.serve().await;
    let text = || Reply::text("one two three");
    for (reply, code) in [
        (text().cut_after(2), "stream_cut"),
        (text().end_after(2), "stream_cut"),
        (text().stall_after(2), "stream_silent"),
    ] {
        home.provider.script([reply]);
        let events = Events::of(send(&server, true).await).rest().await;
        assert_eq!(joined(&events, "content").trim(), "one two");
        assert_eq!(events.last().unwrap()["error"]["code"], code);
    }
    home.provider.script([text().end_after(1), text().end_after(1)]);
    let response = send(&server, false).await;
    assert_eq!(response.status(), 502);
    assert_eq!(response.json::<Value>().await.unwrap()["error"]["code"], "stream_cut");
}

#[tokio::test]
async fn errors_keep_their_status_and_only_passing_ones_are_tried_again() {
    let home = Home::new().await;
    let server = home.serve().await;
    home.provider.script([Reply::error(402)]);
    let refused = send(&server, true).await;
    assert_eq!((refused.status().as_u16(), home.provider.requests().len()), (402, 1));
    assert_has(refused.text().await.unwrap(), "Insufficient Balance");

    home.provider.script([Reply::error(429)]);
    assert_eq!((send(&server, false).await.status().as_u16(), home.provider.requests().len()), (200, 3));

    home.provider.script([
        Reply::error(500),
        Reply::raw_error(502, "<html>Bad Gateway</html>"),
        Reply::text("unused"),
    ]);
    let failed = send(&server, false).await;
    assert_eq!((failed.status().as_u16(), home.provider.requests().len()), (502, 5));
    assert_eq!(failed.json::<Value>().await.unwrap()["error"]["code"], "provider_failed");

    home.provider
        .script([Reply::raw_error(401, &format!(r#"{{"error":{{"message":"bad key {API_KEY}"}}}}"#))]);
    assert_eq!(send(&server, false).await.text().await.unwrap(), r#"{"error":{"message":"bad key [key]"}}"#);
}

#[tokio::test]
async fn bad_requests_get_errors_in_the_sdks_shape() {
    let home = Home::new().await;
    let server = home.serve().await;
    let cases = [
        (CHAT, "{", 400, "invalid_input"),
        (CHAT, r#"{"messages":[]}"#, 400, "invalid_input"),
        (CHAT, r#"{"model":7}"#, 400, "invalid_input"),
        (CHAT, r#"{"model":"gpt-4o"}"#, 404, "model_not_found"),
        ("/v1/nothing", "{}", 404, "not_found"),
        ("/v1/models", "{}", 404, "not_found"),
    ];
    for (path, body, status, code) in cases {
        let response = server.post(path).body(body).send().await.unwrap();
        assert_eq!(response.status(), status, "{body}");
        let error = response.json::<Value>().await.unwrap()["error"].take();
        assert_eq!((&error["code"], &error["type"]), (&json!(code), &json!("invalid_request_error")));
    }
    assert!(home.provider.requests().is_empty());
}
