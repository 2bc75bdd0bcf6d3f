//! Which models there are, and how much text each takes.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use baleen_store::{Fault, Result};
use futures_util::future::join_all;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::Models;
use crate::providers::{Provider, no_model};

pub(crate) const QUICK: &str = "deepseek-flash";
const EXPERT: &str = "deepseek-v4-pro";
const DEEPSEEK_WINDOW: u32 = 1 << 20;
/// Ollama drops what does not fit without a word, and its `/v1` cannot ask for more.
const OLLAMA_WINDOW: u32 = 4096;
/// For a server that does not say. It refuses a longer prompt, and the caller then sends less.
const ASSUMED_WINDOW: u32 = 65_536;
/// Parts of the ids of models that a server lists beside its chat models.
const NOT_FOR_CHAT: &str =
    "embed rerank bge- whisper tts transcribe audio realtime image dall-e sora moderation davinci babbage";
const LIST_TIMEOUT: Duration = Duration::from_secs(10);
const LIST_LIFETIME: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, TS)]
pub struct Model {
    pub id: String,
    pub provider: String,
    pub context_window: Option<u32>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema, TS)]
pub struct ModelList {
    pub items: Vec<Model>,
    /// The model that a new conversation gets.
    pub default: Option<String>,
    /// One for each provider whose list could not be fetched.
    pub faults: Vec<Fault>,
}

/// Each provider's last list, by its name.
#[derive(Default)]
pub(crate) struct Cache(Mutex<HashMap<String, (Instant, Vec<Model>)>>);

impl Cache {
    pub(crate) fn put(&self, provider: &Provider, models: Vec<Model>) {
        self.0.lock().insert(provider.name.clone(), (Instant::now(), models));
    }

    fn get(&self, provider: &Provider, max_age: Duration) -> Option<Vec<Model>> {
        self.0
            .lock()
            .get(&provider.name)
            .filter(|(at, _)| at.elapsed() < max_age)
            .map(|(_, models)| models.clone())
    }
}

impl Models {
    pub async fn list(&self) -> ModelList {
        let providers = self.configured();
        let (mut items, mut faults) = (Vec::new(), Vec::new());
        for listed in join_all(providers.iter().map(|provider| self.models_of(provider, LIST_LIFETIME))).await
        {
            match listed {
                Ok(models) => items.extend(models),
                Err(fault) => faults.push(fault),
            }
        }
        ModelList { default: self.chosen_model().or_else(|| first_for_chat(&items)), items, faults }
    }

    /// The user's choice, or else the first model of the first provider that answers.
    pub async fn default_model(&self) -> Result<String> {
        if let Some(model) = self.chosen_model() {
            return Ok(model);
        }
        let mut first_fault = None;
        for provider in self.configured() {
            match self.models_of(&provider, LIST_LIFETIME).await.map(|models| first_for_chat(&models)) {
                Ok(Some(model)) => return Ok(model),
                Ok(None) => {}
                Err(fault) => first_fault = first_fault.or(Some(fault)),
            }
        }
        Err(first_fault.unwrap_or_else(no_model))
    }

    /// The tokens that `model` takes, input and output together.
    pub async fn context_window(&self, model: &str) -> Result<u32> {
        let (provider, _) = self.route(model)?;
        if let Some(window) = provider.context_window.or(provider.built_in.then_some(DEEPSEEK_WINDOW)) {
            return Ok(window);
        }
        let models = self.models_of(&provider, Duration::MAX).await.unwrap_or_default();
        Ok(models
            .iter()
            .find(|known| known.id == model)
            .and_then(|known| known.context_window)
            .unwrap_or(ASSUMED_WINDOW))
    }

    fn chosen_model(&self) -> Option<String> {
        self.0.settings.get().default_model.clone().filter(|model| self.route(model).is_ok())
    }

    async fn models_of(&self, provider: &Provider, max_age: Duration) -> Result<Vec<Model>> {
        // Known without asking, so that opening the app tells DeepSeek nothing.
        if provider.built_in {
            let model = |id: &str| Model {
                id: id.into(),
                provider: provider.name.clone(),
                context_window: Some(DEEPSEEK_WINDOW),
            };
            return Ok(vec![model(EXPERT), model(QUICK)]);
        }
        if let Some(models) = self.0.catalog.get(provider, max_age) {
            return Ok(models);
        }
        let models = self.fetch_models(provider).await?;
        self.0.catalog.put(provider, models.clone());
        Ok(models)
    }

    pub(crate) async fn fetch_models(&self, provider: &Provider) -> Result<Vec<Model>> {
        let listing = self.fetch_json(provider, "models", None).await?;
        let describe = |entry: &Value| {
            let places =
                ["/context_window", "/context_length", "/max_model_len", "/meta/n_ctx", "/meta/n_ctx_train"];
            let stated = places.iter().find_map(|place| entry.pointer(place)?.as_u64()?.try_into().ok());
            let ollama = entry["owned_by"] == "library" || provider.base_url.port() == Some(11434);
            Some(Model {
                id: format!("{}/{}", provider.name, entry["id"].as_str()?),
                provider: provider.name.clone(),
                context_window: provider.context_window.or(stated).or(ollama.then_some(OLLAMA_WINDOW)),
            })
        };
        match listing.get("data").unwrap_or(&listing) {
            Value::Array(entries) => Ok(entries.iter().filter_map(describe).collect()),
            Value::Null => Ok(Vec::new()),
            _ => Err(provider.garbled()),
        }
    }

    /// A small request that somebody is waiting for.
    pub(crate) async fn fetch_json(
        &self,
        provider: &Provider,
        path: &str,
        body: Option<&'static str>,
    ) -> Result<Value> {
        let fetch = async {
            self.send(provider, path, body.map(Into::into))
                .await
                .map_err(|failure| failure.fault)?
                .json()
                .await
        };
        let body = tokio::time::timeout(LIST_TIMEOUT, fetch)
            .await
            .map_err(|_| provider.out_of_reach("no answer in time"))??;
        serde_json::from_slice(&body).map_err(|_| provider.garbled())
    }
}

fn first_for_chat(models: &[Model]) -> Option<String> {
    let chats = |model: &&Model| !NOT_FOR_CHAT.split(' ').any(|kind| model.id.to_lowercase().contains(kind));
    models.iter().find(chats).or(models.first()).map(|model| model.id.clone())
}
