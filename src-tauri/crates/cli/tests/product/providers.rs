use baleen_testkit::{API_KEY, Config, DEFAULT_ANSWER};
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn a_key_is_saved_only_if_it_works_and_never_comes_back() {
    let home = Home::without_key().await;
    assert_has(home.run(&["ask", "Hi"]).await.failure(), "No model is connected");
    let server = home.serve().await;
    let connect = async |key: &str| {
        server.try_call("providers.connect", json!({"api_key": key})).await["error"]["code"].take()
    };
    assert_eq!(connect("sk-wrong").await, "provider_key");
    assert_eq!(connect("密钥 sk-x").await, "invalid_input");
    home.provider.configure(Config::deepseek().empty_balance());
    assert_eq!(connect(API_KEY).await, "provider_balance");
    assert_eq!(server.call("app.status", json!({})).await["has_provider"], false);

    home.provider.configure(Config::deepseek());
    assert!(connect(&format!(" {API_KEY}\n")).await.is_null());
    for command in ["app.status", "settings.get", "providers.list", "models.list", "app.doctor"] {
        assert!(!server.call(command, json!({})).await.to_string().contains(API_KEY), "{command}");
    }
    server.kill().await;
    assert_eq!(home.run(&["ask", "Hi"]).await.out.trim(), DEFAULT_ANSWER);
    home.call("providers.remove", json!({"name": "deepseek"})).await;
    assert!(!home.stores(API_KEY));
}

#[tokio::test]
async fn a_server_is_accepted_however_its_address_is_pasted() {
    let home = Home::without_key().await;
    home.provider.configure(Config::compatible(&["text-embed", "small"]).api_key("own-key-123"));
    let url = home.provider.url();
    for address in
        [url.trim_start_matches("http://").to_owned(), format!(" {url}/ "), format!("{url}/chat/completions")]
    {
        let provider =
            home.call("providers.connect", json!({"base_url": address, "api_key": "own-key-123"})).await;
        assert_eq!(
            provider,
            json!({"name": "local", "base_url": url, "format": "chat", "has_key": true, "local": false, "context_window": null, "from_environment": false})
        );
    }
    assert_eq!(home.call("models.list", json!({})).await["default"], "local/small");
    assert!(home.run(&["ask", "Hi"]).await.ok);

    let (dead, _held) = dead_address();
    for (address, words) in
        [(url, "API key"), (&dead, "could not be reached"), ("ftp://127.0.0.1", "must look like")]
    {
        assert_has(
            home.run(&["call", "providers.connect", &json!({"base_url": address}).to_string()])
                .await
                .failure(),
            words,
        );
    }
    assert!(home.run(&["ask", "Still connected?"]).await.ok);
}

#[tokio::test]
async fn a_proxy_is_not_used_for_loopback() {
    let (dead, _held) = dead_address();
    assert!(Home::new().await.env("HTTP_PROXY", &dead).env("ALL_PROXY", &dead).run(&["ask", "Hi"]).await.ok);
}

#[tokio::test]
async fn nothing_in_the_data_folder_can_become_a_document() {
    let home = Home::without_key().await;
    home.call("providers.connect", json!({"api_key": API_KEY})).await;
    home.file("data/authorities.json", "[]");
    for path in ["data/secrets.json", "data/authorities.json", "data"] {
        assert_has(home.run(&["add", path]).await.failure(), "holds Baleen's keys");
    }
    home.run(&["add", "."]).await;
    assert_eq!(home.call("documents.search", json!({"query": API_KEY})).await["hits"], json!([]));
}

#[tokio::test]
async fn an_empty_balance_is_named_whatever_its_status() {
    let home = Home::compatible(Config::compatible(&["dall-e-3", "small"])).await;
    let body = r#"{"error":{"message":"You exceeded your current quota.","code":"insufficient_quota"}}"#;
    home.provider.script([baleen_testkit::Reply::raw_error(429, body)]);
    assert_has(home.run(&["ask", "Hi"]).await.failure(), "balance is used up");
    assert_eq!(home.provider.request(0).await.json()["model"], "small");
}
