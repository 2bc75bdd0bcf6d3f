use reqwest::Method;
use serde_json::{Value, json};

use crate::support::*;

const GUARDED: &[(Method, &str)] = &[
    (Method::GET, "/"),
    (Method::GET, "/v1/models"),
    (Method::POST, "/v1/chat/completions"),
    (Method::POST, "/api/conversations.list"),
    (Method::POST, "/api/blobs"),
    (Method::GET, "/api/events"),
    (Method::GET, "/api/openapi.json"),
    (Method::GET, "/no/such/page"),
];

#[tokio::test]
async fn g1_a_foreign_host_or_origin_or_no_key_is_refused_before_any_provider_call() {
    for lan in [false, true] {
        let home = Home::new().await.env("HOST", if lan { "0.0.0.0" } else { "127.0.0.1" });
        let server = home.serve().await;
        let body = json!({"model": "deepseek-flash", "messages": [{"role": "user", "content": "hi"}]});
        let open =
            [(Method::GET, "/healthz"), (Method::GET, "/readyz"), (Method::OPTIONS, "/v1/chat/completions")];
        for (method, path) in GUARDED.iter().chain(&open) {
            let foreign = [
                ("host", "other.example"),
                ("host", "other.example@127.0.0.1"),
                ("origin", "https://other.example"),
                ("origin", "http://127.0.0.1:1"),
                ("origin", "null"),
            ];
            for (name, value) in foreign {
                let request = server.anonymous(method.clone(), path).bearer_auth(TOKEN).header(name, value);
                let response = request.json(&body).send().await.unwrap();
                assert_eq!(response.status(), 403, "{path} with {name}: {value}");
                assert!(response.headers().keys().all(|name| !name.as_str().starts_with("access-control")));
            }
        }
        for (method, path) in GUARDED {
            let request = || server.anonymous(method.clone(), path).json(&body);
            assert_eq!(request().send().await.unwrap().status(), 401, "{path}");
            assert_eq!(request().bearer_auth("wrong").send().await.unwrap().status(), 401, "{path}");
        }
        assert!(home.provider.requests().is_empty());

        assert_eq!(server.post("/v1/chat/completions").json(&body).send().await.unwrap().status(), 200);
        let by_lan_address = server.get("/v1/models").header("host", "192.0.2.7:8000").send().await.unwrap();
        assert_eq!(by_lan_address.status(), if lan { 200 } else { 403 });
    }
}

#[tokio::test]
async fn the_token_is_made_once_and_buys_a_cookie_that_is_bound_to_the_host() {
    let home = Home::new().await.env("AUTH_TOKEN", "");
    let server = home.serve().await;
    let token = server.link.split_once("token=").unwrap().1.to_owned();
    let with_key = server.anonymous(Method::GET, "/v1/models").header("x-api-key", &token);
    assert_eq!(with_key.send().await.unwrap().status(), 200);
    assert_eq!(server.anonymous(Method::GET, "/?token=wrong").send().await.unwrap().status(), 401);

    let sign_in = server.anonymous(Method::GET, &format!("/?token={token}")).header("host", "localhost:8000");
    let response = sign_in.send().await.unwrap();
    assert_eq!((response.status().as_u16(), response.headers()["location"].to_str().unwrap()), (303, "/"));
    let cookie = response.headers()["set-cookie"].to_str().unwrap().to_owned();
    assert!(cookie.contains("HttpOnly") && cookie.contains("SameSite=Strict") && !cookie.contains(&token));
    server.kill().await;

    let server = home.serve().await;
    assert!(server.link.ends_with(&token));
    for (host, status) in [("localhost:8000", 200), ("localhost:8001", 401), ("127.0.0.1:8000", 401)] {
        let request = server.anonymous(Method::POST, "/api/app.status").header("host", host);
        let response = request.header("cookie", cookie.split(';').next().unwrap()).send().await.unwrap();
        assert_eq!(response.status(), status, "{host}");
    }
    assert_eq!(home.call("access.token", json!({})).await["token"], token);
}

