//! A certificate that the user supplies, in place of Baleen's authority.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use baleen_store::{Code, Fault, Result, Settings};
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName};
use rustls::server::ParsedCertificate;
use rustls::{Error, ServerConfig};
use url::Host;

use super::certificates::server_config;
use super::names;

pub struct OwnCertificate {
    pub(super) config: Arc<ServerConfig>,
    leaf: CertificateDer<'static>,
}

impl OwnCertificate {
    /// The files are read anew each time, so a renewal needs no restart.
    pub fn of(settings: &Settings) -> Result<Option<Self>> {
        Self::read(&settings.tls_certificate, &settings.tls_key)
    }

    /// None if neither file is named.
    pub(crate) fn read(certificate: &Path, key: &Path) -> Result<Option<Self>> {
        match (certificate.as_os_str().is_empty(), key.as_os_str().is_empty()) {
            (true, true) => return Ok(None),
            (false, false) => {}
            (true, false) => return Err(unusable("the key is named, but not the certificate")),
            (false, true) => return Err(unusable("the certificate is named, but not its key")),
        }
        let chain: Vec<_> = CertificateDer::pem_file_iter(certificate)
            .and_then(Iterator::collect)
            .map_err(|error| unreadable(certificate, "certificate", error))?;
        let leaf = chain.first().cloned();
        let leaf = leaf.ok_or_else(|| unreadable(certificate, "certificate", pem::Error::NoItemsFound))?;
        let secret =
            PrivateKeyDer::from_pem_file(key).map_err(|error| unreadable(key, "unencrypted key", error))?;
        let (certificate, key) = (certificate.display(), key.display());
        let config = server_config(chain, secret).map_err(|error| match error {
            Error::InconsistentKeys(_) => {
                unusable(format!("{key} is not the key of the first certificate in {certificate}"))
            }
            Error::InvalidCertificate(_) => {
                unusable(format!("{certificate} is no valid X.509 v3 certificate"))
            }
            _ => unusable(format!("{key} is no RSA (2048 to 4096 bits), P-256, P-384 or Ed25519 key")),
        })?;
        Ok(Some(Self { config, leaf }))
    }

    pub(super) fn check_names(&self, host: &Host) -> Result<()> {
        let name = ServerName::try_from(names::spelled(host)).map_err(Fault::internal)?;
        ParsedCertificate::try_from(&self.leaf)
            .and_then(|leaf| rustls::client::verify_server_name(&leaf, &name))
            .map_err(|_| {
                let cause = format!("it does not name {host}");
                let remedy = "Set the address for devices (BALEEN_LAN_ADDRESS) to a name that it holds.";
                Fault::new(Code::Certificate, format!("Your certificate cannot be used: {cause}. {remedy}"))
                    .detail(cause)
            })
    }
}

fn unreadable(path: &Path, wanted: &str, error: pem::Error) -> Fault {
    match error {
        pem::Error::Io(error) => unusable(format!("{}: {error}", path.display())),
        _ => unusable(format!("{} holds no {wanted} in PEM form", path.display())),
    }
}

fn unusable(cause: impl Display) -> Fault {
    let remedy = "Mend BALEEN_TLS_CERT and BALEEN_TLS_KEY, or the same in Settings.";
    Fault::new(Code::Certificate, format!("Your certificate cannot be used: {cause}. {remedy}"))
        .detail(cause.to_string())
}
