use super::*;

#[tokio::test]
async fn a_code_pairs_one_device_with_a_credential_of_its_own() {
    let home = on_lan(NAME).await;
    let server = home.serve().await;
    let mut phone = Phone::new(&server).await;
    assert!(!phone.is_let_in().await);

    let invitation = server.call("devices.invite", json!({})).await;
    let code = invitation["code"].as_str().unwrap();
    assert_eq!(invitation["link"]["url"], format!("{}/pair#{code}", phone.url));
    assert_eq!(invitation["trust"]["guide"]["url"], format!("http://{NAME}:{}/pair", port_of(&server)));
    assert!(invitation["expires_at"].as_i64().unwrap() <= baleen_store::now() + 600_000);

    // A name that is refused does not cost the code, and the code may be typed carelessly.
    assert_eq!(phone.pair(code, " ").await.status(), 400);
    let typed = code.to_lowercase().replace('-', " ").replace('0', "o").replace('1', "l");
    let response = phone.pair(&typed, "Kitchen  tablet").await;
    let cookie = response.headers()["set-cookie"].to_str().unwrap();
    for part in ["__Host-", "; HttpOnly", "; SameSite=Strict", "; Secure"] {
        assert_has(cookie, part);
    }
    assert!(phone.is_let_in().await);
    assert!(!home.stores(phone.cookie.split_once('=').unwrap().1));

    let refusal: Value = Phone::new(&server).await.pair(code, "Late").await.json().await.unwrap();
    assert_eq!(refusal["error"]["code"], "pairing_refused");
    let other = Phone::paired(&server, "Other").await;
    assert_ne!(other.cookie, phone.cookie);
    assert_eq!(
        each(&server.call("devices.list", json!({})).await["items"], "name"),
        ["Other", "Kitchen tablet"]
    );
}

#[tokio::test]
async fn a_code_ends_when_it_is_replaced_withdrawn_or_guessed_at() {
    let home = on_lan(NAME).await;
    let server = home.serve().await;
    let mut phone = Phone::new(&server).await;

    let (replaced, withdrawn) = (new_code(&server).await, new_code(&server).await);
    assert_eq!(phone.pair(&replaced, "Phone").await.status(), 403);
    server.call("devices.withdraw", json!({})).await;
    assert_eq!(phone.pair(&withdrawn, "Phone").await.status(), 403);

    for (misses, status) in [(5, 403), (4, 200)] {
        let code = new_code(&server).await;
        for _ in 0..misses {
            assert_eq!(phone.pair("", "Phone").await.status(), 403);
        }
        assert_eq!(phone.pair(&code, "Phone").await.status(), status, "after {misses} misses");
    }
}

#[tokio::test]
async fn plain_http_serves_programs_but_carries_no_code_and_no_credential() {
    let home = on_lan(NAME).await;
    let server = home.serve().await;
    let mut phone = Phone::paired(&server, "Phone").await;
    let host = format!("{NAME}:{}", port_of(&server));
    let plain = |path| server.anonymous(Method::POST, path).header("host", &host);

    assert_eq!(server.get("/v1/models").header("host", &host).send().await.unwrap().status(), 200);
    assert_eq!(plain("/api/devices.invite").bearer_auth(TOKEN).send().await.unwrap().status(), 403);
    assert_eq!(plain("/api/app.status").header("cookie", &phone.cookie).send().await.unwrap().status(), 401);

    let code = new_code(&server).await;
    let exposed = plain("/pair").json(&json!({"code": code, "name": "Plain"})).send().await.unwrap();
    assert!(exposed.status() == 403 && !exposed.headers().contains_key("set-cookie"));
    assert_eq!(phone.pair(&code, "Listener").await.status(), 403);

    let from =
        |origin: String| phone.request(Method::POST, "/api/app.status").header("origin", origin).send();
    assert_eq!(from(format!("https://{host}")).await.unwrap().status(), 200);
    assert_eq!(from(format!("http://{host}")).await.unwrap().status(), 403);
    let elsewhere = phone
        .request(Method::POST, "/api/app.status")
        .header("host", format!("localhost:{}", port_of(&server)));
    assert_eq!(elsewhere.send().await.unwrap().status(), 401);
}

