use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use baleen_testkit::{API_KEY, Config, Provider};
use reqwest::{Method, RequestBuilder, Response};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

pub const TOKEN: &str = "test-token-0123456789";

/// Only ends a test that would hang. It is far below the idle limit, so that limit cannot pass one.
const PATIENCE: Duration = Duration::from_secs(60);

/// A data folder, a scripted provider, and the environment that joins them.
pub struct Home {
    pub provider: Provider,
    dir: TempDir,
    env: Vec<(String, String)>,
}

pub struct Ran {
    pub ok: bool,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn json(&self) -> Value {
        assert!(self.ok, "{}", self.err);
        serde_json::from_str(&self.out).unwrap()
    }

    /// The one line that a failure prints.
    pub fn failure(&self) -> &str {
        assert!(!self.ok, "it succeeded: {}", self.out);
        assert_eq!(self.err.lines().count(), 1, "{}", self.err);
        &self.err
    }
}

impl Home {
    pub async fn new() -> Self {
        Self::without_key().await.env("DEEPSEEK_API_KEY", API_KEY)
    }

    pub async fn without_key() -> Self {
        let provider = Provider::start().await;
        let url = provider.url().to_owned();
        Self { provider, dir: TempDir::new().unwrap(), env: Vec::new() }
            .env("DEEPSEEK_BASE_URL", &url)
            .env("BALEEN_SECRETS", "file")
            .env("EMBEDDING_MODEL", "off")
            .env("AUTH_TOKEN", TOKEN)
            .env("PORT", "0")
    }

    /// With an OpenAI-compatible server named `own` in place of DeepSeek.
    pub async fn compatible(config: Config) -> Self {
        let home = Self::without_key().await;
        home.provider.configure(config);
        let providers = json!([{"name": "own", "base_url": home.provider.url()}]).to_string();
        home.env("BALEEN_PROVIDERS", &providers)
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    pub fn data(&self) -> PathBuf {
        self.dir.path().join("data")
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.dir.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path.to_str().unwrap().into()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_baleen"));
        command.env_clear().envs(
            std::env::vars().filter(|(name, _)| ["SYSTEMROOT", "TEMP"].contains(&&*name.to_uppercase())),
        );
        command.env("BALEEN_DATA_DIR", self.data()).envs(self.env.clone()).current_dir(self.dir.path());
        command
            .args(arguments)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true);
        command
    }

    pub async fn run(&self, arguments: &[&str]) -> Ran {
        finish(self.command(arguments).spawn().unwrap()).await
    }

    pub async fn call(&self, command: &str, input: Value) -> Value {
        self.run(&["call", command, &input.to_string()]).await.json()
    }

    pub async fn serve(&self) -> Server {
        Self::serve_by(&mut self.command(&["serve"])).await
    }

    pub async fn serve_by(command: &mut Command) -> Server {
        let mut child = command.spawn().unwrap();
        let Some(line) = BufReader::new(child.stdout.take().unwrap()).lines().next_line().await.unwrap()
        else {
            panic!("serve did not start: {}", finish(child).await.err)
        };
        let link = line[line.find("http").unwrap()..].to_owned();
        let http =
            baleen_store::http_client().no_proxy().tls_certs_only([]).read_timeout(PATIENCE).build().unwrap();
        Server { url: link[..link.rfind('/').unwrap()].into(), link, child, http }
    }

    /// Whether any file of the data folder, snapshots aside, holds these bytes.
    pub fn stores(&self, text: &str) -> bool {
        fn holds(path: &Path, text: &str) -> bool {
            match std::fs::read_dir(path) {
                Ok(entries) => {
                    !path.ends_with("snapshots") && entries.flatten().any(|entry| holds(&entry.path(), text))
                }
                Err(_) => String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).contains(text),
            }
        }
        holds(&self.data(), text)
    }
}

pub async fn finish(child: Child) -> Ran {
    let output = child.wait_with_output().await.unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { ok: output.status.success(), out: text(output.stdout), err: text(output.stderr) }
}

pub struct Server {
    pub url: String,
    pub link: String,
    pub child: Child,
    http: reqwest::Client,
}

