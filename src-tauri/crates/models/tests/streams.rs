//! However a stream is framed, cut into writes or broken off, what comes out is whole or an error.

use std::time::Duration;

use baleen_models::{Delta, ForwardedBody, Models, Reply, Request};
use baleen_store::settings::{Overrides, SecretStorage};
use baleen_store::{Code, Feed, Folder, Result, Secrets, SettingsStore};
use futures_util::StreamExt;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;

/// What an inside caller and a `/v1` caller each get from a server that sends `stream` in chunks of `sizes`.
async fn receive(stream: Vec<u8>, sizes: Vec<usize>) -> (Result<Reply>, String, Vec<u8>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let providers = json!([{"name": "p", "base_url": format!("http://{}", listener.local_addr().unwrap())}]);
    tokio::spawn(async move {
        while let Ok((mut socket, _)) = listener.accept().await {
            let mut response =
                b"HTTP/1.1 200 OK\r\nconnection: close\r\ntransfer-encoding: chunked\r\n\r\n".to_vec();
            let (mut rest, mut sizes) = (&stream[..], sizes.iter().cycle());
            while !rest.is_empty() {
                let chunk = rest.split_off(..rest.len().min(*sizes.next().unwrap())).unwrap();
                response.extend([format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat());
            }
            socket.read_u8().await.unwrap();
            socket.write_all(&[&response[..], b"0\r\n\r\n"].concat()).await.unwrap();
            tokio::spawn(tokio::time::timeout(Duration::from_secs(5), async move {
                socket.read_to_end(&mut Vec::new()).await
            }));
        }
    });
    let dir = tempfile::tempdir().unwrap();
    let folder = Folder::at(dir.path()).unwrap();
    let overrides = Overrides::default().with("environment_providers", providers, "test").unwrap();
    let settings = SettingsStore::open(&folder, overrides, Feed::default()).unwrap();
    let models = Models::new(settings, Secrets::open(&folder, SecretStorage::File).unwrap());

    let mut streamed = String::new();
    let reply = models.complete(Request { model: "p/m", messages: &[], tools: &[] }, |delta| {
        if let Delta::Answer(text) = delta {
            streamed += text;
        }
    });
    let reply = reply.await;
    let forwarded = models.forward_chat(r#"{"model":"p/m","stream":true}"#.into()).await.unwrap();
    let ForwardedBody::Events(events) = forwarded.body else { panic!("not a stream") };
    (reply, streamed, events.collect::<Vec<_>>().await.concat())
}

fn run<T>(future: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(future)
}

fn event(delta: Value, finish: Option<&str>) -> String {
    format!("data: {}\n\n", json!({"choices": [{"delta": delta, "finish_reason": finish}]}))
}

fn text_events(pieces: &[String]) -> String {
    pieces.iter().map(|piece| event(json!({"content": piece}), None)).collect()
}

const PIECE: &str = "x(a|鲸|🙂|\n\n|data: \\[DONE\\]|\"finish_reason\":\"stop\"){0,4}";

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_whole_stream_arrives_unchanged(pieces in vec(PIECE, 1..6), sizes in vec(1..90usize, 1..5), crlf: bool, comments: bool, done: bool) {
        let mut stream = text_events(&pieces) + &event(json!({}), Some("stop"));
        stream += "data:{\"choices\":[],\n";
        stream += "data: \"usage\":{\"prompt_tokens\":7,\"completion_tokens\":2}}\n\n";
        let stream = stream.replace("}\n\n", if comments { "}\n\n: keep-alive\n\n" } else { "}\n\n" }) + if done { "data: [DONE]\n\n" } else { "" };
        let stream = stream.replace('\n', if crlf { "\r\n" } else { "\n" }).into_bytes();
        let (reply, streamed, relayed) = run(receive(stream.clone(), sizes));
        let reply = reply.unwrap();
        prop_assert_eq!((reply.text, streamed, reply.usage.map(|usage| usage.input)), (pieces.concat(), pieces.concat(), Some(7)));
        prop_assert_eq!(relayed, stream);
    }

    #[test]
    fn a_stream_cut_at_any_byte_is_an_error(pieces in vec(PIECE, 2..6), sizes in vec(1..90usize, 1..5), at: prop::sample::Index) {
        let (first, stream) = (text_events(&pieces[..1]).len(), (text_events(&pieces) + &event(json!({}), Some("stop"))).into_bytes());
        let cut = &stream[..first + at.index(stream.len() - first)];
        let (reply, streamed, relayed) = run(receive(cut.to_vec(), sizes));
        prop_assert_eq!(reply.unwrap_err().code, Code::StreamCut);
        prop_assert!(!streamed.is_empty() && pieces.concat().starts_with(&streamed));
        let relayed = String::from_utf8(relayed).unwrap();
        let (kept, error) = relayed.trim_end().rsplit_once("\n\ndata: ").unwrap();
        prop_assert!(cut.starts_with(kept.as_bytes()));
        prop_assert_eq!(&serde_json::from_str::<Value>(error).unwrap()["error"]["code"], "stream_cut");
    }

    #[test]
    fn interleaved_tool_calls_are_joined_by_index(parts in vec((0..3usize, "[a-z苏\"{]{0,4}"), 0..12), sizes in vec(1..90usize, 1..5)) {
        let call = |call: Value| event(json!({"tool_calls": [call]}), None);
        let mut stream: String = (0..3).map(|n| call(json!({"index": n, "id": format!("c{n}"), "function": {"name": format!("t{n}")}}))).collect();
        stream.extend(parts.iter().map(|(n, text)| call(json!({"index": n, "function": {"arguments": text}}))));
        let reply = run(receive((stream + "data: [DONE]").into_bytes(), sizes)).0.unwrap();
        let arguments = |n| parts.iter().filter(|(index, _)| *index == n).map(|(_, text)| &**text).collect::<String>();
        let expected: Vec<_> = (0..3).map(|n| (format!("c{n}"), format!("t{n}"), arguments(n))).collect();
        prop_assert_eq!(reply.calls.into_iter().map(|call| (call.id, call.name, call.arguments)).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn an_error_event_or_a_page_is_never_an_answer() {
    let begun = text_events(&["So far".into()]);
    for (rest, words) in
        [(r#"{"error":{"message":"out of memory"}}"#, "out of memory"), ("<html>", "not a model's answer")]
    {
        let (reply, streamed, _) =
            run(receive(format!("{begun}data: {rest}\n\ndata: [DONE]\n\n").into_bytes(), vec![1000]));
        assert!(reply.unwrap_err().message.contains(words));
        assert_eq!(streamed, "So far");
    }
}
