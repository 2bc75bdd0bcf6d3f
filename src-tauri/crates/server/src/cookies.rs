//! What a browser keeps: a stand-in for the token, or a paired device's credential. The names hold
//! the port, since browsers share cookies among a host's ports.

use axum::http::header::{self, HeaderMap};

use crate::site::Site;

/// The longest that browsers allow.
const LIFE_SECONDS: u32 = 400 * 24 * 60 * 60;

pub(crate) struct Cookie<'a> {
    name: String,
    site: &'a Site,
}

impl<'a> Cookie<'a> {
    pub(crate) fn for_token(site: &'a Site) -> Self {
        Self::named("baleen", site)
    }

    pub(crate) fn for_device(site: &'a Site) -> Self {
        Self::named("baleen_device", site)
    }

    /// The prefix keeps a plain page from setting one that counts over HTTPS.
    fn named(kind: &str, site: &'a Site) -> Self {
        let (prefix, usual_port) = if site.secure { ("__Host-", 443) } else { ("", 80) };
        Self { name: format!("{prefix}{kind}_{}", site.url.port().unwrap_or(usual_port)), site }
    }

    pub(crate) fn set(&self, value: &str) -> String {
        self.header(value, LIFE_SECONDS)
    }

    pub(crate) fn clear(&self) -> String {
        self.header("", 0)
    }

    fn header(&self, value: &str, seconds: u32) -> String {
        let secure = if self.site.secure { "; Secure" } else { "" };
        format!("{}={value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Strict{secure}", self.name)
    }

    pub(crate) fn values<'h>(&self, headers: &'h HeaderMap) -> impl Iterator<Item = &'h str> {
        // Another program on the host may have set a cookie that is not text.
        let all = headers.get_all(header::COOKIE).iter();
        let pairs = all.flat_map(|line| line.as_bytes().split(|&byte| byte == b';'));
        pairs.filter_map(|pair| {
            str::from_utf8(pair.trim_ascii()).ok()?.strip_prefix(&self.name)?.strip_prefix('=')
        })
    }
}

/// Stands for the token on one host and port only. One that travelled in the clear is no good over HTTPS.
pub(crate) fn stand_in(token: &str, site: &Site) -> String {
    let key = blake3::derive_key("Baleen browser cookie", token.as_bytes());
    let scheme = if site.secure { "https" } else { "http" };
    blake3::keyed_hash(&key, format!("{scheme}://{}", site.authority()).as_bytes()).to_string()
}
