use serde::Deserialize;
use url::{Host, Url};

/// The name or address, and perhaps the port, at which other devices reach Baleen, where that is not
/// the machine's own: outside a container, or on the user's certificate. Empty for the machine's own.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct LanAddress {
    host: Option<Host>,
    port: Option<u16>,
}

impl LanAddress {
    pub fn host(&self) -> Option<&Host> {
        self.host.as_ref()
    }

    pub fn port(&self) -> Option<u16> {
        self.port
    }

    pub fn text(&self) -> String {
        let port = self.port.map(|port| format!(":{port}")).unwrap_or_default();
        self.host.as_ref().map(|host| format!("{host}{port}")).unwrap_or_default()
    }
}

impl TryFrom<String> for LanAddress {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let text = text.trim().trim_start_matches("https://").trim_end_matches('/');
        if text.is_empty() {
            return Ok(Self::default());
        }
        // An authority for a name vouches for all names under it, and a lone word may be a top-level domain.
        let is_full = |name: &str| {
            let is_label = |label: &str| {
                !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
            };
            name.contains('.') && name.split('.').all(is_label)
        };
        let url = Url::parse(&format!("https://{text}"))
            .ok()
            .filter(|url| !text.contains(['/', '\\', '@', '?', '#']) && url.domain().is_none_or(is_full))
            .ok_or("expected an address or a name with a dot, such as 192.168.1.20:8000 or nas.home.arpa")?;
        let port = url.port().or(text.ends_with(":443").then_some(443));
        Ok(Self { host: url.host().map(|host| host.to_owned()), port })
    }
}
