//! Search by meaning, with tiny models in which each group of words is one idea.

use baleen_testkit::{Hub, write_embedding_model};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::*;

const CAR: &[&str] = &["car", "automobile", "车"];
const BREAD: &[&str] = &["bread", "loaf", "饼"];
/// Baleen learns what a model makes of unrelated texts from sentences about these.
const GENERAL_KNOWLEDGE: &[&[&str]] = &[&["onions"], &["defendant"], &["jupiter"], &["router"]];

fn model(width: usize, groups: &[&[&str]]) -> TempDir {
    let folder = TempDir::new().unwrap();
    write_embedding_model(folder.path(), width, &[groups, GENERAL_KNOWLEDGE].concat());
    folder
}

async fn home_with(model: &TempDir) -> Home {
    Home::new().await.env("EMBEDDING_MODEL", model.path().to_str().unwrap())
}

async fn found(server: &Server, query: Value) -> Vec<String> {
    each(&server.call("documents.search", query).await["hits"], "name").into_iter().map(Into::into).collect()
}

async fn embedded(server: &Server, passages: u64) {
    let is_done = |status: &Value| status["embedded"] == passages && status["passages"] == passages;
    eventually("vectors", async || Some(server.call("embedding.status", json!({})).await).filter(is_done))
        .await;
}

/// With the default models, which the hub serves as `model`. The English one is on the disk, and knows no Chinese.
async fn home_with_defaults(model: &TempDir) -> (Home, Hub) {
    let hub = Hub::start(model.path()).await;
    let home = Home::new().await.env("EMBEDDING_MODEL", "").env("HF_ENDPOINT", hub.url());
    let english = home.data().join("models/intfloat--e5-small-v2");
    write_embedding_model(
        &english,
        64,
        &[&[&["car", "automobile", "lorry"][..], &BREAD[..2]], GENERAL_KNOWLEDGE].concat(),
    );
    (home, hub)
}

async fn model_of(server: &Server) -> String {
    server.call("embedding.status", json!({})).await["model"].as_str().unwrap().into()
}

#[tokio::test]
async fn an_english_library_that_is_asked_in_chinese_gains_a_second_model_and_keeps_its_first() {
    let multilingual = model(64, &[CAR, BREAD]);
    let (home, hub) = home_with_defaults(&multilingual).await;
    home.run(&["add", &home.file("garage.txt", "The car is red."), &home.file("bakery.txt", "bread")]).await;
    let server = home.serve().await;
    let question = "哪辆车是红色的？";
    for query in
        ["车", "μ", "α β γ δ", "What does 红色的车 mean in the report about the garage and its owners?"]
    {
        for _ in 0..3 {
            found(&server, json!({"query": query})).await;
        }
    }
    for _ in 0..3 {
        assert_eq!((model_of(&server).await, hub.starts()), ("intfloat/e5-small-v2".into(), vec![]));
        assert!(found(&server, json!({"query": question})).await.is_empty());
    }
    let first = async |query: &str| found(&server, json!({"query": query})).await.into_iter().next();
    assert_eq!(eventually("a hit", async || first(question).await).await, "garage.txt");
    // Only the English model knows this word.
    assert_eq!(first("lorry").await.unwrap(), "garage.txt");
    server.terminate().await;

    home.run(&["add", &home.file("market.txt", "loaf"), "--project", "Food"]).await;
    for query in ["饼", "bread"] {
        let hits = home.call("documents.search", json!({"query": query, "project": "Food"})).await;
        assert_eq!(each(&hits["hits"], "name"), ["market.txt"], "{query}");
    }
}

