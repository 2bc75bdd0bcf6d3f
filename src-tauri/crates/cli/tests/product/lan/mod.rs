//! LAN mode as a device meets it. The sockets are loopback's; `ui/e2e/lan` has a real network.

mod certificates;
mod pairing;
mod rights;

use reqwest::{Certificate, Client, Method, RequestBuilder, Response};
use serde_json::{Value, json};

use crate::support::*;

const NAME: &str = "baleen.test";

async fn on_lan(address: &str) -> Home {
    Home::new().await.env("HOST", "0.0.0.0").env("BALEEN_LAN_ADDRESS", address)
}

fn port_of(server: &Server) -> u16 {
    server.url.rsplit(':').next().unwrap().parse().unwrap()
}

/// The authority that the guide at `host` offers, in DER.
async fn authority(server: &Server, host: &str) -> Vec<u8> {
    let download = server.anonymous(Method::GET, "/pair/baleen-ca.crt").header("host", host);
    download.send().await.unwrap().error_for_status().unwrap().bytes().await.unwrap().into()
}

async fn new_code(server: &Server) -> String {
    server.call("devices.invite", json!({})).await["code"].as_str().unwrap().into()
}

/// A browser that trusts one certificate and keeps one cookie.
struct Phone {
    http: Client,
    url: String,
    cookie: String,
}

impl Phone {
    fn trusting(server: &Server, root: &[u8]) -> Self {
        let http = baleen_store::http_client().no_proxy().resolve(NAME, ([127, 0, 0, 1], 0).into());
        let http = http.tls_certs_only([Certificate::from_der(root).unwrap()]).build().unwrap();
        Self { http, url: format!("https://{NAME}:{}", port_of(server)), cookie: String::new() }
    }

    async fn new(server: &Server) -> Self {
        Self::trusting(server, &authority(server, NAME).await)
    }

    async fn paired(server: &Server, name: &str) -> Self {
        let mut phone = Self::new(server).await;
        assert_eq!(phone.pair(&new_code(server).await, name).await.status(), 200);
        phone
    }

    async fn pair(&mut self, code: &str, name: &str) -> Response {
        let response = self.request(Method::POST, "/pair").json(&json!({"code": code, "name": name}));
        let response = response.send().await.unwrap();
        if let Some(cookie) = response.headers().get("set-cookie") {
            self.cookie = cookie.to_str().unwrap().split(';').next().unwrap().into();
        }
        response
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}{path}", self.url)).header("cookie", &self.cookie)
    }

    /// The output, or `{error}`.
    async fn call(&self, command: &str, input: Value) -> Value {
        let request = self.request(Method::POST, &format!("/api/{command}")).json(&input);
        request.send().await.unwrap().json().await.unwrap()
    }

    async fn is_let_in(&self) -> bool {
        self.call("app.status", json!({})).await["paired"] == true
    }
}
