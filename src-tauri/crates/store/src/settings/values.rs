use std::fmt;
use std::net::{IpAddr, Ipv4Addr};
use std::num::{NonZeroU32, NonZeroU64};
use std::ops::Deref;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::{Host, Url};

use crate::{Fault, Result, Secret};

#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub language: Language,
    pub theme: Theme,
    pub default_model: Option<String>,
    pub system_prompt: String,

    pub port_enabled: bool,
    pub port: u16,
    pub lan: bool,
    /// An exact address to bind, in place of what `lan` implies.
    pub host: Option<IpAddr>,
    pub auth_token: Option<Secret>,
    pub auth_disabled: bool,
    pub allowed_hosts: Vec<String>,

    /// Connected in the app. Their keys are in [`crate::Secrets`].
    pub providers: Vec<ProviderSettings>,
    pub environment_providers: Vec<ProviderSettings>,
    pub deepseek_api_key: Option<Secret>,
    pub deepseek_base_url: BaseUrl,
    /// How long a provider may stay silent.
    pub idle_timeout_seconds: NonZeroU32,

    pub fetch_allowed_hosts: Vec<String>,
    pub upload_max_bytes: NonZeroU64,
    pub secret_storage: SecretStorage,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            language: Language::System,
            theme: Theme::System,
            default_model: None,
            system_prompt: String::new(),
            port_enabled: true,
            port: 8000,
            lan: false,
            host: None,
            auth_token: None,
            auth_disabled: false,
            allowed_hosts: Vec::new(),
            providers: Vec::new(),
            environment_providers: Vec::new(),
            deepseek_api_key: None,
            deepseek_base_url: BaseUrl(Url::parse("https://api.deepseek.com").expect("a valid address")),
            idle_timeout_seconds: const { NonZeroU32::new(180).unwrap() },
            fetch_allowed_hosts: Vec::new(),
            upload_max_bytes: const { NonZeroU64::new(200 << 20).unwrap() },
            secret_storage: SecretStorage::System,
        }
    }
}

impl Settings {
    pub fn bind_address(&self) -> IpAddr {
        self.host.unwrap_or(if self.lan { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST }.into())
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    System,
    En,
    Zh,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    System,
    Light,
    Dark,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SecretStorage {
    /// The system's key store, or the file where there is none.
    System,
    File,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProviderSettings {
    pub name: ProviderName,
    pub base_url: BaseUrl,
    #[serde(default, skip_serializing)]
    pub api_key: Option<Secret>,
    #[serde(default)]
    pub format: WireFormat,
    /// For servers that do not say how many tokens their models take.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context_window: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WireFormat {
    #[default]
    Chat,
}

/// The part of a model's id before the slash.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct ProviderName(String);

impl TryFrom<String> for ProviderName {
    type Error = Fault;

    fn try_from(name: String) -> Result<Self> {
        let name = name.trim();
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c)) {
            return Err(Fault::invalid(format!(
                "\"{name}\" cannot name a provider. Use letters, digits, - _ and . only."
            )));
        }
        Ok(Self(name.into()))
    }
}

impl Deref for ProviderName {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// An HTTP address to which an API's paths are appended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct BaseUrl(Url);

impl BaseUrl {
    pub fn join(&self, path: &str) -> Self {
        let mut url = self.0.clone();
        url.set_path(&format!("{}/{path}", self.0.path().trim_end_matches('/')));
        Self(url)
    }
}

impl TryFrom<String> for BaseUrl {
    type Error = Fault;

    fn try_from(text: String) -> Result<Self> {
        let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        match url {
            None => Err(Fault::invalid(
                "The address must look like http://127.0.0.1:8080/v1 or https://example.com/v1.",
            )),
            // An address is shown in Settings and in errors, so it must hold no secret.
            Some(url) if !url.username().is_empty() || url.password().is_some() => {
                Err(Fault::invalid("The address must not hold a name or password. Give the key by itself."))
            }
            Some(url) => Ok(Self(url)),
        }
    }
}

impl Deref for BaseUrl {
    type Target = Url;

    fn deref(&self) -> &Url {
        &self.0
    }
}

impl fmt::Display for BaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0[..url::Position::AfterPath].trim_end_matches('/'))
    }
}

/// Whether `url` names this machine.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}
