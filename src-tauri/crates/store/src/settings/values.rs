use std::fmt;
use std::net::{IpAddr, Ipv4Addr};
use std::num::{NonZeroU16, NonZeroU32, NonZeroU64};
use std::ops::Deref;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::{Host, Url};

use super::{Cap, EmbeddingModel, LanAddress, Price};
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
    pub lan_address: LanAddress,
    /// PEM files, in place of Baleen's own authority. Both empty for none.
    pub tls_certificate: PathBuf,
    pub tls_key: PathBuf,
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
    pub ollama_enabled: bool,
    pub ollama_base_url: BaseUrl,

    /// Tried in order when a model fails before its answer has begun.
    pub fallbacks: Vec<String>,
    pub router: Router,
    /// Whether a chat may be answered from the cache. A `/v1` caller asks by header.
    pub answer_cache: bool,
    /// Whether the cache also answers a question that is put in other words.
    pub cache_by_meaning: bool,

    pub embedding_model: EmbeddingModel,
    pub model_hub: BaseUrl,
    /// In place of `models` in the data folder.
    pub model_dir: Option<PathBuf>,

    /// The scheduler's limits hold for each provider.
    pub max_concurrency: NonZeroU32,
    pub max_queue_depth: u32,
    pub rate_per_second: Option<Rate>,
    pub rate_burst: Option<NonZeroU32>,
    pub acquire_timeout_seconds: NonZeroU32,

    pub caps: Vec<Cap>,
    pub prices: Vec<Price>,
    /// Whether the traces of `/v1` requests hold what was asked and answered.
    pub keep_bodies: bool,
    /// Empty for none.
    pub otlp_endpoint: String,
    /// Each as `name=value`.
    pub otlp_headers: Vec<String>,

    pub fetch_allowed_hosts: Vec<String>,
    pub upload_max_bytes: NonZeroU64,
    pub secret_storage: SecretStorage,

    /// These four come only from the environment, which the parser's process inherits.
    pub ocr_mode: OcrMode,
    pub ocr_pdf_dpi: NonZeroU16,
    pub ocr_max_image_pixels: NonZeroU32,
    pub ocr_formula_cmd: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            language: Language::System,
            theme: Theme::System,
            default_model: None,
            system_prompt: String::new(),
            // An open port keeps a phone's app running, with a notification.
            port_enabled: !cfg!(target_os = "android"),
            port: 8000,
            lan: false,
            host: None,
            lan_address: LanAddress::default(),
            tls_certificate: PathBuf::new(),
            tls_key: PathBuf::new(),
            auth_token: None,
            auth_disabled: false,
            allowed_hosts: Vec::new(),
            providers: Vec::new(),
            environment_providers: Vec::new(),
            deepseek_api_key: None,
            deepseek_base_url: BaseUrl(Url::parse("https://api.deepseek.com").expect("a valid address")),
            idle_timeout_seconds: const { NonZeroU32::new(180).unwrap() },
            ollama_enabled: false,
            ollama_base_url: BaseUrl(Url::parse("http://127.0.0.1:11434").expect("a valid address")),
            fallbacks: Vec::new(),
            router: Router::default(),
            answer_cache: false,
            cache_by_meaning: false,
            embedding_model: EmbeddingModel::Default,
            model_hub: BaseUrl(Url::parse("https://huggingface.co").expect("a valid address")),
            model_dir: None,
            max_concurrency: const { NonZeroU32::new(64).unwrap() },
            max_queue_depth: 256,
            rate_per_second: None,
            rate_burst: None,
            acquire_timeout_seconds: const { NonZeroU32::new(30).unwrap() },
            caps: Cap::defaults(),
            prices: Vec::new(),
            keep_bodies: false,
            otlp_endpoint: String::new(),
            otlp_headers: Vec::new(),
            fetch_allowed_hosts: Vec::new(),
            upload_max_bytes: const { NonZeroU64::new(200 << 20).unwrap() },
            secret_storage: SecretStorage::System,
            ocr_mode: OcrMode::Auto,
            ocr_pdf_dpi: const { NonZeroU16::new(300).unwrap() },
            ocr_max_image_pixels: const { NonZeroU32::new(16_000_000).unwrap() },
            ocr_formula_cmd: None,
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
pub enum OcrMode {
    /// Pages with no text of their own, and images.
    Auto,
    Off,
    Always,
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

/// The API that a caller or a provider speaks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum WireFormat {
    #[default]
    Chat,
    Responses,
    Messages,
    Ollama,
}

/// The models among which `auto` picks. One that is not given is chosen from those connected.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Router {
    pub quick: Option<String>,
    pub strong: Option<String>,
    pub vision: Option<String>,
    /// The quick model drafts every answer, and the strong one replaces a weak draft.
    pub cascade: bool,
}

/// Requests a second.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub struct Rate(pub f64);

impl TryFrom<f64> for Rate {
    type Error = &'static str;

    fn try_from(rate: f64) -> Result<Self, Self::Error> {
        if rate >= 0.001 { Ok(Self(rate)) } else { Err("expected a rate of at least 0.001") }
    }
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
