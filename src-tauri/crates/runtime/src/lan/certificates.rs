//! The certificate for each connection. Nothing is read or made until a device asks.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

use baleen_store::{Code, Fault, Folder, Result, Settings, SettingsStore, blocking, now};
use parking_lot::Mutex;
use rustls::ServerConfig;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use url::Host;

use super::authority::{Authority, DAY_MS};
use super::{OwnCertificate, names};

const FILE: &str = "authorities.json";

#[derive(Clone)]
pub struct Certificates(Arc<Shared>);

struct Shared {
    folder: Folder,
    settings: SettingsStore,
    /// Each with the time at which it was issued. The lock also guards the file.
    leaves: Mutex<HashMap<Host, (i64, Arc<ServerConfig>)>>,
}

impl Certificates {
    pub(crate) fn new(folder: &Folder, settings: SettingsStore) -> Self {
        Self(Arc::new(Shared { folder: folder.clone(), settings, leaves: Mutex::default() }))
    }

    /// For a caller who asked for the name `asked` and reached the address `reached`. Choosing by
    /// the connection is what lets the certificate follow a change of address.
    pub async fn for_connection(&self, asked: Option<String>, reached: IpAddr) -> Result<Arc<ServerConfig>> {
        let shared = self.0.clone();
        blocking(move || {
            let settings = shared.settings.get();
            if let Some(own) = OwnCertificate::of(&settings)? {
                return Ok(own.config);
            }
            let named = asked.map(Host::Domain).filter(|name| names::is_own(&settings, name));
            // A caller names no address in its greeting, and a container is reached at another than its own.
            let stated =
                settings.lan_address.host().filter(|host| names::address_of(host).is_some()).cloned();
            let host = named.or(stated).unwrap_or_else(|| names::host_of(reached));

            let mut leaves = shared.leaves.lock();
            if let Some((_, config)) = leaves.get(&host).filter(|(issued, _)| (now() - issued).abs() < DAY_MS)
            {
                return Ok(config.clone());
            }
            let (leaf, key) = shared.authority(&settings, &host)?.issue(&host)?;
            let config = server_config(vec![leaf], key).map_err(Fault::internal)?;
            leaves.insert(host, (now(), config.clone()));
            Ok(config)
        })
        .await
    }

    /// What a device must trust to reach Baleen as `host`. None if the user's own certificate serves.
    pub async fn to_trust(&self, host: Host) -> Result<Option<CertificateDer<'static>>> {
        let shared = self.0.clone();
        blocking(move || {
            let settings = shared.settings.get();
            if let Some(own) = OwnCertificate::of(&settings)? {
                return own.check_names(&host).map(|()| None);
            }
            let _file = shared.leaves.lock();
            shared.authority(&settings, &host)?.der().map(Some)
        })
        .await
    }
}

impl Shared {
    /// Constraints cannot be widened, so another network gets an authority of its own. The old one
    /// is kept for the day when the machine is back.
    fn authority(&self, settings: &Settings, host: &Host) -> Result<Authority> {
        if !names::is_own(settings, host) {
            let message = format!(
                "{host} is not this machine's address on a network. If devices reach it so, set BALEEN_LAN_ADDRESS."
            );
            return Err(Fault::new(Code::NotFound, message));
        }
        let mut all: Vec<Authority> = self.folder.read_json(FILE)?;
        if let Some(known) = all.iter().find(|authority| authority.covers(host)) {
            return Ok(known.clone());
        }
        let likeliest = || names::addresses(settings.bind_address()).first().copied().map(names::host_of);
        let own = match host {
            _ if settings.lan_address.host() == Some(host) => vec![Some(host.clone())],
            Host::Domain(_) => vec![Some(host.clone()), likeliest()],
            _ => vec![names::local_name().map(Host::Domain), Some(host.clone())],
        };
        let made = Authority::create(&own.into_iter().flatten().collect::<Vec<_>>())?;
        all.push(made.clone());
        self.folder.write(FILE, &serde_json::to_vec_pretty(&all)?)?;
        Ok(made)
    }
}

pub(super) fn server_config(
    chain: Vec<CertificateDer<'static>>,
    key: PrivateKeyDer<'static>,
) -> Result<Arc<ServerConfig>, rustls::Error> {
    #[expect(deprecated, reason = "ring builds for every target with only a C compiler")]
    let provider = rustls::crypto::ring::default_provider();
    ServerConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(chain, key)
        .map(Arc::new)
}
