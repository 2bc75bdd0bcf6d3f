use std::sync::Arc;

use rcgen::{CertificateParams, DistinguishedName, DnType, Issuer, KeyPair};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::client::verify_server_cert_signed_by_trust_anchor;
use tokio_rustls::rustls::crypto::CryptoProvider;
use tokio_rustls::rustls::pki_types::{ServerName, UnixTime};
use tokio_rustls::rustls::server::ParsedCertificate;
use tokio_rustls::rustls::{ClientConfig, RootCertStore};

use super::*;

const ADDRESS: &str = "192.168.77.5";

/// The one that the tests' HTTP client has installed.
fn provider() -> Arc<CryptoProvider> {
    CryptoProvider::get_default().unwrap().clone()
}

fn roots(authority: &[u8]) -> RootCertStore {
    let mut roots = RootCertStore::empty();
    roots.add(authority.to_vec().into()).unwrap();
    roots
}

/// Whether a device that trusts `authority` takes the port for `name`.
async fn is_taken_for(server: &Server, authority: &[u8], name: &str) -> bool {
    let config =
        ClientConfig::builder_with_provider(provider()).with_safe_default_protocol_versions().unwrap();
    let config = config.with_root_certificates(roots(authority)).with_no_client_auth();
    let stream = TcpStream::connect(("127.0.0.1", port_of(server))).await.unwrap();
    let name = ServerName::try_from(name.to_owned()).unwrap();
    TlsConnector::from(Arc::new(config)).connect(name, stream).await.is_ok()
}

#[tokio::test]
async fn even_with_its_key_the_authority_vouches_for_nothing_else() {
    let others =
        ["example.com", "test", "notbaleen.test", "localhost", "192.168.77.1", "203.0.113.9", "2001:db8::1"];
    for (own, of_the_other_kind) in [(NAME, ADDRESS), (ADDRESS, NAME)] {
        let home = on_lan(own).await;
        let server = home.serve().await;
        let roots = roots(&authority(&server, own).await);
        let stored: Value =
            serde_json::from_slice(&std::fs::read(home.data().join("authorities.json")).unwrap()).unwrap();
        let mut params = CertificateParams::default();
        params.distinguished_name = DistinguishedName::new();
        params.distinguished_name.push(DnType::CommonName, stored[0]["title"].as_str().unwrap());
        let stolen = Issuer::new(params, KeyPair::from_pem(stored[0]["key"].as_str().unwrap()).unwrap());

        let algorithms = provider().signature_verification_algorithms.all;
        let vouches_for = |name: &str| {
            let leaf = CertificateParams::new([name.into()]).unwrap();
            let leaf = leaf.signed_by(&KeyPair::generate().unwrap(), &stolen).unwrap();
            let leaf = ParsedCertificate::try_from(leaf.der()).unwrap();
            verify_server_cert_signed_by_trust_anchor(&leaf, &roots, &[], UnixTime::now(), algorithms)
        };
        vouches_for(own).unwrap();
        for other in others.iter().chain([&of_the_other_kind]) {
            assert_has(format!("{:?}", vouches_for(other)), "NameConstraintViolation");
        }
    }
}

#[tokio::test]
async fn an_authority_is_made_on_first_need_and_kept_through_a_move() {
    let home = on_lan(ADDRESS).await;
    let (server, file) = (home.serve().await, home.data().join("authorities.json"));
    server.call("app.status", json!({})).await;
    let foreign = server.anonymous(Method::GET, "/pair/baleen-ca.crt").header("host", "203.0.113.9");
    assert_eq!(foreign.send().await.unwrap().status(), 404);
    assert!(!file.exists());

    let first = authority(&server, ADDRESS).await;
    assert!(is_taken_for(&server, &first, ADDRESS).await);
    assert!(!is_taken_for(&server, &first, "example.com").await);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o077, 0);
    server.kill().await;

    let home = home.env("BALEEN_LAN_ADDRESS", NAME);
    let server = home.serve().await;
    assert!(!is_taken_for(&server, &first, NAME).await);
    assert!(is_taken_for(&server, &authority(&server, NAME).await, NAME).await);
    server.kill().await;

    let home = home.env("BALEEN_LAN_ADDRESS", ADDRESS);
    assert!(is_taken_for(&home.serve().await, &first, ADDRESS).await);
}

/// A certificate for `name` as `own.pem` and `own.key`, with its DER.
fn own_files(home: &Home, name: &str) -> (String, String, Vec<u8>) {
    let own = rcgen::generate_simple_self_signed([name.into()]).unwrap();
    let key = home.file("own.key", own.signing_key.serialize_pem());
    (home.file("own.pem", own.cert.pem()), key, own.cert.der().to_vec())
}

#[tokio::test]
async fn the_users_own_certificate_needs_no_trusting_and_can_be_renewed() {
    let home = on_lan(NAME).await;
    let (certificate, key, first) = own_files(&home, NAME);
    let home = home.env("BALEEN_TLS_CERT", &certificate).env("BALEEN_TLS_KEY", &key);
    let server = home.serve().await;
    let invitation = server.call("devices.invite", json!({})).await;
    assert_eq!(invitation["trust"], Value::Null);
    let mut phone = Phone::trusting(&server, &first);
    assert_eq!(phone.pair(invitation["code"].as_str().unwrap(), "Phone").await.status(), 200);

    assert!(is_taken_for(&server, &own_files(&home, NAME).2, NAME).await);
    own_files(&home, "other.test");
    assert_has(server.try_call("devices.invite", json!({})).await, "does not name baleen.test");
    assert!(!home.data().join("authorities.json").exists());
}

#[tokio::test]
async fn a_certificate_or_address_that_cannot_work_is_refused_with_the_cause() {
    let home = Home::new().await.env("HOST", "0.0.0.0");
    let (certificate, key, _) = own_files(&home, NAME);
    let other_key = home.file("other.key", KeyPair::generate().unwrap().serialize_pem());
    let cases = [
        (&*certificate, "", "but not its key"),
        ("", &*key, "but not the certificate"),
        (&format!("{certificate}.gone"), &key, "own.pem.gone"),
        (&key, &key, "holds no certificate"),
        (&certificate, &certificate, "holds no unencrypted key"),
        (&certificate, &other_key, "is not the key of"),
    ];
    for (certificate, key, cause) in cases {
        let mut serve = home.command(&["serve"]);
        let serve = serve.env("BALEEN_TLS_CERT", certificate).env("BALEEN_TLS_KEY", key).spawn().unwrap();
        assert_has(patiently("serve to fail", finish(serve)).await.failure(), cause);
    }
    let server = home.serve().await;
    for (certificate, key, cause) in cases {
        assert_has(
            server.try_call("settings.update", json!({"tls_certificate": certificate, "tls_key": key})).await,
            cause,
        );
    }
    for address in ["dev", "a.test/path", "me@a.test", "*.a.test", "a.test:port", "http://a.test"] {
        assert_has(
            server.try_call("settings.update", json!({"lan_address": address})).await,
            "a name with a dot",
        );
    }
    let unchanged = server.call("settings.get", json!({})).await;
    assert!(
        ["tls_certificate", "tls_key", "lan_address"].iter().all(|name| unchanged["preferences"][name] == "")
    );
}
