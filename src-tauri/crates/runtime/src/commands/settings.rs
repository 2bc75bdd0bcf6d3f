use baleen_models::{ModelList, ProviderView};
use baleen_store::settings::{Language, Theme};
use baleen_store::{Fault, Page, Result, Secret, Topic};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{ByName, Call, Nothing};

/// The settings that the app lets a user change.
#[derive(Serialize, JsonSchema, TS)]
struct Preferences {
    language: Language,
    theme: Theme,
    default_model: Option<String>,
    system_prompt: String,
    port_enabled: bool,
    port: u16,
    lan: bool,
}

#[derive(Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct PreferencesPatch {
    language: Option<Language>,
    theme: Option<Theme>,
    /// Empty for the first provider's first model.
    default_model: Option<String>,
    system_prompt: Option<String>,
    port_enabled: Option<bool>,
    port: Option<u16>,
    lan: Option<bool>,
}

#[derive(Serialize, JsonSchema, TS)]
pub(super) struct SettingsView {
    preferences: Preferences,
    /// The settings that the environment or a flag fixes.
    locked: Vec<String>,
    upload_max_bytes: u64,
}

pub(super) async fn get(Call { runtime, .. }: Call, _: Nothing) -> Result<SettingsView> {
    let settings = runtime.settings.get();
    let preferences = Preferences {
        language: settings.language,
        theme: settings.theme,
        default_model: settings.default_model.clone().filter(|model| !model.is_empty()),
        system_prompt: settings.system_prompt.clone(),
        port_enabled: settings.port_enabled,
        port: settings.port,
        lan: !settings.bind_address().is_loopback(),
    };
    Ok(SettingsView {
        preferences,
        locked: runtime.settings.locked(),
        upload_max_bytes: settings.upload_max_bytes.get(),
    })
}

pub(super) async fn update(call: Call, patch: PreferencesPatch) -> Result<SettingsView> {
    if let Some(model) = patch.default_model.as_ref().filter(|model| !model.is_empty()) {
        call.runtime.models.check_model(model)?;
    }
    let mut fields = serde_json::to_value(&patch)?;
    if let Value::Object(fields) = &mut fields {
        fields.retain(|_, value| !value.is_null());
    }
    call.runtime.settings.update(|_| fields).await?;
    if patch.default_model.is_some() {
        call.runtime.feed.publish(Topic::Models, None);
    }
    get(call, Nothing {}).await
}

pub(super) async fn providers(call: Call, _: Nothing) -> Result<Page<ProviderView>> {
    Ok(Page::whole(call.runtime.models.providers()))
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct Connect {
    /// An OpenAI-compatible server. Without it, the key is DeepSeek's.
    base_url: Option<String>,
    /// The prefix of the server's model ids. By default it is made from the address.
    name: Option<String>,
    api_key: Option<String>,
    /// The tokens that the server's models take, if it does not say.
    context_window: Option<u32>,
}

pub(super) async fn connect(
    call: Call,
    Connect { base_url, name, api_key, context_window }: Connect,
) -> Result<ProviderView> {
    let filled = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
    let models = &call.runtime.models;
    let provider = match (filled(base_url), filled(api_key).map(Secret::try_from).transpose()?) {
        (Some(address), key) => models.connect_server(&address, filled(name), key, context_window).await?,
        (None, Some(key)) => models.connect_deepseek(key).await?,
        (None, None) => {
            return Err(Fault::invalid("Give a DeepSeek `api_key`, or the `base_url` of a model server."));
        }
    };
    providers_changed(&call);
    Ok(provider)
}

pub(super) async fn disconnect(call: Call, ByName { name }: ByName) -> Result<Nothing> {
    call.runtime.models.disconnect(&name).await?;
    providers_changed(&call);
    Ok(Nothing {})
}

pub(super) async fn models(call: Call, _: Nothing) -> Result<ModelList> {
    Ok(call.runtime.models.list().await)
}

fn providers_changed(call: &Call) {
    call.runtime.feed.publish(Topic::Models, None);
    call.runtime.feed.publish(Topic::Status, None);
}
