//! Reading stored files again, which never costs a document its text.

use baleen_testkit::pdf::{self, Page};
use serde_json::{Value, json};

use crate::support::*;

async fn add(home: &Home, server: &Server, name: &str, content: impl AsRef<[u8]>) -> Value {
    let added = server.call("documents.add", json!({"paths": [home.file(name, content)]})).await;
    server.watch(&added["run"], 0).await.rest().await;
    added["documents"][0]["id"].clone()
}

/// Returns the document once the run that the command started has ended.
async fn after(server: &Server, command: &str, input: Value) -> Value {
    let id = input["id"].clone();
    server.watch(&server.call(command, input).await["run"], 0).await.rest().await;
    server.call("documents.get", json!({"id": id})).await
}

async fn is_found(server: &Server, word: &str) -> bool {
    !list(&server.call("documents.search", json!({"query": word})).await["hits"]).is_empty()
}

#[tokio::test]
async fn the_stored_copy_is_read_and_a_failure_is_told() {
    let home = Home::new().await;
    let server = home.serve().await;
    let id = add(&home, &server, "a.txt", "Whales eat krill.").await;
    let stored = std::fs::read_dir(home.data().join("blobs")).unwrap().next().unwrap().unwrap().path();
    for (content, fault) in [("Whales eat squid.", None), ("", Some("file_no_text"))] {
        std::fs::write(&stored, content).unwrap();
        let document = after(&server, "documents.reindex", json!({"id": id})).await;
        assert_eq!((&document["state"], document["fault"]["code"].as_str()), (&json!("ready"), fault));
        assert!(is_found(&server, "squid").await && !is_found(&server, "krill").await);
    }
}

#[tokio::test]
async fn a_long_document_has_its_text_at_every_moment_and_after_a_cancel() {
    let home = Home::new().await;
    let server = home.serve().await;
    // A passage each, and so three transactions.
    let id = add(&home, &server, "long.txt", format!("{:1398}\n\n", "krill").repeat(4100)).await;
    for cancel in [false, true] {
        let run = server.call("documents.reindex", json!({})).await["run"].take();
        if cancel {
            server.call("runs.cancel", json!({"id": run})).await;
        }
        loop {
            let document = server.call("documents.get", json!({"id": id})).await;
            assert_eq!((&document["passages"], &document["fault"]), (&json!(4100), &Value::Null));
            if document["run"].is_null() {
                break;
            }
        }
        assert!(is_found(&server, "krill").await);
    }
}

#[tokio::test]
async fn a_locked_file_keeps_its_text_and_asks_for_its_password() {
    let home = Home::new().await;
    let server = home.serve().await;
    let id =
        add(&home, &server, "locked.pdf", pdf::encrypted(&[Page::Text("hidden treasure")], "sesame")).await;
    let unlock = json!({"id": id, "password": "sesame"});
    after(&server, "documents.retry", unlock.clone()).await;

    let document = after(&server, "documents.reindex", json!({"id": id})).await;
    assert_eq!((&document["state"], &document["fault"]["code"]), (&json!("ready"), &json!("file_locked")));
    assert!(is_found(&server, "treasure").await);
    assert!(home.run(&["add", "locked.pdf"]).await.ok);
    assert_eq!(server.ask(json!({"text": "What is it?", "attachments": [id]})).await["fault"], Value::Null);

    assert_eq!(after(&server, "documents.retry", unlock).await["fault"], Value::Null);
    assert!(is_found(&server, "treasure").await);
}

#[tokio::test]
async fn a_scan_keeps_its_text_when_ocr_has_gone() {
    let home = Home::new().await.env("OCR_PDF_DPI", "150");
    let server = home.serve().await;
    let typed = add(&home, &server, "typed.pdf", pdf::build(&[Page::Text("Order 7731")])).await;
    let picture = server.call("documents.render", json!({"id": typed, "page": 1, "width": 1600})).await;
    let picture = server.get(&format!("/api/blobs/{}", picture["blob"].as_str().unwrap())).send().await;
    let id = add(&home, &server, "scan.png", picture.unwrap().bytes().await.unwrap()).await;
    server.call("documents.delete", json!({"id": typed})).await;
    assert!(is_found(&server, "7731").await);
    server.terminate().await;

    let home = home.env("OCR_MODE", "off");
    let server = home.serve().await;
    let document = after(&server, "documents.reindex", json!({"id": id})).await;
    assert_has(&document["fault"]["message"], "Page 1");
    assert!(is_found(&server, "7731").await);
}
