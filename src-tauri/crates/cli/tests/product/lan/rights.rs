use std::collections::BTreeSet;

use baleen_runtime::commands::table;

use super::*;

/// Every input that a device may reach, and whose name suggests a path, a program or an address.
/// Each has a value here that must be refused.
fn guarded_inputs(file: &str) -> Vec<(&'static str, &'static str, Value)> {
    vec![
        ("documents.add", "paths", json!([file])),
        ("providers.connect", "base_url", json!("http://provider.test/v1")),
        ("settings.update", "embedding_model", json!(file)),
        ("settings.update", "lan", json!(false)),
        ("settings.update", "lan_address", json!("other.test")),
        ("settings.update", "otlp_endpoint", json!("http://collector.test")),
        ("settings.update", "port", json!(1)),
        ("settings.update", "port_enabled", json!(false)),
        ("settings.update", "tls_certificate", json!(file)),
        ("settings.update", "tls_key", json!("")),
    ]
}

/// The guarded fetcher takes this one, and refuses private addresses.
const HARMLESS_INPUTS: &[(&str, &str)] = &[("images.fetch", "url")];
const RISKY_WORDS: &[&str] = &[
    "address", "args", "cmd", "command", "dir", "endpoint", "folder", "host", "path", "paths", "program",
    "url",
];

#[tokio::test]
async fn a_device_works_in_the_app_but_leaves_nothing_that_outlives_it() {
    let home = on_lan(NAME).await;
    let server = home.serve().await;
    let phone = Phone::paired(&server, "Phone").await;

    let turn = phone.call("chat.send", json!({"text": "Hello"})).await;
    assert_eq!(server.answer(&turn).await["state"], "done");
    assert_eq!(phone.call("settings.update", json!({"theme": "dark"})).await["preferences"]["theme"], "dark");
    assert_eq!(phone.call("app.status", json!({})).await["can"], json!({"name_paths": false, "lan": false}));

    let closed: Vec<_> =
        table().iter().filter(|each| !each.callers.include_devices()).map(|each| each.name).collect();
    for minting in ["access.token", "keys.create", "devices.invite", "folders.watch", "storage.restore"] {
        assert!(closed.contains(&minting), "{minting}");
    }
    let inputs = guarded_inputs(&home.file("notes.txt", "text"));
    let calls = inputs.into_iter().map(|(command, field, value)| (command, json!({field: value})));
    for (command, input) in calls.chain(closed.into_iter().map(|command| (command, json!({})))) {
        assert_eq!(
            phone.call(command, input.clone()).await["error"]["code"],
            "forbidden",
            "{command} {input}"
        );
    }
    assert_eq!(phone.request(Method::GET, "/v1/models").send().await.unwrap().status(), 403);
}

#[tokio::test]
async fn an_extra_key_leaves_nothing_that_outlives_it() {
    let home = on_lan(NAME).await;
    let server = home.serve().await;
    let made = server.call("keys.create", json!({"name": "All", "scopes": ["everything"]})).await;
    let with_key = |method, path: &str| {
        server.anonymous(method, path).header("host", NAME).bearer_auth(made["secret"].as_str().unwrap())
    };
    let status = async |command: &str, input: &Value| {
        with_key(Method::POST, &format!("/api/{command}")).json(input).send().await.unwrap().status()
    };
    assert_eq!(status("settings.update", &json!({"theme": "dark"})).await, 200);
    for (command, field, value) in guarded_inputs(&home.file("notes.txt", "text")) {
        assert_eq!(status(command, &json!({field: value})).await, 403, "{command} {field}");
    }
    let invite = server.anonymous(Method::POST, "/api/devices.invite");
    assert_eq!(invite.bearer_auth(made["secret"].as_str().unwrap()).send().await.unwrap().status(), 403);

    let mut stream = Events::of(with_key(Method::GET, "/api/events").send().await.unwrap());
    let other = server.call("keys.create", json!({"name": "Other"})).await;
    server.call("keys.revoke", json!({"id": other["key"]["id"]})).await;
    server.call("projects.create", json!({"name": "Still heard"})).await;
    stream.until(|notice| notice["topic"] == "projects").await;
    server.call("keys.revoke", json!({"id": made["key"]["id"]})).await;
    patiently("the stream to end", stream.rest()).await;
}

/// Fails for a new command that is open to devices and looks as if it should not be.
#[test]
fn no_command_gives_a_device_a_secret_or_takes_a_path_unguarded() {
    let api = baleen_runtime::openapi();
    let guarded = guarded_inputs("").into_iter().map(|(command, field, _)| (command, field));
    let known: Vec<_> = guarded.chain(HARMLESS_INPUTS.iter().copied()).collect();
    let mut suspects = Vec::new();
    for command in table().iter().filter(|command| command.callers.include_devices()) {
        let operation = &api["paths"][format!("/api/{}", command.name)]["post"];
        for field in fields(&api, &operation["requestBody"]) {
            if field.split('_').any(|word| RISKY_WORDS.contains(&word)) {
                suspects.push((command.name, field));
            }
        }
        let given = fields(&api, &operation["responses"]["200"]);
        assert!(!given.contains("secret") && !given.contains("token"), "{} gives a credential", command.name);
    }
    assert!(suspects.contains(&("documents.add", "paths")), "the search finds nothing");
    suspects.retain(|suspect| !known.contains(suspect));
    assert_eq!(suspects, [], "close the command to devices, or check the field and list it above");
}

/// The names of a schema's fields, at any depth.
fn fields<'a>(api: &'a Value, schema: &'a Value) -> BTreeSet<&'a str> {
    let (mut names, mut seen, mut left) = (BTreeSet::new(), BTreeSet::new(), vec![schema]);
    while let Some(part) = left.pop() {
        names.extend(
            part["properties"].as_object().into_iter().flat_map(|all| all.keys().map(String::as_str)),
        );
        if let Some(target) = part["$ref"].as_str().filter(|target| seen.insert(*target)) {
            left.push(api.pointer(&target[1..]).unwrap());
        }
        left.extend(part.as_object().into_iter().flat_map(|all| all.values()));
        left.extend(part.as_array().into_iter().flatten());
    }
    names
}
