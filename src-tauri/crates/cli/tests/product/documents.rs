use baleen_testkit::pdf::{self, Page};
use serde_json::json;

use crate::support::*;

async fn found(home: &Home, arguments: &[&str]) -> Vec<String> {
    let hits = home.run(&[&["search", "--json"], arguments].concat()).await.json()["hits"].take();
    each(&hits, "name").into_iter().map(Into::into).collect()
}

#[tokio::test]
async fn f4_two_character_chinese_words_are_never_dropped() {
    let home = Home::new().await;
    let longer = format!("发票报销 policy 已更新。{}", "其余条款保持不变。".repeat(20));
    for content in ["发票报销 policy 已更新", &longer] {
        assert!(
            home.run(&["add", &home.file("B.txt", "travel policy"), &home.file("A.txt", content)]).await.ok
        );
        for query in ["发票", "发票 报销", "发票 policy", "销", "ＰＯＬＩＣＩＥＳ 发票"] {
            assert_eq!(found(&home, &[query]).await[0], "A.txt", "{query}");
        }
    }
    let hit = home.call("documents.search", json!({"query": "报销", "limit": 1})).await["hits"][0].take();
    assert_eq!(hit["matches"], json!([{"start": 2, "end": 4}]));
    assert!(hit["score"].as_f64().unwrap() > 0.1);
}

#[tokio::test]
async fn a_query_is_only_ever_text() {
    let home = Home::new().await;
    home.run(&["add", &home.file("a.txt", "The café is NEAR the harbour")]).await;
    for query in ["\"cafe", "near(", "terms: harbours*", "NOT harbour", "'; harbour --", "the"] {
        assert_eq!(found(&home, &[query]).await, ["a.txt"], "{query}");
    }
    assert!(found(&home, &["?!"]).await.is_empty());
}

#[tokio::test]
async fn a_folder_goes_in_once_and_a_changed_file_replaces_its_old_text() {
    let home = Home::new().await;
    home.file("docs/a.md", "albatross");
    home.file("docs/deep/B.PDF", pdf::text(&["barnacle"]));
    home.file("docs/.git/c.txt", "cormorant");
    home.file("docs/unfilled.py", "");
    home.file("docs/song.mp3", b"ID3\0");
    let ran = home.run(&["add", "docs", "--project", "Sea"]).await;
    assert_eq!((ran.ok, &*ran.out), (true, "Added 2 files to Sea.\n"));
    assert_has(ran.err, "song.mp3");

    let before = home.call("documents.list", json!({"project": "sea"})).await;
    home.run(&["add", "docs", "docs/a.md", "--project", "Sea"]).await;
    assert_eq!(home.call("documents.list", json!({"project": "Sea"})).await, before);

    home.file("docs/a.md", "anchovies");
    home.run(&["add", "docs", "--project", "Sea"]).await;
    assert_eq!(
        each(&home.call("documents.list", json!({"project": "Sea"})).await["items"], "name"),
        ["a.md", "B.PDF"]
    );
    assert!(found(&home, &["albatross cormorant"]).await.is_empty());
    assert_eq!(found(&home, &["anchovy", "--project", "Sea"]).await, ["a.md"]);
}

#[tokio::test]
async fn an_unreadable_file_is_named_and_the_others_are_indexed() {
    let home = Home::new().await;
    let good = home.file("good.pdf", pdf::build(&[Page::Text("gannet"), Page::Image]));
    let ran = home.run(&["add", &good, &home.file("torn.pdf", "%PDF-1.7 and no more")]).await;
    assert!(!ran.ok);
    assert_has(ran.err.lines().last().unwrap(), "torn.pdf");
    assert_has(&ran.err, "good.pdf: text may be missing from page 2");
    assert_eq!(found(&home, &["gannet"]).await, ["good.pdf"]);

    assert_has(home.run(&["add", "absent.txt"]).await.failure(), "absent.txt");
    assert_has(home.run(&["ask", "Read it", "--file", "torn.pdf"]).await.failure(), "torn.pdf");
    assert_has(home.run(&["extract", "torn.pdf"]).await.failure(), "torn.pdf");
    assert!(home.provider.requests().is_empty());
}

