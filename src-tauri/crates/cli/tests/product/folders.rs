//! Watched folders, and the versions of a file.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::*;

/// Waits until a search for `word` finds exactly these files.
async fn until_found(server: &Server, word: &str, names: &[&str]) {
    let found = async || {
        let hits = server.call("documents.search", json!({"query": word})).await["hits"].take();
        (each(&hits, "name") == names).then_some(())
    };
    eventually(&format!("{word} to be in {names:?}"), found).await;
}

/// Waits until the library's documents are in these states, newest first.
async fn until_listed(server: &Server, states: &[&str]) {
    let listed = async || {
        (each(&server.call("documents.list", json!({})).await["items"], "state") == states).then_some(())
    };
    eventually(&format!("documents that are {states:?}"), listed).await;
}

async fn until_copies(home: &Home, count: usize) {
    let stored = || std::fs::read_dir(home.data().join("blobs")).map_or(0, Iterator::count);
    eventually(&format!("{count} stored files"), async || (stored() == count).then_some(())).await;
}

async fn watch(home: &Home, server: &Server, project: Option<&str>) -> Value {
    let first = home.file("notes/first.txt", "Whales eat krill.");
    let folder = Path::new(&first).parent().unwrap();
    let watching = server.call("folders.watch", json!({"path": folder, "project": project})).await;
    until_found(server, "krill", &["first.txt"]).await;
    watching
}

#[tokio::test]
async fn the_library_follows_what_is_added_changed_and_removed() {
    let home = Home::new().await;
    let server = home.serve().await;
    watch(&home, &server, None).await;
    let second = home.file("notes/deep/second.md", "Zanzibarbaleen is a plankton.");
    home.file("notes/first.txt", "Whales eat squid.");
    until_found(&server, "plankton", &["second.md"]).await;
    until_found(&server, "squid", &["first.txt"]).await;
    until_found(&server, "krill", &[]).await;

    server.kill().await;
    std::fs::remove_file(second).unwrap();
    let server = home.serve().await;
    until_found(&server, "plankton", &[]).await;
    assert_eq!(each(&server.call("documents.list", json!({})).await["items"], "name"), ["first.txt"]);
}

#[tokio::test]
async fn a_folder_that_is_out_of_reach_keeps_its_documents() {
    let home = Home::new().await;
    let server = home.serve().await;
    let path = watch(&home, &server, None).await["path"].as_str().unwrap().to_owned();
    assert!(!path.contains('?'), "{path} is not as a user would write it");
    let until_fault = async |wanted: bool| {
        let listed = async || {
            let folders = server.call("folders.list", json!({})).await;
            (folders["items"][0]["fault"].is_object() == wanted).then_some(())
        };
        eventually("the folder's state", listed).await
    };
    std::fs::rename(&path, format!("{path}-away")).unwrap();
    until_fault(true).await;
    until_found(&server, "krill", &["first.txt"]).await;
    std::fs::rename(format!("{path}-away"), &path).unwrap();
    until_fault(false).await;
}

#[tokio::test]
async fn a_deleted_document_stays_deleted_while_its_file_is_unchanged() {
    let home = Home::new().await;
    let server = home.serve().await;
    watch(&home, &server, None).await;
    let id = server.call("documents.list", json!({})).await["items"][0]["id"].take();
    server.call("documents.delete", json!({"id": id})).await;
    home.file("notes/second.txt", "Plankton drifts.");
    until_found(&server, "plankton", &["second.txt"]).await;
    until_found(&server, "krill", &[]).await;
}

#[tokio::test]
async fn watching_ends_on_request_or_with_its_project() {
    let home = Home::new().await;
    let server = home.serve().await;
    let watching = watch(&home, &server, None).await;
    server.call("folders.unwatch", json!({"id": watching["id"]})).await;
    assert_eq!(server.call("folders.list", json!({})).await["items"], json!([]));
    until_found(&server, "krill", &["first.txt"]).await;

    let project = server.call("projects.create", json!({"name": "Sea"})).await;
    let watching = watch(&home, &server, Some("Sea")).await;
    server.call("projects.delete", json!({"id": project["id"]})).await;
    assert_eq!(
        server.try_call("folders.unwatch", json!({"id": watching["id"]})).await["error"]["code"],
        "not_found"
    );
}

