//! The listening socket, kept in step with the settings.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::Duration;

use baleen_runtime::lan::names;
use baleen_runtime::{PortState, Runtime};
use baleen_store::{Code, Fault, Result, Settings};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::connections;

/// How often a port that was taken is tried again, and the machine's address looked up.
const RETRY_EVERY: Duration = Duration::from_secs(5);
const REBIND_TRIES: u32 = 20;

pub struct Port {
    runtime: Runtime,
    open: Option<Open>,
}

struct Open {
    wanted: SocketAddr,
    bound: SocketAddr,
    close: CancellationToken,
}

impl Port {
    pub fn new(runtime: Runtime) -> Self {
        Self { runtime, open: None }
    }

    /// Opens, moves or closes the port as the settings say. Returns the address that it newly listens on.
    pub async fn apply(&mut self) -> Result<Option<String>> {
        let wanted = wanted(&self.runtime.settings.get());
        if wanted == self.open.as_ref().map(|open| open.wanted) {
            self.open.as_ref().inspect(|open| drop(self.announce(open.bound)));
            return Ok(None);
        }
        // Connections that are open finish their requests, but no new one is accepted.
        let moving = self.open.take().map(|old| old.close.cancel()).is_some();
        let Some(wanted) = wanted else {
            self.runtime.set_port(PortState::Off);
            return Ok(None);
        };
        let listener = bind(wanted, if moving { REBIND_TRIES } else { 1 }).await.map_err(|error| {
            let suggestion = free_port_after(wanted);
            self.runtime.set_port(PortState::Taken { port: wanted.port(), suggestion });
            let message = match (error.kind(), suggestion) {
                (ErrorKind::AddrInUse, Some(free)) => {
                    format!(
                        "Another program uses port {}. Stop it, or use a free one: PORT={free}.",
                        wanted.port()
                    )
                }
                _ => format!("Cannot listen on {wanted} ({error}). Check HOST and PORT."),
            };
            Fault::new(Code::PortTaken, message).detail(wanted.to_string())
        })?;

        let bound = listener.local_addr()?;
        let close = self.runtime.stopping.child_token();
        tokio::spawn(connections::accept(listener, self.runtime.clone(), close.clone()));
        self.open = Some(Open { wanted, bound, close });
        Ok(Some(self.announce(bound)))
    }

    fn announce(&self, bound: SocketAddr) -> String {
        let (url, lan_url) = urls(&self.runtime.settings.get(), bound);
        self.runtime.set_port(PortState::Listening { url: url.clone(), lan_url });
        url
    }

    /// Follows the settings until the runtime stops. A port that is taken shows in the app's status.
    pub async fn follow_settings(mut self) {
        let mut settings = self.runtime.settings.watch();
        loop {
            let taken = self.apply().await.is_err();
            let on_lan = self.open.as_ref().is_some_and(|open| open.bound.ip().is_unspecified());
            tokio::select! {
                () = self.runtime.stopping.cancelled() => break,
                _ = settings.changed() => {}
                () = tokio::time::sleep(RETRY_EVERY), if taken || on_lan => {}
            }
        }
    }
}

fn wanted(settings: &Settings) -> Option<SocketAddr> {
    settings.port_enabled.then(|| (settings.bind_address(), settings.port).into())
}

/// Baleen's own last listener may hold the port for a moment more.
async fn bind(address: SocketAddr, tries: u32) -> std::io::Result<TcpListener> {
    for _ in 1..tries {
        match TcpListener::bind(address).await {
            Err(error) if error.kind() == ErrorKind::AddrInUse => {
                tokio::time::sleep(Duration::from_millis(10)).await
            }
            outcome => return outcome,
        }
    }
    TcpListener::bind(address).await
}

fn free_port_after(taken: SocketAddr) -> Option<u16> {
    (taken.port().max(1023)..=u16::MAX)
        .skip(1)
        .take(100)
        .find(|&port| std::net::TcpListener::bind((taken.ip(), port)).is_ok())
}

/// The address for this machine, and the one for other devices if they can connect.
fn urls(settings: &Settings, bound: SocketAddr) -> (String, Option<String>) {
    let url = |ip: IpAddr| format!("http://{}", SocketAddr::new(ip, bound.port()));
    let own = if bound.ip().is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { bound.ip() };
    let lan = match settings.lan_address.host().filter(|_| !bound.ip().is_loopback()) {
        Some(host) => Some(format!("http://{host}:{}", settings.lan_address.port().unwrap_or(bound.port()))),
        None => names::addresses(bound.ip()).first().copied().map(url),
    };
    (url(own), lan)
}
