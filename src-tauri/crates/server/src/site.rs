//! How a request arrived, and under which name.

use std::net::SocketAddr;

use axum::http::header::{self, HeaderMap};
use baleen_runtime::lan::names;
use baleen_store::settings::is_loopback;
use baleen_store::{Code, Fault, Result, Settings};
use url::{Position, Url};

const PROXY_HEADERS: &[&str] =
    &["forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via"];

/// A connection.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    pub peer: SocketAddr,
    pub tls: bool,
}

/// The address by which the caller knows Baleen.
#[derive(Clone)]
pub(crate) struct Site {
    pub url: Url,
    pub arrival: Arrival,
    /// The caller is on this machine, and not behind a proxy.
    pub local: bool,
    /// The caller speaks HTTPS, to Baleen or to a proxy. One who lies about it exposes only itself.
    pub secure: bool,
}

impl Site {
    /// Fails unless the address, and the page that calls it, are Baleen's own.
    pub(crate) fn checked(settings: &Settings, arrival: Arrival, headers: &HeaderMap) -> Result<Self> {
        let refuse = |header: &str| {
            let remedy = "If it is your own reverse proxy's name, add it to AUTH_ALLOWED_HOSTS.";
            Fault::new(Code::Forbidden, format!("This request's {header} is not allowed. {remedy}"))
        };
        let listed = |url: &Url| {
            let names = [url.host_str().unwrap_or_default(), authority(url)];
            let mut allowed = settings.allowed_hosts.iter();
            allowed.any(|allowed| names.iter().any(|name| name.eq_ignore_ascii_case(allowed)))
        };
        // Rebinding DNS takes a name that the attacker controls, so a bare address is safe, as are Baleen's own names.
        let on_lan = |url: &Url| {
            let stated =
                || settings.lan_address.host().is_some_and(|host| url.host().is_some_and(|own| own == *host));
            url.domain().is_none_or(|name| names::is_machine(name) || stated())
        };
        let url = text(headers, "host")
            .filter(|host| !host.contains(['@', '/', '\\', '?', '#']))
            .and_then(|host| Url::parse(&format!("http://{host}")).ok())
            .filter(|url| {
                is_loopback(url) || listed(url) || !settings.bind_address().is_loopback() && on_lan(url)
            })
            .ok_or_else(|| refuse("Host"))?;

        let proxied = PROXY_HEADERS.iter().any(|name| headers.contains_key(*name));
        let local = !proxied && arrival.peer.ip().to_canonical().is_loopback() && is_loopback(&url);
        // Each proxy in a chain may add to the list. The first heard the browser.
        let scheme = || text(headers, "x-forwarded-proto")?.split(',').next();
        let secure = arrival.tls || proxied && scheme() == Some("https");

        // Anyone on the network can write the plain page of the same address, so it may not call the secure one.
        let own = |origin: Url| {
            (authority(&origin) == authority(&url) || listed(&origin))
                && (!secure || origin.scheme() == "https")
        };
        match headers.get(header::ORIGIN) {
            Some(origin)
                if !origin.to_str().ok().and_then(|origin| Url::parse(origin).ok()).is_some_and(own) =>
            {
                Err(refuse("Origin"))
            }
            _ => Ok(Self { url, arrival, local, secure }),
        }
    }

    pub(crate) fn authority(&self) -> &str {
        authority(&self.url)
    }

    /// Whether nobody on the network can read the answer. A container's caller is not `local`, but
    /// one who says localhost is on the same machine.
    pub(crate) fn is_private(&self) -> bool {
        self.secure || is_loopback(&self.url)
    }
}

pub(crate) fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

fn authority(url: &Url) -> &str {
    &url[Position::BeforeHost..Position::AfterPort]
}
