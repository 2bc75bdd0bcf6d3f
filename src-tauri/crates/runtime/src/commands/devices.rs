use baleen_store::{Code, Fault, Page, Result};
use qrcodegen::{QrCode, QrCodeEcc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::{Host, Url};

use super::{ById, Call, Nothing};
use crate::lan::{Device, names};
use crate::{PortState, Runtime};

pub(super) async fn list(call: Call, _: Nothing) -> Result<Page<Device>> {
    Ok(Page::whole(call.runtime.devices.list()))
}

pub(super) async fn revoke(call: Call, ById { id }: ById) -> Result<Nothing> {
    call.runtime.devices.revoke(&id).await.map(|()| Nothing {})
}

pub(super) async fn withdraw(call: Call, _: Nothing) -> Result<Nothing> {
    call.runtime.devices.withdraw_invitation();
    Ok(Nothing {})
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct Invite {
    /// One of an invitation's `addresses`. By default the first.
    address: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema, TS)]
pub struct Invitation {
    /// For typing. It works once.
    pub code: String,
    pub expires_at: i64,
    pub address: String,
    /// Every address at which a device could pair.
    pub addresses: Vec<String>,
    /// Holds the code after a `#`, which a browser does not send.
    pub link: QrLink,
    /// What comes first, unless the certificate is the user's own or a proxy's.
    pub trust: Option<Trust>,
}

#[derive(Serialize, Deserialize, JsonSchema, TS)]
pub struct Trust {
    /// Plain HTTP, which anyone on the network could alter. So it holds no secret, and is not believed.
    pub guide: QrLink,
    /// The authority's SHA-256, to compare with what the device's own settings show.
    pub fingerprint: String,
}

#[derive(Serialize, Deserialize, JsonSchema, TS)]
pub struct QrLink {
    pub url: String,
    /// The QR code's rows, with `1` for a dark square.
    pub rows: Vec<String>,
}

impl QrLink {
    fn to(url: String) -> Result<Self> {
        let code = QrCode::encode_text(&url, QrCodeEcc::Medium).map_err(Fault::internal)?;
        let row = |y| (0..code.size()).map(|x| if code.get_module(x, y) { '1' } else { '0' }).collect();
        Ok(Self { rows: (0..code.size()).map(row).collect(), url })
    }
}

pub(super) async fn invite(Call { runtime, .. }: Call, Invite { address }: Invite) -> Result<Invitation> {
    let ways = ways_in(&runtime)?;
    let addresses: Vec<_> = ways.iter().map(|way| way.address.clone()).collect();
    let asked = address.as_deref().map(|text| text.trim_end_matches('/'));
    let is_asked =
        |way: &Way| asked.is_none_or(|asked| [asked, &format!("https://{asked}")].contains(&&*way.address));
    let Way { address, own } = ways.into_iter().find(is_asked).ok_or_else(|| {
        Fault::invalid(format!("Baleen is not at that address. Choose one of: {}.", addresses.join(", ")))
    })?;

    let mut trust = None;
    if let Some((host, port)) = own
        && let Some(authority) = runtime.certificates.to_trust(host.clone()).await?
    {
        let digest = ring::digest::digest(&ring::digest::SHA256, &authority);
        let fingerprint =
            digest.as_ref().iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(":");
        trust = Some(Trust { guide: QrLink::to(format!("http://{host}:{port}/pair"))?, fingerprint });
    }
    let (code, expires_at) = runtime.devices.invite()?;
    let link = QrLink::to(format!("{address}/pair#{code}"))?;
    Ok(Invitation { code, expires_at, address, addresses, link, trust })
}

struct Way {
    address: String,
    /// Where Baleen itself speaks TLS. None if a reverse proxy does.
    own: Option<(Host, u16)>,
}

/// A stated address comes first, and then a reverse proxy, which needs no certificate installed.
fn ways_in(runtime: &Runtime) -> Result<Vec<Way>> {
    let closed = |message: &str| Fault::new(Code::Conflict, message);
    let PortState::Listening { url, .. } = runtime.port.lock().clone() else {
        return Err(closed(
            "Baleen's port is not open. Turn it on in the app, or start `baleen serve --host 0.0.0.0`.",
        ));
    };
    let port = Url::parse(&url).ok().and_then(|url| url.port_or_known_default()).unwrap_or_default();
    let settings = runtime.settings.get();
    let bound = settings.bind_address();
    let own: Vec<(Host, u16)> = match settings.lan_address.host() {
        _ if bound.is_loopback() => Vec::new(),
        Some(host) => vec![(host.clone(), settings.lan_address.port().unwrap_or(port))],
        None => {
            let mut hosts: Vec<_> = names::addresses(bound).into_iter().map(names::host_of).collect();
            hosts.extend(names::local_name().filter(|_| !hosts.is_empty()).map(Host::Domain));
            hosts.into_iter().map(|host| (host, port)).collect()
        }
    };
    let way = |authority: &str, own| {
        Some(Way {
            address: Url::parse(&format!("https://{authority}")).ok()?.origin().ascii_serialization(),
            own,
        })
    };
    let proxies = settings.allowed_hosts.iter().filter_map(|name| way(name, None));
    let direct =
        own.into_iter().filter_map(|(host, port)| way(&format!("{host}:{port}"), Some((host, port))));
    let direct: Vec<_> = direct.collect();
    let mut ways: Vec<_> =
        proxies.filter(|proxy| direct.iter().all(|own| own.address != proxy.address)).collect();
    let place = if settings.lan_address.host().is_some() { 0 } else { ways.len() };
    ways.splice(place..place, direct);
    match (ways.is_empty(), bound.is_loopback()) {
        (false, _) => Ok(ways),
        (true, true) => Err(closed(
            "Baleen listens on this machine only. Turn on LAN mode (HOST=0.0.0.0), or name your reverse proxy in AUTH_ALLOWED_HOSTS.",
        )),
        (true, false) => {
            Err(closed("This machine is on no network. Connect it to the one that the device is on."))
        }
    }
}
