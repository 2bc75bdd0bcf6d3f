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
        Self { name: format!("baleen_{}", site.url.port().unwrap_or(80)), site }
    }

    /// The prefix keeps a plain page from setting one.
    pub(crate) fn for_device(site: &'a Site) -> Self {
        Self { name: format!("__Host-baleen_device_{}", site.url.port().unwrap_or(443)), site }
    }

    pub(crate) fn set(&self, value: &str) -> String {
        let secure = if self.site.secure { "; Secure" } else { "" };
        format!("{}={value}; Path=/; Max-Age={LIFE_SECONDS}; HttpOnly; SameSite=Strict{secure}", self.name)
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

/// Stands for the token on one host and port only.
pub(crate) fn stand_in(token: &str, site: &Site) -> String {
    let key = blake3::derive_key("Baleen browser cookie", token.as_bytes());
    blake3::keyed_hash(&key, site.authority().as_bytes()).to_string()
}
