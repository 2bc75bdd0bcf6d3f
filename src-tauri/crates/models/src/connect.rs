//! Adding and removing providers. One is saved only after it has been shown to work.

use baleen_store::settings::{BaseUrl, ProviderSettings, WireFormat};
use baleen_store::{Code, Fault, Result, Secret};
use reqwest::StatusCode;
use serde_json::json;
use url::Host;

use crate::providers::{DEEPSEEK, Key, Provider, secret_name};
use crate::{Model, Models, ProviderView};

impl Models {
    pub async fn connect_deepseek(&self, key: Secret) -> Result<ProviderView> {
        self.check_changeable(DEEPSEEK)?;
        self.probe(&self.deepseek(Key::Given(Some(key.clone())))).await?;
        self.0.secrets.set(&secret_name(DEEPSEEK), Some(key)).await?;
        self.view_of(DEEPSEEK)
    }

    /// Connects an OpenAI-compatible server, in place of any provider of the same name.
    pub async fn connect_server(
        &self,
        address: &str,
        name: Option<String>,
        key: Option<Secret>,
        context_window: Option<u32>,
    ) -> Result<ProviderView> {
        let base_url = tidy(address)?;
        if let (Some("api.deepseek.com"), None, Some(key)) = (base_url.host_str(), &name, &key) {
            return self.connect_deepseek(key.clone()).await;
        }
        let name = name.unwrap_or_else(|| self.name_for(&base_url)).try_into()?;
        let mut settings =
            ProviderSettings { name, base_url, api_key: None, format: WireFormat::Chat, context_window };
        if &*settings.name == DEEPSEEK {
            return Err(Fault::invalid("The name \"deepseek\" is kept for DeepSeek itself. Choose another."));
        }
        self.check_changeable(&settings.name)?;

        let mut provider = Provider::compatible(&settings, Key::Given(key.clone()));
        let mut models = self.probe(&provider).await;
        let wrong_path = models
            .as_ref()
            .is_err_and(|fault| matches!(fault.code, Code::ProviderRefused | Code::ProviderFailed));
        if wrong_path && !settings.base_url.path().ends_with("/v1") {
            settings.base_url = settings.base_url.join("v1");
            provider.base_url = settings.base_url.clone();
            models = self.probe(&provider).await;
        }
        let models = models?;

        // The old entry goes first, so that no request takes the new key to the old address.
        let name = provider.name.clone();
        self.save_providers(&name, None).await?;
        self.0.secrets.set(&secret_name(&name), key).await?;
        self.0.catalog.put(&provider, models);
        self.save_providers(&name, Some(settings)).await?;
        self.view_of(&name)
    }

    /// Each provider's name, and whether it works now.
    pub async fn probe_all(&self) -> Vec<(String, Result<()>)> {
        let probe = async |provider: Provider| (provider.name.clone(), self.probe(&provider).await.map(drop));
        futures_util::future::join_all(self.configured().into_iter().map(probe)).await
    }

    /// Tries the address, the key and the balance, at no cost.
    async fn probe(&self, provider: &Provider) -> Result<Vec<Model>> {
        let models = self.fetch_models(provider).await?;
        if provider.built_in {
            // A proxy in front of DeepSeek may not offer the balance, which is no reason to refuse it.
            let balance = self.fetch_json(provider, "user/balance", None).await;
            if balance.is_ok_and(|balance| balance["is_available"] == false) {
                return Err(provider.refused(StatusCode::PAYMENT_REQUIRED, "Insufficient Balance"));
            }
        } else if models.is_empty() {
            let fault =
                provider.fault(Code::UnknownModel, "has no models", "Load one there, then connect again.");
            return Err(fault.detail(format!("{}: no models", provider.address())));
        } else if let Err(fault) = self.fetch_json(provider, "chat/completions", Some("{}")).await
            // Many servers list their models to anyone, but check the key before they read a request.
            && fault.code == Code::ProviderKey
        {
            return Err(fault);
        }
        Ok(models)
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
        let same = |provider: &&Provider| {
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
