use std::net::{IpAddr, SocketAddr};
use std::sync::Mutex;

use baleen_store::Code;
use baleen_web::{Network, fetch};
use url::Url;

/// Names resolve by their first label, and nothing is ever sent: `/to?URL` redirects, any other path answers.
#[derive(Default)]
struct Pretend(Mutex<Vec<IpAddr>>);

const PUBLIC: &str = "93.184.216.34";

impl Network for Pretend {
    async fn resolve(&self, host: &str, port: u16) -> std::io::Result<Vec<SocketAddr>> {
        let addresses: &[&str] = match host.split('.').next() {
            Some("public") => &[PUBLIC],
            Some("mixed") => &[PUBLIC, "10.0.0.1"],
            _ => &["127.0.0.1"],
        };
        Ok(addresses.iter().map(|address| SocketAddr::new(address.parse().unwrap(), port)).collect())
    }

    async fn get(&self, url: &Url, addresses: &[SocketAddr]) -> reqwest::Result<reqwest::Response> {
        self.0.lock().unwrap().extend(addresses.iter().map(SocketAddr::ip));
        let response = match url.path() {
            "/to" => http::Response::builder().status(302).header("location", url.query().unwrap_or("/to")),
            _ => http::Response::builder().header("content-type", "image/png"),
        };
        Ok(response.body("picture").unwrap().into())
    }
}

#[tokio::test]
async fn no_private_address_is_connected_to_however_it_is_spelled_or_reached() {
    let hosts = "localhost mixed.example 127.0.0.1 2130706433 0x7f.1 0.0.0.0 10.1.2.3 172.20.0.1 192.168.1.1 169.254.0.9 \
                 100.64.0.1 [::1] [::] [::ffff:127.0.0.1] [fe80::1] [fd00::1] [64:ff9b::a00:1] [2002:7f00:1::] public.example@10.0.0.1";
    for host in hosts.split(' ') {
        for url in [format!("http://{host}/a"), format!("https://public.example/to?http://{host}/a")] {
            let network = Pretend::default();
            assert_eq!(
                fetch(&network, &url, &[]).await.err().map(|fault| fault.code),
                Some(Code::AddressRefused),
                "{url}"
            );
            assert!(network.0.lock().unwrap().iter().all(|address| address.to_string() == PUBLIC), "{url}");
        }
    }
}

#[tokio::test]
async fn public_and_allowed_hosts_are_fetched() {
    let allowed = ["Intranet.example:8080".to_owned()];
    let outcome = async |url| {
        fetch(&Pretend::default(), url, &allowed)
            .await
            .map(|fetched| fetched.body)
            .map_err(|fault| fault.code)
    };
    assert_eq!(outcome("https://public.example/to?/a").await, Ok(b"picture".to_vec()));
    assert_eq!(outcome("http://intranet.example:8080/a").await, Ok(b"picture".to_vec()));
    assert_eq!(outcome("http://intranet.example/a").await, Err(Code::AddressRefused));
    assert_eq!(outcome("https://public.example/to").await, Err(Code::Network));
    assert_eq!(outcome("https://public.example/to?file:///a").await, Err(Code::InvalidInput));
}
