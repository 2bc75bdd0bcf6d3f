//! Which providers there are, and which of them a model's id names.

use baleen_store::settings::{BaseUrl, Overrides, ProviderSettings};
use baleen_store::{Code, Fault, Result, Secret};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Models;

pub(crate) const DEEPSEEK: &str = "deepseek";

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, TS)]
pub struct ProviderView {
    pub name: String,
    pub base_url: String,
    pub has_key: bool,
    /// As the user gave it.
    pub context_window: Option<u32>,
    /// Set by an environment variable, so it cannot be changed in the app.
    pub from_environment: bool,
}

#[derive(Clone)]
pub(crate) struct Provider {
    pub name: String,
    pub base_url: BaseUrl,
    pub key: Key,
    pub context_window: Option<u32>,
    /// DeepSeek itself, whose models' ids have no prefix.
    pub built_in: bool,
}

#[derive(Clone)]
pub(crate) enum Key {
    Given(Option<Secret>),
    Stored,
}

impl Provider {
    pub(crate) fn compatible(settings: &ProviderSettings, key: Key) -> Self {
        let ProviderSettings { name, base_url, context_window, .. } = settings;
        Self {
            name: name.to_string(),
            base_url: base_url.clone(),
            key,
            context_window: *context_window,
            built_in: false,
        }
    }

    /// How messages name it.
    pub(crate) fn label(&self) -> &str {
        if self.built_in { "DeepSeek" } else { &self.name }
    }

    pub(crate) fn address(&self) -> &str {
        &self.base_url[url::Position::BeforeHost..url::Position::AfterPort]
    }
}

pub(crate) fn secret_name(provider: &str) -> String {
    format!("provider {provider}")
}

impl Models {
    pub fn providers(&self) -> Vec<ProviderView> {
        let view = |provider: Provider| ProviderView {
            base_url: provider.base_url.to_string(),
            has_key: match &provider.key {
                Key::Given(key) => key.is_some(),
                Key::Stored => self.0.secrets.has(&secret_name(&provider.name)),
            },
            from_environment: matches!(provider.key, Key::Given(_)),
            context_window: provider.context_window,
            name: provider.name,
        };
        self.configured().into_iter().map(view).collect()
    }

    pub(crate) fn deepseek(&self, key: Key) -> Provider {
        let base_url = self.0.settings.get().deepseek_base_url.clone();
        Provider { name: DEEPSEEK.into(), base_url, key, context_window: None, built_in: true }
    }

    /// Read anew for each request, so that a change applies to the next one.
    pub(crate) fn configured(&self) -> Vec<Provider> {
        let settings = self.0.settings.get();
        let deepseek = match &settings.deepseek_api_key {
            Some(key) => Some(Key::Given(Some(key.clone()))),
            None => self.0.secrets.has(&secret_name(DEEPSEEK)).then_some(Key::Stored),
        };
        let environment = &settings.environment_providers;
        let saved = settings
            .providers
            .iter()
            .filter(|saved| environment.iter().all(|given| given.name != saved.name));
        (deepseek.map(|key| self.deepseek(key)).into_iter())
            .chain(
                environment
                    .iter()
                    .map(|given| Provider::compatible(given, Key::Given(given.api_key.clone()))),
            )
            .chain(saved.map(|saved| Provider::compatible(saved, Key::Stored)))
            .collect()
    }

    /// The provider of `model`, and its own name for it.
    pub(crate) fn route<'a>(&self, model: &'a str) -> Result<(Provider, &'a str)> {
        let providers = self.configured();
        if providers.is_empty() {
            return Err(no_model());
        }
        let serving = |provider: Provider| match model.split_once('/') {
            Some((name, own_name)) => (provider.name == name).then_some((provider, own_name)),
            None => (provider.built_in && model.starts_with(DEEPSEEK)).then_some((provider, model)),
        };
        providers.into_iter().find_map(serving).ok_or_else(|| {
            let remedy =
                "Use an id from /v1/models or the model menu; a server's models are <provider>/<model>.";
            Fault::new(
                Code::UnknownModel,
                format!("No connected provider has the model \"{model}\". {remedy}"),
            )
            .detail(model)
        })
    }

    /// The first variable in another process's environment that names a provider or key not in use here.
    pub async fn first_difference(&self, theirs: &Overrides) -> Result<Option<&'static str>> {
        let (own, wanted) = (self.0.settings.get(), theirs.settings()?);
        if theirs.fixes("deepseek_base_url") && wanted.deepseek_base_url != own.deepseek_base_url {
            return Ok(Some("DEEPSEEK_BASE_URL"));
        }
        if wanted.environment_providers.iter().any(|provider| !own.environment_providers.contains(provider)) {
            return Ok(Some("BALEEN_PROVIDERS"));
        }
        let differs = match (wanted.deepseek_api_key, &own.deepseek_api_key) {
            (None, _) => false,
            (Some(wanted), Some(own)) => wanted != *own,
            (wanted, None) => wanted != self.0.secrets.get(&secret_name(DEEPSEEK)).await?,
        };
        Ok(differs.then_some("DEEPSEEK_API_KEY"))
    }

    /// Fails unless a connected provider would be asked for `model`.
    pub fn check_model(&self, model: &str) -> Result<()> {
        self.route(model).map(drop)
    }
}

pub(crate) fn no_model() -> Fault {
    Fault::new(
        Code::NoModel,
        "No model is connected. Add a key or a model server in the app, or set DEEPSEEK_API_KEY.",
    )
}
