//! Opens a connection, through the system's proxy unless the server is on this machine.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use baleen_store::BUNDLED_ROOTS;
use hyper::Uri;
use hyper::header::HeaderValue;
use hyper::rt::{Read, Write};
use hyper_rustls::HttpsConnector;
use hyper_util::client::legacy::connect::proxy::{SocksV5, Tunnel};
use hyper_util::client::legacy::connect::{Connection, HttpConnector};
use hyper_util::client::proxy::matcher::Matcher;
use rustls::{ClientConfig, RootCertStore};
use rustls_platform_verifier::BuilderVerifierExt;
use tower_service::Service;

use super::Error;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const KEEP_ALIVE: Duration = Duration::from_secs(15);

pub(super) trait Io: Read + Write + Send + Unpin {}

impl<T: Read + Write + Send + Unpin> Io for T {}

/// The connection is to a proxy, which takes plain requests with their whole address.
pub(super) struct Relayed {
    pub authorization: Option<HeaderValue>,
}

pub(super) async fn dial(origin: &Uri, loopback: bool) -> Result<(Box<dyn Io>, Option<Relayed>), Error> {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    tcp.set_keepalive(Some(KEEP_ALIVE));
    let proxy = if loopback { None } else { Matcher::from_system().intercept(origin) };
    let dialling = async {
        let Some(proxy) = proxy else { return Ok((open(tcp, origin).await?, None)) };
        let (address, authorization) = (proxy.uri().clone(), proxy.basic_auth().cloned());
        if address.scheme_str().is_some_and(|scheme| scheme.starts_with("socks")) {
            let mut socks = SocksV5::new(address, tcp);
            if let Some((user, password)) = proxy.raw_auth() {
                socks = socks.with_auth(user.into(), password.into());
            }
            return Ok((open(socks, origin).await?, None));
        }
        if !is_secure(origin) {
            return Ok((open(tcp, &address).await?, Some(Relayed { authorization })));
        }
        let tunnel = Tunnel::new(address, HttpsConnector::from((tcp, tls().await?)));
        Ok((open(authorization.into_iter().fold(tunnel, Tunnel::with_auth), origin).await?, None))
    };
    tokio::time::timeout(CONNECT_TIMEOUT, dialling).await.map_err(|_| "no connection in time")?
}

async fn open<C>(mut connector: C, to: &Uri) -> Result<Box<dyn Io>, Error>
where
    C: Service<Uri, Response: Io + Connection + 'static, Error: Into<Error>, Future: Send + 'static>,
{
    if !is_secure(to) {
        return Ok(Box::new(connector.call(to.clone()).await.map_err(Into::into)?));
    }
    let config = tls().await?;
    Ok(Box::new(HttpsConnector::from((connector, config)).call(to.clone()).await?))
}

fn is_secure(address: &Uri) -> bool {
    address.scheme_str() == Some("https")
}

/// Built on first use, since loading the system's certificates would slow start-up.
async fn tls() -> Result<Arc<ClientConfig>, Error> {
    static CONFIG: OnceLock<Arc<ClientConfig>> = OnceLock::new();
    if let Some(config) = CONFIG.get() {
        return Ok(config.clone());
    }
    let build = || -> Result<_, rustls::Error> {
        #[expect(deprecated, reason = "ring builds for every target with only a C compiler")]
        let builder = ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
        let builder = builder.with_safe_default_protocol_versions()?;
        let Some(bundled) = BUNDLED_ROOTS else {
            return Ok(builder.with_platform_verifier()?.with_no_client_auth());
        };
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(bundled.iter().cloned());
        Ok(builder.with_root_certificates(roots).with_no_client_auth())
    };
    let config = tokio::task::spawn_blocking(build).await??;
    Ok(CONFIG.get_or_init(|| config.into()).clone())
}
