//! What this machine is called on its networks.

use std::net::{IpAddr, Ipv4Addr};
use std::sync::LazyLock;

use baleen_store::Settings;
use if_addrs::IfAddr;
use ipnet::{IpNet, Ipv4Net};
use url::Host;

/// A home router's pool fits in this. A campus's network does not, and is not Baleen's to vouch for.
const WIDEST_PREFIX: u8 = 22;

static MACHINE: LazyLock<String> =
    LazyLock::new(|| gethostname::gethostname().to_string_lossy().to_lowercase());

/// The name that multicast DNS gives this machine, if a certificate can hold it.
pub(crate) fn local_name() -> Option<String> {
    let label = MACHINE.split('.').next()?;
    let plain = label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    (plain && !label.is_empty() && label != "localhost").then(|| format!("{label}.local"))
}

pub fn is_machine(name: &str) -> bool {
    name.trim_end_matches(".local") == MACHINE.trim_end_matches(".local")
        || local_name().is_some_and(|own| own == name)
}

/// The addresses at which other devices reach a port bound to `bound`, the likeliest first.
pub fn addresses(bound: IpAddr) -> Vec<IpAddr> {
    if !bound.is_unspecified() {
        return Vec::from_iter((!bound.is_loopback()).then_some(bound));
    }
    let mut found: Vec<Ipv4Addr> = networks().map(|network| network.addr()).collect();
    // Containers and VPNs mostly take their addresses from the later ranges.
    found.sort_by_key(|ip| {
        (!ip.is_private(), [192, 10].iter().position(|&n| n == ip.octets()[0]).unwrap_or(2))
    });
    found.into_iter().map(IpAddr::V4).collect()
}

/// Each interface's address, with its prefix.
fn networks() -> impl Iterator<Item = Ipv4Net> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    interfaces.filter(|each| each.is_oper_up() || each.is_p2p()).filter_map(|each| match each.addr {
        IfAddr::V4(own) if !own.is_loopback() && !own.is_link_local() => {
            Ipv4Net::new(own.ip, own.prefixlen).ok()
        }
        _ => None,
    })
}

/// Where a router may move `address` to. One that is public, or no interface's, stands alone.
pub(super) fn range_of(address: IpAddr) -> IpNet {
    let own = networks().find(|network| network.addr() == address && network.addr().is_private());
    own.and_then(|own| IpNet::new(address, own.prefix_len().max(WIDEST_PREFIX)).ok())
        .map_or(address.into(), |range| range.trunc())
}

/// Whether Baleen may call itself this.
pub(super) fn is_own(settings: &Settings, host: &Host) -> bool {
    let is_held = |ip: IpAddr| {
        !ip.is_loopback() && if_addrs::get_if_addrs().unwrap_or_default().iter().any(|each| each.ip() == ip)
    };
    settings.lan_address.host() == Some(host)
        || match host {
            Host::Domain(name) => local_name().as_ref() == Some(name),
            host => address_of(host).is_some_and(is_held),
        }
}

pub(crate) fn host_of(address: IpAddr) -> Host {
    match address.to_canonical() {
        IpAddr::V4(ip) => Host::Ipv4(ip),
        IpAddr::V6(ip) => Host::Ipv6(ip),
    }
}

pub(super) fn address_of(host: &Host) -> Option<IpAddr> {
    match *host {
        Host::Ipv4(ip) => Some(ip.into()),
        Host::Ipv6(ip) => Some(ip.into()),
        Host::Domain(_) => None,
    }
}

/// As a certificate spells it: an IPv6 address has no brackets.
pub(super) fn spelled(host: &Host) -> String {
    address_of(host).map_or_else(|| host.to_string(), |ip| ip.to_string())
}
