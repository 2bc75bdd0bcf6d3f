use baleen_testkit::{DEFAULT_ANSWER, Reply};
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn s1_s3_text_is_exact_however_it_is_delivered() {
    let home = Home::new().await;
    let server = home.serve().await;
    let arguments = r#"{"query":"早上好🙂"}"#;
    home.provider.script([
        Reply::tool("search_files", arguments).reasoning("早上好🙂").byte_by_byte(),
        Reply::text("早上好🙂").byte_by_byte().keep_alive().usage(30, 20, 5),
    ]);
    let file = server.attach("a.txt", "早上好").await;
    let answer = server.ask(json!({"text": "问候", "attachments": [file]})).await;
    assert_eq!(
        (&answer["state"], &answer["text"], &answer["reasoning"]),
        (&json!("done"), &json!("早上好🙂"), &json!("早上好🙂"))
    );
    assert_eq!(answer["tools"], json!([{"name": "search_files", "arguments": arguments}]));
    assert_eq!(answer["usage"]["cached"], 20);
}

#[tokio::test]
async fn s2_reasoning_goes_back_with_a_document_search_and_in_later_turns() {
    let home = Home::new().await;
    home.run(&["add", &home.file("whales.txt", "A blue whale eats four tonnes of krill a day.")]).await;
    let server = home.serve().await;
    home.provider.script([
        Reply::tool("search_files", r#"{"query":"krill"}"#)
            .and_tool("list_project_files", "")
            .reasoning(" Look it up.\n"),
        Reply::cite("four tonnes of krill").reasoning("Found it."),
    ]);
    let answer = server.ask(json!({"text": "How much food?"})).await;
    assert_eq!((&answer["state"], &answer["citations"][0]["verified"]), (&json!("done"), &json!(true)));
    let sent = home.provider.request(1).await.json();
    assert_eq!(sent["messages"][2]["reasoning_content"], " Look it up.\n");
    assert_has(&sent["messages"][4]["content"], "whales.txt");

    assert_eq!(
        server.ask(json!({"text": "Sure?", "conversation": answer["conversation"]})).await["state"],
        "done"
    );
    let later = home.provider.request(2).await.json();
    assert_eq!(list(&later["messages"])[..5], *list(&sent["messages"]), "the prompt only grows");
    assert_eq!(
        (&later["tools"], &later["messages"][5]["reasoning_content"]),
        (&sent["tools"], &json!("Found it."))
    );
}

#[tokio::test]
async fn text_streams_before_the_end_and_stop_keeps_it() {
    let home = Home::new().await;
    let server = home.serve().await;
    home.provider.script([Reply::text(["Half ", "way ", "there"]).reasoning(["Hm."]).stall_after(3)]);
    let turn = server.call("chat.send", json!({"text": "Go"})).await;
    server
        .watch(&turn["run"], 0)
        .await
        .until(|entry| entry["event"]["text"].as_str().is_some_and(|text| text.contains("way")))
        .await;
    let busy =
        server.try_call("chat.send", json!({"text": "More", "conversation": turn["conversation"]})).await;
    assert_eq!(busy["error"]["code"], "conflict");

    assert_eq!(server.call("runs.cancel", json!({"id": turn["run"]})).await["state"], "cancelled");
    home.provider.caller_left(0).await;
    let answer = server.answer(&turn).await;
    assert_eq!(
        (&answer["state"], &answer["text"], &answer["reasoning"]),
        (&json!("stopped"), &json!("Half way "), &json!("Hm."))
    );
}

#[tokio::test]
async fn each_fault_names_its_cause_and_keeps_what_was_typed_and_received() {
    let home = Home::new().await.env("DEEPSEEK_TIMEOUT_SECONDS", "2");
    let server = home.serve().await;
    let text = || Reply::text(["Part ", "two"]);
    let cases = [
        (Reply::error(401), "provider_key", "API key", ""),
        (Reply::error(402), "provider_balance", "balance", ""),
        (text().cut_after(1), "stream_cut", "closed the connection", "Part "),
        (text().end_after(3), "stream_cut", "closed the connection", "Part two"),
        (text().stall_after(1), "stream_silent", "silent for 2 seconds", "Part "),
        (
            text().finish("insufficient_system_resource"),
            "provider_busy",
            "insufficient_system_resource",
            "Part two",
        ),
        (Reply::text(""), "provider_failed", "empty answer", ""),
    ];
    for (reply, code, words, kept) in cases {
        let before = home.provider.requests().len();
        home.provider.script([reply]);
        let answer = server.ask(json!({"text": "My question"})).await;
        assert_eq!(
            (&answer["state"], &answer["fault"]["code"], &answer["text"]),
            (&json!("failed"), &json!(code), &json!(kept))
        );
        assert_has(&answer["fault"]["message"], words);
        assert_eq!(home.provider.requests().len(), before + 1, "{code} was tried again");

        let again = server.call("chat.retry", json!({"conversation": answer["conversation"]})).await;
        assert_eq!(server.answer(&again).await["parent"], answer["parent"]);
        let thread = server.call("conversations.get", json!({"id": answer["conversation"]})).await;
        assert_eq!(each(&thread["messages"], "text"), ["My question", DEFAULT_ANSWER]);
    }
}

#[tokio::test]
async fn with_no_network_the_question_is_kept_and_the_host_is_named() {
    let (address, _held) = dead_address();
    let home = Home::new().await.env("DEEPSEEK_BASE_URL", &address);
    let ran = home.run(&["ask", "Anyone there?"]).await;
    assert_has(ran.failure(), &format!("could not be reached ({}", address.trim_start_matches("http://")));
    assert_eq!(each(&home.call("conversations.list", json!({})).await["items"], "title"), ["Anyone there?"]);
}

#[tokio::test]
async fn a_failure_before_any_output_is_tried_again() {
    let home = Home::new().await;
    home.provider.script([Reply::error(503), Reply::text("lost").cut_after(0), Reply::text("Third time.")]);
    assert_eq!(home.run(&["ask", "Hello"]).await.out, "Third time.\n");
}

#[tokio::test]
async fn an_answer_that_ends_early_says_why() {
    let home = Home::new().await;
    let server = home.serve().await;
    home.provider.script([Reply::text("").reasoning("Endless thought").finish("length")]);
    assert_eq!(server.ask(json!({"text": "Think"})).await["cutoff"], "length");

    home.provider.script((0..30).map(|_| Reply::tool("list_project_files", "{}")));
    let answer =
        server.ask(json!({"text": "Loop", "attachments": [server.attach("a.txt", "text").await]})).await;
    assert_eq!((&answer["cutoff"], home.provider.requests().len()), (&json!("step_budget"), 26));
    home.provider.script([]);
    assert_eq!(
        server.ask(json!({"text": "Stop", "conversation": answer["conversation"]})).await["text"],
        DEFAULT_ANSWER
    );
}

#[tokio::test]
async fn a_conversation_keeps_its_model_and_quick_does_not_think() {
    let home = Home::new().await;
    let server = home.serve().await;
    server.call("settings.update", json!({"system_prompt": "Be brief."})).await;
    assert_eq!(server.ask(json!({"text": "One"})).await["model"], "deepseek-v4-pro");
    let quick = server.ask(json!({"text": "Two", "model": "deepseek-flash"})).await;
    server.ask(json!({"text": "Three", "conversation": quick["conversation"]})).await;
    let (expert, quick) = (home.provider.request(0).await.json(), home.provider.request(2).await.json());
    assert_eq!((expert.get("thinking"), expert.get("tools")), (None, None));
    assert_eq!((&quick["model"], &quick["thinking"]["type"]), (&json!("deepseek-flash"), &json!("disabled")));
    assert_has(&quick["messages"][0]["content"], "Be brief.");
}

#[tokio::test]
async fn a_watcher_gets_each_numbered_event_once_from_where_it_asks() {
    let home = Home::new().await;
    let server = home.serve().await;
    let mut notices = Events::of(server.get("/api/events").send().await.unwrap());
    assert_eq!(notices.next().await, Some(json!({"type": "reset"})));
    let turn = server.call("chat.send", json!({"text": "Go"})).await;
    let numbers = |entries: Vec<serde_json::Value>| {
        entries.iter().filter_map(|entry| entry["seq"].as_u64()).collect::<Vec<_>>()
    };
    let all = numbers(server.watch(&turn["run"], 0).await.rest().await);
    assert_eq!(all, (1..=all.len() as u64).collect::<Vec<_>>());
    assert_eq!(numbers(server.watch(&turn["run"], 3).await.rest().await), all[2..]);
    notices.until(|notice| notice["entry"]["event"]["state"] == "done").await;
    notices.until(|notice| notice["topic"] == "conversations" && notice["id"] == turn["conversation"]).await;
}

#[tokio::test]
async fn f4_history_search_keeps_two_character_words() {
    let home = Home::new().await;
    let server = home.serve().await;
    server.ask(json!({"text": "travel policy"})).await;
    server.ask(json!({"text": "发票报销 policy 已更新"})).await;
    home.provider.script([Reply::text("A **narwhal** tusk[^F1-1].\n\n[^F1-1]: \"ivory\"")]);
    server.ask(json!({"text": "Name one"})).await;
    assert_eq!(
        server.call("conversations.search", json!({"query": "narwhals"})).await["hits"][0]["snippet"],
        "A narwhal tusk."
    );
    for query in ["发票", "发票 报销", "发票 policy", "票"] {
        assert_eq!(
            server.call("conversations.search", json!({"query": query})).await["hits"][0]["title"],
            "发票报销 policy 已更新"
        );
    }
}

#[tokio::test]
async fn conversations_page_by_cursor_and_drafts_survive_other_callers() {
    let home = Home::new().await;
    let draft = json!({"text": "Not sent yet", "attachments": []});
    home.call("drafts.save", json!({"draft": draft})).await;
    for question in ["one", "two", "three"] {
        assert!(home.run(&["ask", question]).await.ok);
    }
    let first = home.call("conversations.list", json!({"limit": 2})).await;
    let second = home.call("conversations.list", json!({"limit": 2, "cursor": first["next"]})).await;
    assert_eq!(
        (each(&first["items"], "title"), each(&second["items"], "title")),
        (vec!["three", "two"], vec!["one"])
    );
    assert!(second["next"].is_null());
    assert_eq!(home.call("drafts.get", json!({})).await, draft);
}

#[tokio::test]
async fn deleting_a_conversation_erases_its_words_runs_and_attachments() {
    let home = Home::new().await;
    home.provider.script([Reply::text("narwhal").reasoning("beluga")]);
    assert!(home.run(&["ask", "bowhead", "--file", &home.file("notes.txt", "porpoise")]).await.ok);
    assert!(["narwhal", "beluga", "bowhead", "porpoise"].iter().all(|word| home.stores(word)));
    let id = home.call("conversations.list", json!({})).await["items"][0]["id"].take();
    home.call("conversations.delete", json!({"id": id})).await;
    for word in ["narwhal", "beluga", "bowhead", "porpoise", "notes.txt"] {
        assert!(!home.stores(word), "{word} is still on disk");
    }
    assert!(!each(&home.call("runs.list", json!({})).await["items"], "kind").contains(&"chat"));
}
