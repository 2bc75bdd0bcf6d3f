//! Adding and removing providers. One is saved only after it has been shown to work.

use std::sync::Arc;

use baleen_store::settings::{BaseUrl, ProviderSettings, is_loopback};
use baleen_store::{Code, Fault, Result, Secret};
use baleen_wire::Format;
use hyper::{HeaderMap, StatusCode};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use ts_rs::TS;
use url::Host;

use crate::provider::{DEEPSEEK, Key, Provider, Setup, endpoint, secret_name};
use crate::providers::deepseek;
use crate::{Models, ProviderView};

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Connection {
    /// A name from `providers.presets`, which fills in the fields that are not given.
    preset: Option<String>,
    /// Accepts the key that the preset offers.
    use_offered_key: Option<bool>,
    /// A model server. Without it or a preset, the key is DeepSeek's.
    pub base_url: Option<String>,
    /// The prefix of the server's model ids. By default it is made from the address.
    name: Option<String>,
    api_key: Option<String>,
    format: Option<Format>,
    /// The tokens that the server's models take, if it does not say.
    context_window: Option<u32>,
}

impl Models {
    /// Connects a provider, in place of any of the same name. `is_own` is as for [`Self::presets`].
    pub async fn connect(&self, asked: Connection, is_own: impl Fn(&Secret) -> bool) -> Result<ProviderView> {
        let filled = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let (mut name, mut format) = (filled(asked.name), asked.format);
        let mut base_url = filled(asked.base_url).as_deref().map(tidy).transpose()?;
        let mut key = filled(asked.api_key).map(Secret::try_from).transpose()?;
        if let Some(preset) = filled(asked.preset) {
            let preset = self.preset(&preset, is_own)?;
            let usual = BaseUrl::try_from(preset.base_url)?;
            let address = base_url.take().unwrap_or(usual.clone());
            if asked.use_offered_key == Some(true) {
                // Whoever may change settings must not be able to send the environment's keys elsewhere.
                if address.origin() != usual.origin() && !is_loopback(&address) {
                    return Err(Fault::invalid(
                        "An offered key goes only to its own provider. Paste the key instead.",
                    ));
                }
                key = preset.offered_key;
            }
            if preset.needs_key && key.is_none() {
                return Err(Fault::invalid(format!("{} needs an API key.", preset.title)));
            }
            if preset.name != DEEPSEEK || address.to_string() != usual.to_string() {
                name = name.or((preset.name != DEEPSEEK).then_some(preset.name));
                (base_url, format) = (Some(address), format.or(Some(preset.format)));
            }
        }
        let plain_deepseek = |url: &BaseUrl| {
            url.host_str() == Some("api.deepseek.com")
                && name.is_none()
                && format.unwrap_or_default() == Format::Chat
        };
        match (base_url.filter(|url| !plain_deepseek(url)), key) {
            (Some(base_url), key) => {
                let name = name.unwrap_or_else(|| self.name_for(&base_url)).try_into()?;
                let (guess, format) = (format.is_none(), format.unwrap_or_default());
                let settings = ProviderSettings {
                    name,
                    base_url,
                    api_key: None,
                    format,
                    context_window: asked.context_window,
                };
                self.connect_server(settings, key, guess).await
            }
            (None, Some(key)) => self.connect_deepseek(key).await,
            (None, None) => Err(Fault::invalid(
                "Give a DeepSeek `api_key`, a `preset`, or the `base_url` of a model server.",
            )),
        }
    }

    async fn connect_deepseek(&self, key: Secret) -> Result<ProviderView> {
        self.check_changeable(DEEPSEEK)?;
        let setup = deepseek(&self.0.settings.get(), Key::Given(Some(key.clone())));
        self.probe(&Provider::new(setup, Arc::default())?).await?;
        self.0.secrets.set(&secret_name(DEEPSEEK), Some(key)).await?;
        self.view_of(DEEPSEEK)
    }

    async fn connect_server(
        &self,
        mut settings: ProviderSettings,
        key: Option<Secret>,
        guess_format: bool,
    ) -> Result<ProviderView> {
        if &*settings.name == DEEPSEEK {
            return Err(Fault::invalid("The name \"deepseek\" is kept for DeepSeek itself. Choose another."));
        }
        self.check_changeable(&settings.name)?;
        let probe = async |settings: &ProviderSettings| {
            self.probe(&Provider::new(Setup::compatible(settings, Key::Given(key.clone())), Arc::default())?)
                .await
        };
        let mut outcome = probe(&settings).await;
        let wrong_path = outcome
            .as_ref()
            .is_err_and(|fault| matches!(fault.code, Code::ProviderRefused | Code::ProviderFailed));
        if wrong_path
            && matches!(settings.format, Format::Chat | Format::Responses)
            && !settings.base_url.path().ends_with("/v1")
        {
            settings.base_url = settings.base_url.join("v1");
            outcome = probe(&settings).await;
        }
        // Ollama's own API can set the window, which its /v1 cannot.
        let native = ProviderSettings { format: Format::Ollama, ..settings.clone() };
        if outcome? && guess_format && probe(&native).await.is_ok() {
            settings = native;
        }

        // The old entry goes first, so that no request takes the new key to the old address.
        let name = settings.name.to_string();
        self.save_providers(&name, None).await?;
        // Looking the providers up now forgets the old one's list of models.
        self.configured();
        self.0.secrets.set(&secret_name(&name), key.clone()).await?;
        self.save_providers(&name, Some(settings)).await?;
        self.view_of(&name)
    }

