//! HTTPS on the same port as plain HTTP, so that programs with a key need no certificate.

use std::net::SocketAddr;
use std::time::Duration;

use baleen_runtime::Runtime;
use baleen_store::{Code, Settings};
use tokio::net::TcpStream;
use tokio_rustls::LazyConfigAcceptor;
use tokio_rustls::rustls::server::Acceptor;
use tokio_rustls::server::TlsStream;

/// The first byte of a TLS greeting. No HTTP method starts with it.
const HANDSHAKE: u8 = 0x16;
const HANDSHAKE_WITHIN: Duration = Duration::from_secs(30);

/// Callers on this machine are spared the look at their first byte, unless a forwarder may stand
/// between Baleen and its stated address.
pub(crate) fn is_offered(settings: &Settings, peer: SocketAddr) -> bool {
    !settings.bind_address().is_loopback()
        && (!peer.ip().to_canonical().is_loopback() || settings.lan_address.host().is_some())
}

pub(crate) async fn is_asked_for(stream: &TcpStream) -> bool {
    let mut first = [0];
    stream.peek(&mut first).await.is_ok() && first == [HANDSHAKE]
}

/// None if the handshake fails, as it does for each device that does not trust the certificate yet.
pub(crate) async fn accept(runtime: &Runtime, stream: TcpStream) -> Option<TlsStream<TcpStream>> {
    let handshake = async {
        let reached = stream.local_addr().ok()?.ip();
        let start = LazyConfigAcceptor::new(Acceptor::default(), stream).await.ok()?;
        let asked = start.client_hello().server_name().map(str::to_ascii_lowercase);
        match runtime.certificates.for_connection(asked, reached).await {
            Ok(config) => start.into_stream(config).await.ok(),
            // A name that is not Baleen's is the caller's mistake.
            Err(fault) if fault.code == Code::NotFound => None,
            Err(fault) => {
                baleen_store::report(Err(fault));
                None
            }
        }
    };
    tokio::time::timeout(HANDSHAKE_WITHIN, handshake).await.ok()?
}