#[tokio::test]
async fn only_a_real_folder_named_from_this_machine_is_watched() {
    let home = Home::new().await;
    let server = home.serve().await;
    let file = home.file("a.txt", "Words");
    assert_eq!(
        server.try_call("folders.watch", json!({"path": file})).await["error"]["code"],
        "file_unreadable"
    );
    let remote = server.post("/api/folders.watch").header("x-forwarded-for", "192.0.2.1");
    assert_eq!(remote.json(&json!({"path": home.data()})).send().await.unwrap().status(), 403);
}

#[tokio::test]
async fn a_file_keeps_its_text_when_it_moves_and_when_its_original_goes() {
    let home = Home::new().await;
    let server = home.serve().await;
    let notes = PathBuf::from(watch(&home, &server, None).await["path"].as_str().unwrap());
    home.file("notes/copies/first.txt", "Whales eat krill.");
    until_listed(&server, &["ready", "ready"]).await;
    std::fs::remove_file(notes.join("first.txt")).unwrap();
    until_listed(&server, &["ready"]).await;
    until_found(&server, "krill", &["first.txt"]).await;

    std::fs::rename(notes.join("copies/first.txt"), notes.join("moved.txt")).unwrap();
    until_found(&server, "krill", &["moved.txt"]).await;
    until_copies(&home, 1).await;
}

#[tokio::test]
async fn a_file_that_is_emptied_or_gives_way_to_another_kind_leaves_the_library() {
    let home = Home::new().await;
    let server = home.serve().await;
    let [second, third] =
        ["second.txt", "deep/third.txt"].map(|name| home.file(&format!("notes/{name}"), name));
    watch(&home, &server, None).await;
    until_listed(&server, &["ready"; 3]).await;
    home.file("notes/first.txt", "");
    std::fs::remove_file(&second).unwrap();
    std::fs::create_dir(second).unwrap();
    std::fs::remove_dir_all(Path::new(&third).parent().unwrap()).unwrap();
    home.file("notes/deep", "");
    until_listed(&server, &[]).await;
    until_copies(&home, 0).await;
}

#[tokio::test]
async fn of_versions_that_cannot_be_read_only_the_last_is_kept_until_the_file_is_sound() {
    let home = Home::new().await;
    let server = home.serve().await;
    for (content, states) in [
        ("Whales eat krill.", &["ready"][..]),
        ("%PDF-1.7 broken", &["failed", "ready"]),
        ("%PDF-1.7 broken again", &["failed", "ready"]),
        ("Whales eat krill.", &["ready"]),
    ] {
        let added = server.call("documents.add", json!({"paths": [home.file("a.txt", content)]})).await;
        server.watch(&added["run"], 0).await.rest().await;
        assert_eq!(
            each(&server.call("documents.list", json!({})).await["items"], "state"),
            states,
            "{content}"
        );
        until_copies(&home, states.len()).await;
    }
}

#[tokio::test]
async fn a_file_that_is_deleted_while_it_is_read_leaves_no_copy() {
    let home = Home::new().await;
    let server = home.serve().await;
    let added = server.call("documents.add", json!({"paths": [home.file("a.txt", filler(20_000))]})).await;
    server.call("documents.delete", json!({"id": added["documents"][0]["id"]})).await;
    server.watch(&added["run"], 0).await.rest().await;
    until_copies(&home, 0).await;
}

#[tokio::test]
async fn renaming_a_folder_inside_a_watched_one_loses_none_of_its_files() {
    let home = Home::new().await;
    let server = home.serve().await;
    (0..40).for_each(|number| drop(home.file(&format!("notes/old/{number}.txt"), format!("Note {number}"))));
    let notes = PathBuf::from(watch(&home, &server, None).await["path"].as_str().unwrap());
    until_listed(&server, &["ready"; 41]).await;
    std::fs::rename(notes.join("old"), notes.join("new")).unwrap();
    home.file("notes/new/last.txt", "Plankton drifts.");
    until_listed(&server, &["ready"; 42]).await;
    until_copies(&home, 42).await;
}