    /// Each provider's name, and whether it works now.
    pub async fn probe_all(&self) -> Vec<(String, Result<()>)> {
        let probe =
            async |provider: Arc<Provider>| (provider.name.clone(), self.probe(&provider).await.map(drop));
        futures_util::future::join_all(self.configured().into_iter().map(probe)).await
    }

    /// Tries the address, the key and the balance, at no cost. Returns whether it seems to be Ollama's `/v1`.
    async fn probe(&self, provider: &Provider) -> Result<bool> {
        let models = self.fetch_models(provider, &HeaderMap::new()).await?;
        if provider.built_in {
            // A proxy in front of DeepSeek may not offer the balance, which is no reason to refuse it.
            let balance = self.fetch_json(provider, "user/balance", None, HeaderMap::new()).await;
            if balance.is_ok_and(|balance| balance["is_available"] == false) {
                return Err(provider.refused(StatusCode::PAYMENT_REQUIRED, "Insufficient Balance"));
            }
        } else if models.is_empty() {
            let fault =
                provider.fault(Code::UnknownModel, "has no models", "Load one there, then connect again.");
            return Err(fault.detail(format!("{}: no models", provider.address())));
        } else if provider.format != Format::Ollama
            && let Err(failure) = self.fetch_json(provider, endpoint(provider.format), Some("{}".into()), HeaderMap::new()).await
            // Many servers list their models to anyone, but check the key before they read a request.
            && failure.fault.code == Code::ProviderKey
        {
            return Err(failure.fault);
        }
        Ok(models.iter().any(|model| model.through_ollamas_v1))
    }

    pub async fn disconnect(&self, name: &str) -> Result<()> {
        self.view_of(name)?;
        self.check_changeable(name)?;
        self.save_providers(name, None).await?;
        self.0.secrets.set(&secret_name(name), None).await
    }

    async fn save_providers(&self, without: &str, with: Option<ProviderSettings>) -> Result<()> {
        let without = without.to_owned();
        let change = move |settings: &baleen_store::Settings| {
            let others = settings.providers.iter().filter(|provider| *provider.name != *without);
            json!({"providers": others.chain(&with).collect::<Vec<_>>()})
        };
        self.0.settings.update(change).await
    }

    fn view_of(&self, name: &str) -> Result<ProviderView> {
        self.providers()
            .into_iter()
            .find(|view| view.name == name)
            .ok_or_else(|| Fault::not_found("provider", name))
    }

    fn check_changeable(&self, name: &str) -> Result<()> {
        if self.view_of(name).is_ok_and(|view| view.from_environment) {
            return Err(Fault::invalid(format!(
                "The provider \"{name}\" is set by the environment. Change it there."
            )));
        }
        Ok(())
    }

    /// The name that this server has already, or a free one made from its address.
    fn name_for(&self, url: &BaseUrl) -> String {
        let providers = self.configured();
        let same = |provider: &&Arc<Provider>| {
            !provider.built_in && (provider.base_url == *url || provider.base_url == url.join("v1"))
        };
        if let Some(provider) = providers.iter().find(same) {
            return provider.name.clone();
        }
        let stem = match url.domain().map(|domain| domain.rsplit('.').collect::<Vec<_>>()).as_deref() {
            None | Some(["localhost"]) => "local",
            Some([_, name, ..] | [name]) => name,
            Some([]) => "server",
        };
        let free =
            |name: &String| name != DEEPSEEK && providers.iter().all(|provider| provider.name != *name);
        std::iter::once(stem.to_owned())
            .chain((2..).map(|n| format!("{stem}-{n}")))
            .find(free)
            .unwrap_or_default()
    }
}

/// Takes an address as people paste it: without a scheme, or with the endpoint's own path.
fn tidy(address: &str) -> Result<BaseUrl> {
    let address = address
        .trim()
        .trim_end_matches('/')
        .trim_end_matches("/chat/completions")
        .trim_end_matches("/responses")
        .trim_end_matches("/messages")
        .trim_end_matches("/models");
    if address.contains("://") {
        return address.to_owned().try_into();
    }
    // The key goes out at once, so only a nearby host is assumed to have no TLS.
    let plain = BaseUrl::try_from(format!("http://{address}"))?;
    let nearby = match plain.host() {
        Some(Host::Domain(name)) => !name.contains('.') || name.ends_with(".local"),
        Some(Host::Ipv4(address)) => {
            address.is_loopback() || address.is_private() || address.is_unspecified()
        }
        Some(Host::Ipv6(address)) => address.is_loopback() || address.is_unique_local(),
        None => false,
    };
    if nearby { Ok(plain) } else { format!("https://{address}").try_into() }
}