#[tokio::test]
async fn a_locked_attachment_fails_its_turn_until_it_has_its_password() {
    let home = Home::new().await;
    let server = home.serve().await;
    let file =
        server.attach("locked.pdf", pdf::encrypted(&[Page::Text("hidden treasure")], "sesame-42")).await;
    let answer = server.ask(json!({"text": "Read it", "attachments": [file]})).await;
    assert_eq!(answer["fault"]["code"], "file_locked");

    server.call("documents.retry", json!({"id": file, "password": "sesame-42"})).await;
    let again = server.call("chat.retry", json!({"conversation": answer["conversation"]})).await;
    assert_eq!(server.answer(&again).await["state"], "done");
    assert_has(home.provider.request(0).await.body, "hidden treasure");
    assert!(!home.stores("sesame-42"));
}

#[tokio::test]
async fn a_file_over_the_limit_is_refused() {
    let home = Home::new().await.env("UPLOAD_FILE_MAX_BYTES", "100");
    let ran = home.run(&["add", &home.file("big.txt", filler(5))]).await;
    assert_has(ran.failure(), "big.txt: The file is over the limit of 100 bytes");
    assert_eq!(home.serve().await.post("/api/blobs").body(filler(5)).send().await.unwrap().status(), 413);
}

#[tokio::test]
async fn deleting_a_project_touches_nothing_outside_it() {
    let home = Home::new().await;
    let (shared, own) = (home.file("shared.txt", "seaweed"), home.file("own.txt", filler(12_000) + "urchin"));
    home.run(&["add", &shared, &own, "--project", "Old"]).await;
    home.run(&["add", &shared]).await;
    home.run(&["ask", "inside", "--project", "Old"]).await;
    home.run(&["ask", "outside"]).await;
    assert_eq!(found(&home, &["seaweed urchin"]).await, ["shared.txt", "own.txt"]);
    assert_has(
        home.run(&["call", "projects.create", r#"{"name":" old "}"#]).await.failure(),
        "exists already",
    );

    home.call("projects.delete", json!({"id": "Old"})).await;
    assert_eq!(found(&home, &["seaweed urchin"]).await, ["shared.txt"]);
    assert_eq!(each(&home.call("conversations.list", json!({})).await["items"], "title"), ["outside"]);
    assert_eq!(std::fs::read_dir(home.data().join("blobs")).unwrap().count(), 1);
    assert_has(home.run(&["search", "x", "--project", "Old"]).await.failure(), "no project \"Old\"");
}

#[tokio::test]
async fn extract_needs_no_owner_and_prints_no_control_sequences() {
    let home = Home::new().await;
    assert_eq!(
        home.run(&["extract", &home.file("a.pdf", pdf::text(&["Hello"]))]).await.out,
        "<!-- page 1 -->\n\nHello\n"
    );
    assert!(!home.data().exists());
    home.provider.script([baleen_testkit::Reply::text("a\u{1b}]0;title\u{7}b")]);
    assert_eq!(home.run(&["ask", "Hi"]).await.out, "a]0;titleb\n");
}

#[tokio::test]
async fn a_deleted_files_words_leave_the_disk_whether_it_is_large_or_small() {
    let home = Home::new().await;
    home.run(&["add", &home.file("kept.txt", filler(3000))]).await;
    for (word, paragraphs) in [("zebrafish", 1), ("yellowfin", 40_000), ("xiphodon", 1)] {
        let added = home
            .call("documents.add", json!({"paths": [home.file("gone.txt", filler(paragraphs) + word)]}))
            .await;
        assert!(home.stores(word));
        home.call("documents.delete", json!({"id": added["documents"][0]["id"]})).await;
        assert!(!home.stores(word), "{word}");
        assert_eq!(found(&home, &["harbour", "--limit", "1"]).await, ["kept.txt"]);
    }
    assert!(home.run(&["doctor"]).await.ok);
}

#[tokio::test]
async fn many_small_files_go_in_together_and_each_fault_stays_with_its_file() {
    let home = Home::new().await.env("UPLOAD_FILE_MAX_BYTES", "100");
    for number in 0..1100 {
        home.file(&format!("many/{number}.txt"), format!("limpet{}", number % 1090));
    }
    home.file("many/500-blank.txt", " ");
    home.file("many/600-big.txt", filler(5));
    let ran = home.run(&["add", "many"]).await;
    assert_eq!((ran.ok, &*ran.out), (false, "Added 1100 files to the library.\n"));
    assert_has(&ran.err, "500-blank.txt");
    assert_has(&ran.err, "600-big.txt");
    assert_eq!(found(&home, &["limpet1089"]).await, ["1089.txt"]);
    assert_eq!(found(&home, &["limpet0 limpet9"]).await.len(), 2);
    assert_eq!(home.call("embedding.status", json!({})).await["passages"], 1090);
}
