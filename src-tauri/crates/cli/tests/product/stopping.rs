//! A server that is told to stop, as by systemd, Docker or a terminal.

use std::fs;

use baleen_testkit::{Reply, pdf};
use serde_json::json;
use tokio::process::Command;

use crate::support::*;

/// Keeps the parser on its first page for as long as the file `hold` exists.
const HOLD: &str = "touch reached; while [ -e hold ]; do sleep 0.05; done; echo released";

#[tokio::test]
async fn sigterm_suspends_an_answer_and_an_import_and_the_next_start_finishes_both() {
    // Only the server gets it, or else every process in its group does.
    for group in ["", "-"] {
        let home = Home::new().await.env("OCR_MODE", "always").env("OCR_PDF_DPI", "100");
        let home = home.env("OCR_FORMULA_CMD", HOLD);
        let hold = home.file("hold", "");
        home.provider.script([Reply::text(["Half ", "done"]).stall_after(1), Reply::text("All done")]);
        let mut server = Home::serve_by(home.command(&["serve"]).process_group(0)).await;

        let turn = server.call("chat.send", json!({"text": "Hi"})).await;
        let mut answer = server.watch(&turn["run"], 0).await;
        answer.until(|entry| entry["event"]["text"] == "Half ").await;
        let file = home.file("log.pdf", pdf::text(&["The harbour log"]));
        let added = server.call("documents.add", json!({"paths": [file]})).await;
        let reached = home.data().with_file_name("reached");
        eventually("the parser to start", async || reached.exists().then_some(())).await;

        let kill = format!("kill -TERM {group}{}", server.child.id().unwrap());
        assert!(Command::new("sh").args(["-c", &kill]).status().await.unwrap().success());
        assert!(patiently("the server to stop", server.child.wait()).await.unwrap().success());
        answer.rest().await;

        fs::remove_file(hold).unwrap();
        let server = home.serve().await;
        let message = server.answer(&turn).await;
        assert_eq!([&message["state"], &message["text"]], ["done", "All done"]);
        server.watch(&added["run"], 0).await.rest().await;
        let found = server.call("documents.search", json!({"query": "released"})).await;
        assert_eq!(each(&found["hits"], "name"), ["log.pdf"], "after `{kill}`");
    }
}