#[tokio::test]
async fn a_proxied_request_never_counts_as_loopback() {
    let home = Home::new()
        .await
        .env("AUTH_DISABLED", "1")
        .env("AUTH_ALLOWED_HOSTS", "baleen.example, other.example:8443");
    let server = home.serve().await;
    let models = || server.anonymous(Method::GET, "/v1/models");
    assert_eq!(models().send().await.unwrap().status(), 200);
    assert_eq!(models().header("x-forwarded-for", "192.0.2.7").send().await.unwrap().status(), 401);
    assert_eq!(models().header("host", "baleen.example").send().await.unwrap().status(), 401);
    let through_proxy = models()
        .bearer_auth(TOKEN)
        .header("host", "baleen.example")
        .header("origin", "https://baleen.example");
    assert_eq!(through_proxy.send().await.unwrap().status(), 200);

    let paths = json!({"paths": [home.file("a.txt", "text")]});
    let add = server.post("/api/documents.add").header("forwarded", "for=192.0.2.7").json(&paths);
    assert_eq!(add.send().await.unwrap().status(), 403);
    assert_eq!(server.try_call("access.token", json!({})).await["error"]["code"], "forbidden");
}

#[tokio::test]
async fn access_without_a_token_is_refused_off_loopback() {
    let home = Home::new().await.env("AUTH_DISABLED", "1");
    assert_has(home.run(&["serve", "--host", "0.0.0.0"]).await.failure(), "AUTH_DISABLED");
    let server = home.serve().await;
    assert_has(&server.try_call("settings.update", json!({"lan": true})).await["error"], "AUTH_DISABLED");
    assert_eq!(server.call("settings.get", json!({})).await["preferences"]["lan"], false);
}

#[tokio::test]
async fn health_needs_no_token_and_readiness_needs_a_model() {
    let home = Home::without_key().await;
    let server = home.serve().await;
    let get = async |path| {
        let response = server.anonymous(Method::GET, path).send().await.unwrap();
        (response.status().as_u16(), response.json::<Value>().await.unwrap())
    };
    let health = json!({"status": "ok", "version": env!("CARGO_PKG_VERSION"), "runtime": "server", "provider": null, "auth_enabled": true});
    assert_eq!(get("/healthz").await, (200, health));
    assert_eq!(get("/readyz").await, (503, json!({"status": "not_ready", "code": "no_model"})));
    server.call("providers.connect", json!({"api_key": baleen_testkit::API_KEY})).await;
    assert_eq!(get("/readyz").await.0, 200);
    assert_eq!(get("/healthz").await.1["provider"], "deepseek");
}

#[tokio::test]
async fn pages_load_nothing_remote_and_blobs_are_sandboxed() {
    let home = Home::new().await;
    let server = home.serve().await;
    let page = server.get("/").send().await.unwrap();
    assert_has(
        page.headers()["content-security-policy"].to_str().unwrap(),
        "default-src 'self'; img-src 'self' blob: data:;",
    );

    let stored: Value =
        server.post("/api/blobs").body("<script>1</script>").send().await.unwrap().json().await.unwrap();
    let blob = server.get(&format!("/api/blobs/{}", stored["blob"].as_str().unwrap())).send().await.unwrap();
    assert!(blob.headers()["content-security-policy"].to_str().unwrap().starts_with("sandbox"));
    assert_eq!(blob.text().await.unwrap(), "<script>1</script>");
    assert_eq!(server.get("/api/blobs/..%2Fbaleen.db").send().await.unwrap().status(), 404);
}

#[cfg(unix)]
#[tokio::test]
async fn the_data_folder_is_for_its_owner_alone() {
    use std::os::unix::fs::PermissionsExt;
    let home = Home::without_key().await;
    home.call("providers.connect", json!({"api_key": baleen_testkit::API_KEY})).await;
    for path in [home.data(), home.data().join("secrets.json"), home.data().join("baleen.db")] {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}
