//! Android 17 lets an app reach the local network only with the user's leave. It is asked for when an
//! address there is entered, and never of someone who uses only hosted models.

use std::net::IpAddr;
use std::time::Duration;

use serde_json::Value;
use tokio::net::lookup_host;
use tokio::time::timeout;
use url::{Host, Url};

const LOOKUP_TIME: Duration = Duration::from_secs(3);

/// Whether a command, with this input, points Baleen at the local network.
pub async fn names_local_network(command: &str, input: &Value) -> bool {
    let address = match command {
        "providers.connect" => &input["base_url"],
        "settings.update" => &input["otlp_endpoint"],
        _ => return false,
    };
    is_on_local_network(address.as_str().unwrap_or_default()).await
}

/// `address` is as a user types it, with or without a scheme.
pub async fn is_on_local_network(address: &str) -> bool {
    let address = address.trim();
    let scheme = if address.contains("://") { "" } else { "http://" };
    let Ok(url) = Url::parse(&format!("{scheme}{address}")) else { return false };
    match url.host() {
        None => false,
        Some(Host::Ipv4(address)) => is_local(address.into()),
        Some(Host::Ipv6(address)) => is_local(address.into()),
        // Even looking such a name up needs the permission.
        Some(Host::Domain(name)) if name.trim_end_matches('.').ends_with(".local") => true,
        Some(Host::Domain(name)) => match timeout(LOOKUP_TIME, lookup_host((name, 0))).await {
            Ok(Ok(mut found)) => found.any(|socket| is_local(socket.ip())),
            _ => false,
        },
    }
}

fn is_local(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => {
            address.is_private() || address.is_link_local() || matches!(address.octets(), [100, 64..=127, ..])
        }
        IpAddr::V6(address) => address.is_unique_local() || address.is_unicast_link_local(),
    }
}