impl Server {
    pub fn anonymous(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}{path}", self.url))
    }

    pub fn get(&self, path: &str) -> RequestBuilder {
        self.anonymous(Method::GET, path).bearer_auth(TOKEN)
    }

    pub fn post(&self, path: &str) -> RequestBuilder {
        self.anonymous(Method::POST, path).bearer_auth(TOKEN)
    }

    /// The output, or `{error}`.
    pub async fn try_call(&self, command: &str, input: Value) -> Value {
        self.post(&format!("/api/{command}")).json(&input).send().await.unwrap().json().await.unwrap()
    }

    pub async fn call(&self, command: &str, input: Value) -> Value {
        let output = self.try_call(command, input).await;
        assert!(output.get("error").is_none(), "{command}: {output}");
        output
    }

    pub async fn watch(&self, run: &Value, from: u64) -> Events {
        Events::of(
            self.get(&format!("/api/runs/{}/events?from={from}", run.as_str().unwrap()))
                .send()
                .await
                .unwrap(),
        )
    }

    /// Waits for a turn to end, and returns its message.
    pub async fn answer(&self, turn: &Value) -> Value {
        self.watch(&turn["run"], 0).await.rest().await;
        let thread = self.call("conversations.get", json!({"id": turn["conversation"]})).await;
        let mut message = list(&thread["messages"]).last().unwrap().clone();
        message["conversation"] = turn["conversation"].clone();
        message
    }

    pub async fn ask(&self, question: Value) -> Value {
        self.answer(&self.call("chat.send", question).await).await
    }

    /// Returns the document's id, without waiting for it to be read.
    pub async fn attach(&self, name: &str, content: impl Into<Vec<u8>>) -> Value {
        let stored: Value =
            self.post("/api/blobs").body(content.into()).send().await.unwrap().json().await.unwrap();
        let input = json!({"uploads": [{"blob": stored["blob"], "name": name}], "attachment": true});
        self.call("documents.add", input).await["documents"][0]["id"].clone()
    }

    pub async fn kill(mut self) {
        self.child.kill().await.unwrap();
    }

    #[cfg(unix)]
    pub async fn terminate(mut self) {
        signal(&self.child, "TERM").await;
        assert!(self.child.wait().await.unwrap().success());
    }

    /// Windows has no signal to send to one process. The tests of a clean stop do not run there.
    #[cfg(windows)]
    pub async fn terminate(self) {
        self.kill().await;
    }
}

#[cfg(unix)]
pub async fn signal(child: &Child, name: &str) {
    let script = format!("kill -{name} {}", child.id().unwrap());
    assert!(Command::new("sh").args(["-c", &script]).status().await.unwrap().success());
}

/// The data of a server-sent stream.
pub struct Events {
    response: Response,
    buffer: Vec<u8>,
}

impl Events {
    pub fn of(response: Response) -> Self {
        assert_eq!(response.status(), 200);
        Self { response, buffer: Vec::new() }
    }

    pub async fn next(&mut self) -> Option<Value> {
        loop {
            while let Some(end) = self.buffer.iter().position(|&byte| byte == b'\n') {
                let line = String::from_utf8(self.buffer.drain(..=end).collect()).unwrap();
                if let Some(data) = line.trim().strip_prefix("data: ") {
                    return Some(if data == "[DONE]" {
                        json!(data)
                    } else {
                        serde_json::from_str(data).unwrap()
                    });
                }
            }
            self.buffer.extend(self.response.chunk().await.ok()??);
        }
    }

    pub async fn until(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let event = self.next().await.expect("the stream ended first");
            if wanted(&event) {
                return event;
            }
        }
    }

    pub async fn rest(mut self) -> Vec<Value> {
        let mut all = Vec::new();
        while let Some(event) = self.next().await {
            all.push(event);
        }
        all
    }
}

pub async fn patiently<T>(what: &str, future: impl Future<Output = T>) -> T {
    tokio::time::timeout(PATIENCE, future).await.unwrap_or_else(|_| panic!("gave up waiting for {what}"))
}

/// Polls for what no event announces.
pub async fn eventually<T>(what: &str, probe: impl AsyncFn() -> Option<T>) -> T {
    let found = async {
        loop {
            match probe().await {
                Some(found) => return found,
                None => tokio::time::sleep(Duration::from_millis(10)).await,
            }
        }
    };
    patiently(what, found).await
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("not a list: {value}"))
}

/// One field of every item.
pub fn each<'a>(items: &'a Value, field: &str) -> Vec<&'a str> {
    list(items).iter().map(|item| item[field].as_str().unwrap()).collect()
}

/// A loopback address where nothing listens. It is held, so that no other test takes it.
pub fn dead_address() -> (String, tokio::net::TcpSocket) {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    (format!("http://{}", socket.local_addr().unwrap()), socket)
}

/// Paragraphs that are all different and say nothing, about 80 bytes each.
pub fn filler(paragraphs: usize) -> String {
    (0..paragraphs)
        .map(|n| format!("Entry {n} of the harbour log records calm water and ordinary traffic all day.\n\n"))
        .collect()
}

#[track_caller]
pub fn assert_has(text: impl std::fmt::Display, part: &str) {
    assert!(text.to_string().contains(part), "{part:?} is not in: {text}");
}
