use std::time::Duration;

use reqwest::{Certificate, Client, ClientBuilder, redirect};
use rustls::pki_types::CertificateDer;

/// Mozilla's authorities, to trust in place of the system's. On Android the system's verifier needs a Java
/// part, and panics without it.
pub const BUNDLED_ROOTS: Option<&[CertificateDer]> = cfg_select! {
    target_os = "android" => Some(webpki_root_certs::TLS_SERVER_ROOT_CERTS),
    _ => None,
};

/// The start of every HTTP client in Baleen. It follows no redirects.
pub fn http_client() -> ClientBuilder {
    // Fails only when a provider is installed already.
    #[expect(deprecated, reason = "ring builds for every target with only a C compiler")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let client = Client::builder()
        .user_agent(concat!("Baleen/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(Duration::from_secs(10))
        .redirect(redirect::Policy::none());
    match BUNDLED_ROOTS {
        Some(roots) => client.tls_certs_only(roots.iter().flat_map(|root| Certificate::from_der(root))),
        None => client,
    }
}
