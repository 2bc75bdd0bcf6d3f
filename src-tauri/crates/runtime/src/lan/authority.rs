//! A certificate authority that can vouch only for this machine. A phone that trusts it therefore
//! risks nothing on other sites, even if its key is stolen.

use std::time::Duration;

use baleen_store::{Fault, Result, now};
use ipnet::IpNet;
use rcgen::{
    BasicConstraints, CertificateParams, CidrSubnet, DistinguishedName, DnType, ExtendedKeyUsagePurpose,
    GeneralSubtree, IsCa, Issuer, KeyPair, KeyUsagePurpose, NameConstraints, PKCS_ECDSA_P256_SHA256,
};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use serde::{Deserialize, Serialize};
use url::Host;

use super::names;

pub(super) const DAY_MS: i64 = 24 * 60 * 60 * 1000;
const LIFE_DAYS: i64 = 3650;
/// Far below the 398 days at which Apple and Chrome begin to refuse one.
const LEAF_LIFE_DAYS: i64 = 30;
/// For a phone whose clock is behind.
const BACKDATED_DAYS: i64 = 2;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Authority {
    title: String,
    names: Vec<String>,
    ranges: Vec<IpNet>,
    created_at: i64,
    certificate: String,
    key: String,
}

impl Authority {
    pub(super) fn create(own: &[Host]) -> Result<Self> {
        let (mut names, mut ranges) = (Vec::new(), Vec::new());
        for host in own {
            match names::address_of(host) {
                Some(address) => ranges.push(names::range_of(address)),
                None => names.push(host.to_string()),
            }
        }
        let key = KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256).map_err(Fault::internal)?;
        // A phone may come to trust several, and tells them apart by name.
        let mark = &blake3::hash(key.public_key_raw()).to_hex()[..6];
        let mut authority = Self {
            title: format!("Baleen local CA {mark}"),
            names,
            ranges,
            created_at: now(),
            certificate: String::new(),
            key: key.serialize_pem(),
        };
        authority.certificate = authority.params().self_signed(&key).map_err(Fault::internal)?.pem();
        Ok(authority)
    }

    pub(super) fn covers(&self, host: &Host) -> bool {
        let lasts = now() < self.created_at + (LIFE_DAYS - LEAF_LIFE_DAYS) * DAY_MS;
        lasts
            && match names::address_of(host) {
                Some(address) => self.ranges.iter().any(|range| range.contains(&address)),
                None => self.names.contains(&host.to_string()),
            }
    }

    pub(super) fn der(&self) -> Result<CertificateDer<'static>> {
        CertificateDer::from_pem_slice(self.certificate.as_bytes()).map_err(Fault::internal)
    }

    /// A server's certificate for one name or address, and its key, which is never written down.
    pub(super) fn issue(&self, host: &Host) -> Result<(CertificateDer<'static>, PrivateKeyDer<'static>)> {
        let issue = || {
            let mut leaf = dated(CertificateParams::new([names::spelled(host)])?, now(), LEAF_LIFE_DAYS);
            leaf.distinguished_name = titled("Baleen server");
            leaf.is_ca = IsCa::ExplicitNoCa;
            leaf.key_usages = vec![KeyUsagePurpose::DigitalSignature];
            leaf.use_authority_key_identifier_extension = true;
            let (key, issuer) = (
                KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256)?,
                Issuer::new(self.params(), KeyPair::from_pem(&self.key)?),
            );
            Ok::<_, rcgen::Error>((leaf.signed_by(&key, &issuer)?.into(), key.into()))
        };
        issue().map_err(Fault::internal)
    }

    fn params(&self) -> CertificateParams {
        // A kind of name that the list leaves out is not constrained at all, so each kind has an entry.
        let (no_name, no_range) =
            (["baleen.invalid".into()], [IpNet::V4(std::net::Ipv4Addr::UNSPECIFIED.into())]);
        let names = if self.names.is_empty() { &no_name[..] } else { &self.names };
        let ranges = if self.ranges.is_empty() { &no_range[..] } else { &self.ranges };
        let subnet = |range: &IpNet| CidrSubnet::from_addr_prefix(range.network(), range.prefix_len());
        let permitted_subtrees = (names.iter().cloned().map(GeneralSubtree::DnsName))
            .chain(ranges.iter().map(subnet).map(GeneralSubtree::IpAddress))
            .collect();

        let mut params = dated(CertificateParams::default(), self.created_at, LIFE_DAYS);
        params.distinguished_name = titled(&self.title);
        params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        params.key_usages = vec![KeyUsagePurpose::KeyCertSign, KeyUsagePurpose::CrlSign];
        params.name_constraints = Some(NameConstraints { permitted_subtrees, excluded_subtrees: Vec::new() });
        params
    }
}

/// For TLS servers only, for `days` from `start`.
fn dated(mut params: CertificateParams, start: i64, days: i64) -> CertificateParams {
    let day = |offset: i64| {
        rcgen::date_time_ymd(1970, 1, 1)
            + Duration::from_secs(((start + offset * DAY_MS) / 1000).max(0) as u64)
    };
    (params.not_before, params.not_after) = (day(-BACKDATED_DAYS), day(days));
    params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    params
}

fn titled(title: &str) -> DistinguishedName {
    let mut name = DistinguishedName::new();
    name.push(DnType::CommonName, title);
    name
}
