use baleen_runtime::phone::{names_local_network, spare_metered_networks};
use serde_json::json;
use tokio::net::TcpListener;

use crate::{Phone, patiently};

/// These addresses are only parsed. Nothing connects to them.
#[tokio::test]
async fn the_local_network_is_asked_for_only_when_an_address_is_on_it() {
    let local = [
        "http://192.168.1.20:11434",
        " 10.0.0.7:8080/v1 ",
        "172.31.0.1",
        "https://100.100.1.1",
        "http://[fd00::1]:8000",
        "http://[::ffff:192.168.0.2]",
        "Studio.local:1234",
    ];
    let other =
        ["", "http://127.0.0.1:8080", "localhost:11434", "[::1]:80", "172.32.0.1", "198.18.0.5", "http://"];
    for (addresses, expected) in [(local, true), (other, false)] {
        for address in addresses {
            let needed = names_local_network("providers.connect", &json!({"base_url": address})).await;
            assert_eq!(needed, expected, "{address}");
        }
    }
    assert!(names_local_network("settings.update", &json!({"otlp_endpoint": local[0]})).await);
    assert!(!names_local_network("settings.update", &json!({"theme": "dark"})).await);
    assert!(!names_local_network("chat.send", &json!({"text": local[0], "base_url": local[0]})).await);
}

#[tokio::test]
async fn no_model_is_downloaded_on_a_metered_network() {
    spare_metered_networks(|| true);
    let hub = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = format!("http://{}", hub.local_addr().unwrap());
    let phone = Phone::start(json!({"embedding_model": "", "model_hub": address})).await;
    assert_eq!(phone.add("krill.txt", b"A blue whale eats krill.").await["state"], "ready");
    let failed = async {
        loop {
            match phone.call("embedding.status", json!({})).await {
                status if status["state"] == "failed" => break status,
                _ => tokio::task::yield_now().await,
            }
        }
    };
    tokio::select! {
        status = patiently(failed) => assert!(status["fault"]["detail"].as_str().unwrap().contains("Wi-Fi")),
        _ = hub.accept() => panic!("the hub was asked"),
    }
}
