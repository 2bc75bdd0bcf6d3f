//! What the model is shown.

use baleen_testkit::{Config, Reply};
use serde_json::json;

use crate::support::*;

const FACT: &str = "The lighthouse was painted green.";

fn long_file() -> String {
    format!("{}{FACT}\n\n{}", filler(600), filler(100))
}

#[tokio::test]
async fn a_file_that_fits_goes_in_whole_and_only_once() {
    let home = Home::new().await;
    let server = home.serve().await;
    let first =
        server.ask(json!({"text": "", "attachments": [server.attach("log.txt", long_file()).await]})).await;
    home.provider.script([Reply::cite("painted green")]);
    let second = server.ask(json!({"text": "The lighthouse?", "conversation": first["conversation"]})).await;
    assert_eq!(second["citations"][0]["verified"], true);
    let (first, second) = (home.provider.request(0).await, home.provider.request(1).await);
    assert_eq!(
        (first.body.matches("harbour log").count(), second.body.matches("harbour log").count()),
        (700, 700)
    );
    assert_eq!(list(&second.json()["messages"])[..2], *list(&first.json()["messages"]));
}

#[tokio::test]
async fn a_small_window_gets_the_best_passages_turn_after_turn() {
    let home = Home::compatible(Config::compatible(&["small"]).context_window(4096)).await;
    let server = home.serve().await;
    let mut question = json!({"text": "What colour is the lighthouse?", "attachments": [server.attach("log.txt", long_file()).await]});
    for _ in 0..12 {
        home.provider.script([Reply::cite("painted green").content(filler(8))]);
        let answer = server.ask(question).await;
        assert_eq!((&answer["fault"], &answer["citations"][0]["verified"]), (&json!(null), &json!(true)));
        question =
            json!({"text": "And the lighthouse by the harbour?", "conversation": answer["conversation"]});
    }
    assert_eq!(home.provider.requests().len(), 12);
    assert!(home.provider.requests().iter().all(|request| request.body.len() < 4096 * 3));
}

#[tokio::test]
async fn a_server_that_refuses_the_length_or_the_tools_is_sent_less() {
    let home = Home::compatible(Config::compatible(&["small"]).refuse_tools()).await;
    home.provider.script([Reply::overflow(), Reply::cite("painted green")]);
    let answer = home
        .run(&["ask", "The lighthouse?", "--file", &home.file("log.txt", long_file()), "--json"])
        .await
        .json();
    assert_eq!(answer["citations"][0]["verified"], true);
    let requests = home.provider.requests();
    assert_eq!((requests.len(), requests[2].json().get("tools")), (3, None));
    assert!(requests[2].body.len() < requests[1].body.len() / 2);
}

#[tokio::test]
async fn a_chat_sees_its_own_project_and_nothing_else() {
    let home = Home::new().await;
    home.run(&["add", &home.file("a.txt", "The code word is anchor."), "--project", "Alpha"]).await;
    home.run(&["add", &home.file("b.txt", "The code word is buoy."), "--project", "Beta"]).await;
    home.run(&["add", &home.file("c.txt", "The code word is compass.")]).await;
    home.run(&["ask", "Keep this", "--file", &home.file("d.txt", "The code word is dinghy.")]).await;

    for (project, visible) in [(&["--project", "alpha"][..], "anchor"), (&[], "compass")] {
        let tools = Reply::tool("search_files", r#"{"query":"code word"}"#)
            .and_tool("read_file_chunk", r#"{"file":"F2","passage":1}"#);
        home.provider.script([tools]);
        assert!(home.run(&[&["ask", "What is the code word?"], project].concat()).await.ok);
        let sent = home.provider.requests().pop().unwrap().body;
        assert_eq!(
            ["anchor", "buoy", "compass", "dinghy"]
                .into_iter()
                .filter(|word| sent.contains(word))
                .collect::<Vec<_>>(),
            [visible]
        );
    }
    home.run(&["ask", "Write a poem about one word: autumn rain and falling leaves"]).await;
    assert!(
        !home.provider.requests().pop().unwrap().body.contains("compass"),
        "a stray match left the device"
    );
}

#[tokio::test]
async fn a_deleted_file_is_no_longer_sent() {
    let home = Home::new().await;
    let server = home.serve().await;
    let file = server.attach("a.txt", FACT).await;
    home.provider.script([Reply::tool("search_files", r#"{"query":"lighthouse"}"#)]);
    let first = server
        .ask(json!({"text": "Read it", "attachments": [file, server.attach("b.txt", "Other").await]}))
        .await;
    server.call("documents.delete", json!({"id": file})).await;
    assert_eq!(
        server.ask(json!({"text": "Again", "conversation": first["conversation"]})).await["state"],
        "done"
    );
    assert!(!home.provider.request(2).await.body.contains("painted green"));
}

#[tokio::test]
async fn tool_results_never_outgrow_a_small_window() {
    let home = Home::compatible(Config::compatible(&["small"]).context_window(4096)).await;
    let read =
        |passage| Reply::tool("read_file_chunk", json!({"file": "F1", "passage": passage}).to_string());
    home.provider.script((10..22).map(read));
    assert!(home.run(&["ask", "Read on", "--file", &home.file("log.txt", long_file())]).await.ok);
    let last = home.provider.request(12).await;
    assert!(last.body.len() < 4096 * 3, "{}", last.body.len());
    assert_has(last.body, "[^F1-21]");
}

#[tokio::test]
async fn what_cannot_fit_is_refused_and_not_dropped() {
    let home = Home::compatible(Config::compatible(&["small"]).context_window(4096)).await;
    assert_has(
        home.run(&["ask", &filler(110), "--file", &home.file("a.txt", FACT)]).await.failure(),
        "more than this model can take",
    );
    assert_has(home.run(&["ask", &filler(300)]).await.failure(), "more than this model can take");
    assert!(home.provider.requests().is_empty());
}

#[tokio::test]
async fn a_wordy_question_still_finds_the_library() {
    let home = Home::new().await;
    home.run(&["add", &home.file("规定.txt", "发票报销须在三十天内提交。")]).await;
    home.run(&["ask", "我上周出差回来了，请问发票报销最晚要什么时候交给财务？"]).await;
    assert_has(home.provider.request(0).await.body, "三十天");
}