#[tokio::test]
async fn the_default_model_follows_the_language_of_the_text_and_not_its_names_or_symbols() {
    let multilingual = model(64, &[CAR, BREAD]);
    let (home, _hub) = home_with_defaults(&multilingual).await;
    home.run(&["add", &home.file("garage.txt", "The car is red.")]).await;
    let server = home.serve().await;
    for (text, is_english) in [
        ("5 μ", true),
        ("α + β = γ", true),
        ("𝑚𝑎𝑠𝑠 = 𝜌𝑉", true),
        (
            "José Müller wrote his résumé in a café, and then he sent it to the firm that had asked for it.",
            true,
        ),
        ("发票报销的规定已经更新。", false),
        (
            "Le contrat est résilié de plein droit si le locataire ne paie pas son loyer à la date prévue.",
            false,
        ),
        (
            "Der Vertrag endet ohne Kündigung, wenn der Mieter die fällige Miete nicht rechtzeitig überweist.",
            false,
        ),
    ] {
        let added = server.call("documents.add", json!({"paths": [home.file("b.txt", text)]})).await;
        server.watch(&added["run"], 0).await.rest().await;
        embedded(&server, 2).await;
        assert_eq!(model_of(&server).await.starts_with("intfloat"), is_english, "{text}");
        server.call("documents.delete", json!({"id": added["documents"][0]["id"]})).await;
    }
    // The English model's vectors have waited for its return.
    home.run(&["add", &home.file("b.txt", "发票报销的规定已经更新。"), "--project", "Brief"]).await;
    server.terminate().await;
    home.call("projects.delete", json!({"id": "Brief"})).await;
    assert_eq!(each(&home.run(&["search", "--json", "lorry"]).await.json()["hits"], "name"), ["garage.txt"]);
}

#[tokio::test]
async fn add_returns_when_other_words_and_languages_find_a_file() {
    let model = model(64, &[CAR, BREAD]);
    let home = home_with(&model).await;
    let files = [
        ("garage.txt", "The car is red."),
        ("bakery.txt", "这家店的饼很好吃。"),
        ("copy.txt", "The car is red."),
    ];
    let [garage, bakery, copy] = files.map(|(name, text)| home.file(name, text));
    assert!(home.run(&["add", &garage, &bakery, &copy]).await.ok);
    let status = home.call("embedding.status", json!({})).await;
    assert_eq!((&status["passages"], &status["embedded"]), (&json!(2), &json!(2)));
    for (query, name) in [("automobile", "garage.txt"), ("车", "garage.txt"), ("loaf", "bakery.txt")] {
        assert_eq!(
            each(&home.run(&["search", "--json", query]).await.json()["hits"], "name")[0],
            name,
            "{query}"
        );
    }
}

#[tokio::test]
async fn a_project_is_searched_however_many_nearer_passages_lie_outside_it() {
    let model = model(64, &[CAR, BREAD]);
    let home = home_with(&model).await;
    (0..120)
        .for_each(|number| drop(home.file(&format!("outside/{number}.txt"), format!("automobile {number}"))));
    home.run(&["add", "outside"]).await;
    home.run(&["add", &home.file("inside.txt", "A car and a loaf."), "--project", "Mine"]).await;
    let server = home.serve().await;
    assert_eq!(found(&server, json!({"query": "automobile", "project": "Mine"})).await, ["inside.txt"]);

    server.call("projects.delete", json!({"id": "Mine"})).await;
    assert!(!found(&server, json!({"query": "bread"})).await.contains(&"inside.txt".into()));
    embedded(&server, 120).await;
}

#[tokio::test]
async fn f5_another_model_embeds_anew_and_never_meets_the_old_vectors() {
    // The last is as wide as the first, and gives each idea the direction that the first gave the other.
    let models = [model(64, &[CAR, BREAD]), model(128, &[CAR, BREAD]), model(64, &[BREAD, CAR])];
    let mut home = Home::new().await;
    home.run(&["add", &home.file("garage.txt", "car"), &home.file("bakery.txt", "bread")]).await;
    for model in [0, 2, 1, 0].map(|number| &models[number]) {
        home = home.env("EMBEDDING_MODEL", model.path().to_str().unwrap());
        assert_eq!(home.call("embedding.status", json!({})).await["embedded"], 0);
        assert_eq!(home.run(&["search", "--json", "automobile"]).await.json()["hits"], json!([]));
        let server = home.serve().await;
        embedded(&server, 2).await;
        assert_eq!(found(&server, json!({"query": "automobile"})).await[0], "garage.txt");
        server.terminate().await;
    }
}