#[tokio::test]
async fn a_sign_in_in_the_clear_does_not_count_over_https() {
    let home = on_lan(NAME).await;
    let server = home.serve().await;
    let mut phone = Phone::new(&server).await;
    let (link, host) = (format!("/?token={TOKEN}"), format!("{NAME}:{}", port_of(&server)));
    let cookie_of = async |request: RequestBuilder| {
        let response = request.send().await.unwrap();
        response.headers()["set-cookie"].to_str().unwrap().split(';').next().unwrap().to_owned()
    };
    let sign_in = || server.anonymous(Method::GET, &link).header("host", &host);
    let plain = cookie_of(sign_in()).await;
    let secure = cookie_of(sign_in().header("x-forwarded-proto", "https")).await;
    for (cookie, status) in [(format!("__Host-{plain}"), 401), (plain, 401), (secure, 200)] {
        phone.cookie = cookie;
        assert_eq!(phone.request(Method::POST, "/api/app.status").send().await.unwrap().status(), status);
    }
    let cleared = cookie_of(phone.request(Method::DELETE, "/api/session")).await;
    assert_eq!(cleared, format!("{}=", phone.cookie.split_once('=').unwrap().0));
}

#[tokio::test]
async fn revoking_ends_one_devices_streams_and_lasts() {
    let (held, socket) = dead_address();
    drop(socket);
    let home = on_lan(NAME).await.env("PORT", held.rsplit(':').next().unwrap());
    let server = home.serve().await;
    let (kept, lost) = (Phone::paired(&server, "Kept").await, Phone::paired(&server, "Lost").await);
    let listen =
        async |phone: &Phone| Events::of(phone.request(Method::GET, "/api/events").send().await.unwrap());
    let (mut kept_stream, lost_stream) = (listen(&kept).await, listen(&lost).await);

    let id = server.call("devices.list", json!({})).await["items"][0]["id"].clone();
    server.call("devices.revoke", json!({"id": id})).await;
    patiently("the stream to end", lost_stream.rest()).await;
    assert!(!lost.is_let_in().await);
    server.call("projects.create", json!({"name": "After"})).await;
    kept_stream.until(|notice| notice["topic"] == "projects").await;

    server.kill().await;
    let server = home.serve().await;
    assert!(kept.is_let_in().await && !lost.is_let_in().await);
    assert_eq!(kept.request(Method::DELETE, "/api/session").send().await.unwrap().status(), 200);
    assert!(!kept.is_let_in().await);
    assert_eq!(server.call("devices.list", json!({})).await["items"], json!([]));
}

#[tokio::test]
async fn turning_lan_mode_off_ends_a_devices_stream() {
    let home = Home::new().await.env("BALEEN_LAN_ADDRESS", NAME);
    std::fs::create_dir_all(home.data()).unwrap();
    std::fs::write(home.data().join("settings.json"), r#"{"lan": true}"#).unwrap();
    let server = home.serve().await;
    let phone = Phone::paired(&server, "Phone").await;
    let stream = Events::of(phone.request(Method::GET, "/api/events").send().await.unwrap());
    home.call("settings.update", json!({"lan": false})).await;
    patiently("the stream to end", stream.rest()).await;
}

#[tokio::test]
async fn the_terminal_shows_the_codes_or_says_what_is_missing() {
    let home = Home::new().await;
    assert_has(home.run(&["pair"]).await.failure(), "baleen serve");
    let server = home.serve().await;
    assert_has(home.run(&["pair"]).await.failure(), "LAN mode");
    drop(server);

    let home = on_lan(NAME).await.env("AUTH_ALLOWED_HOSTS", "proxy.test");
    let server = home.serve().await;
    let proxied = home.run(&["pair", "--address", "proxy.test"]).await.out;
    assert!(proxied.contains("https://proxy.test/pair#") && !proxied.contains("fingerprint"), "{proxied}");
    assert_has(home.run(&["pair", "--address", "other.test"]).await.failure(), "https://proxy.test");

    let mut phone = Phone::new(&server).await;
    let direct = home.run(&["pair"]).await.out;
    assert!(direct.contains("fingerprint") && direct.contains('█'), "{direct}");
    let code = direct.split_once("/pair#").unwrap().1.lines().next().unwrap();
    assert_eq!(phone.pair(code, "Phone").await.status(), 200);
}

#[tokio::test]
async fn a_share_that_reaches_the_port_is_never_kept_and_says_so() {
    let home = on_lan(NAME).await;
    let server = home.serve().await;
    let phone = Phone::paired(&server, "Phone").await;
    let share = || phone.request(Method::POST, "/share").body("text=planted-words ".repeat(200_000));
    for request in
        [share(), share().header("origin", "null"), share().header("origin", "https://other.example")]
    {
        let response = request.send().await.unwrap();
        assert_eq!(response.status(), 403);
        assert_has(response.text().await.unwrap(), "share it again");
    }
    assert!(!home.stores("planted-words"));
}
