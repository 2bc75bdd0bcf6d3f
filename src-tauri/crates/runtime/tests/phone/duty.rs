use std::pin::pin;

use baleen_runtime::PortState;
use baleen_runtime::phone::{Duty, Work};
use baleen_testkit::{API_KEY, Provider, Reply};
use futures_util::StreamExt;
use serde_json::json;
use tempfile::TempDir;

use crate::{Phone, patiently};

const NONE: Option<Duty> = Some(Duty { work: None, port_is_open: false });
const RUNNING: Option<Duty> = Some(Duty { work: Some(Work::Running), port_is_open: false });

#[tokio::test]
async fn lasts_while_an_answer_is_written_also_by_the_next_process() {
    let (provider, data) = (Provider::start().await, TempDir::new().unwrap());
    provider
        .script([Reply::text("one two three").stall_after(1), Reply::text("one two three").hold_after(1)]);
    let settings = json!({"deepseek_base_url": provider.url(), "deepseek_api_key": API_KEY});
    let phone = Phone::start_in(data.path(), settings.clone()).await;
    let mut duties = pin!(phone.runtime.duties());
    assert_eq!(patiently(duties.next()).await, NONE);
    phone.call("chat.send", json!({"text": "Count."})).await;
    assert_eq!(patiently(duties.next()).await, RUNNING);
    provider.request(0).await;
    phone.owner.stop().await;

    let phone = Phone::start_in(data.path(), settings).await;
    let mut duties = pin!(phone.runtime.duties());
    assert_eq!(patiently(duties.next()).await, RUNNING);
    provider.request(1).await;
    provider.release();
    assert_eq!(patiently(duties.next()).await, NONE);
}

#[tokio::test]
async fn lets_the_phone_sleep_while_the_network_is_down() {
    // Bound and not listening, so that it refuses and nothing else can take it.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let address = format!("http://{}", socket.local_addr().unwrap());
    let phone = Phone::start(json!({"deepseek_base_url": address, "deepseek_api_key": API_KEY})).await;
    let turn = phone.call("chat.send", json!({"text": "Hello"})).await;
    let mut duties = pin!(phone.runtime.duties().map(|duty| duty.work));
    while patiently(duties.next()).await.unwrap() != Some(Work::Waiting) {}
    phone.call("runs.cancel", json!({"id": turn["run"]})).await;
    while patiently(duties.next()).await.unwrap().is_some() {}
}

#[tokio::test]
async fn lasts_while_the_port_is_open_but_not_while_it_is_taken() {
    let phone = Phone::start(json!({})).await;
    let mut duties = pin!(phone.runtime.duties());
    assert_eq!(patiently(duties.next()).await, NONE);
    phone.runtime.set_port(PortState::Listening { url: "http://127.0.0.1:8000".into(), lan_url: None });
    assert_eq!(patiently(duties.next()).await, Some(Duty { work: None, port_is_open: true }));
    phone.runtime.set_port(PortState::Taken { port: 8000, suggestion: None });
    assert_eq!(patiently(duties.next()).await, NONE);
}