#[tokio::test]
async fn keywords_serve_while_the_model_cannot_be_had_and_vectors_follow_when_it_can() {
    let (nowhere, _socket) = dead_address();
    let home = Home::new().await.env("EMBEDDING_MODEL", "tests/tiny").env("HF_ENDPOINT", &nowhere);
    let ran = home.run(&["add", &home.file("garage.txt", "The car is red.")]).await;
    assert!(ran.ok);
    assert_has(ran.err, "keyword alone");
    assert_eq!(each(&home.run(&["search", "--json", "cars"]).await.json()["hits"], "name"), ["garage.txt"]);

    let model = model(64, &[CAR]);
    let hub = Hub::start(model.path()).await;
    let home = home.env("HF_ENDPOINT", hub.url());
    let server = home.serve().await;
    embedded(&server, 1).await;
    assert_eq!(found(&server, json!({"query": "automobile"})).await, ["garage.txt"]);
}

#[cfg(unix)]
#[tokio::test]
async fn embedding_goes_on_after_a_crash_and_a_deleted_files_vectors_leave_the_disk() {
    let model = model(64, &[CAR]);
    let home = home_with(&model).await;
    let server = home.serve().await;
    let file = home.file("long.txt", filler(2000) + "car");
    let id = server.call("documents.add", json!({"paths": [file]})).await["documents"][0]["id"].take();
    let has_begun = |status: &Value| status["embedded"] != 0;
    let status = async || Some(server.call("embedding.status", json!({})).await).filter(has_begun);
    let passages = eventually("a first batch", status).await["passages"].as_u64().unwrap();
    server.kill().await;

    let server = home.serve().await;
    embedded(&server, passages).await;
    assert_eq!(
        server.call("documents.search", json!({"query": "automobile"})).await["hits"][0]["passage"],
        passages
    );
    server.call("documents.delete", json!({"id": id})).await;
    assert!(found(&server, json!({"query": "automobile"})).await.is_empty());
    server.terminate().await;
    // Each row of vectors names its model.
    assert!(!home.stores(model.path().to_str().unwrap()));
}

#[tokio::test]
async fn a_chat_is_sent_library_passages_only_if_they_are_close_in_meaning() {
    let model =
        model(64, &[CAR, BREAD, &["sea"], &["sky"], &["hill"], &["rain"], &["snow"], &["wind"], &["dew"]]);
    let home = home_with(&model).await;
    let far = home.file("far.txt", "Diary: car sea sky hill rain snow wind dew bread");
    home.run(&["add", &home.file("near.txt", "Invoice: car"), &far]).await;
    assert_eq!(list(&home.run(&["search", "--json", "automobile"]).await.json()["hits"]).len(), 2);
    home.run(&["ask", "Which automobile?"]).await;
    let sent = home.provider.request(0).await.body.to_string();
    assert_has(&sent, "Invoice");
    assert!(!sent.contains("Diary"));
}

#[tokio::test]
async fn a_later_passage_is_understood_under_its_title() {
    let model = model(64, &[CAR, BREAD]);
    let home = home_with(&model).await;
    let later = "It was sold last spring.";
    let text = |title: &str| format!("{title}\n{}\n\n{later}", "and so on ".repeat(138));
    home.run(&[
        "add",
        &home.file("garage.txt", text("The car")),
        &home.file("bakery.txt", text("The bread")),
    ])
    .await;
    let answer = home.serve().await.call("documents.search", json!({"query": "automobile"})).await;
    let later_hits = answer["hits"].as_array().unwrap().iter().filter(|hit| hit["text"] == later);
    assert_eq!(later_hits.map(|hit| &hit["name"]).collect::<Vec<_>>(), ["garage.txt"]);
}
