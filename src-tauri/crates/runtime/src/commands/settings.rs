use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use baleen_models::AUTO;
use baleen_store::settings::{BaseUrl, Language, Router, Theme};
use baleen_store::{Fault, Result, Topic};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::documents::check_path;
use super::{Call, Callers, Nothing};
use crate::lan::OwnCertificate;

/// All that a paired device or an extra key may change, so a new setting is closed to them until it is
/// listed. None of these opens a way in, or names a path, a program or an address.
const FOR_ALL: &[&str] = &[
    "language",
    "theme",
    "default_model",
    "system_prompt",
    "fallbacks",
    "router",
    "answer_cache",
    "cache_by_meaning",
    "embedding_model",
    "keep_bodies",
    "max_concurrency",
    "max_queue_depth",
];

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
    lan_address: String,
    tls_certificate: PathBuf,
    tls_key: PathBuf,
    fallbacks: Vec<String>,
    router: Router,
    answer_cache: bool,
    cache_by_meaning: bool,
    embedding_model: String,
    keep_bodies: bool,
    otlp_endpoint: String,
    max_concurrency: NonZeroU32,
    max_queue_depth: u32,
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
    /// The name or address at which other devices reach Baleen. Empty for the machine's own.
    lan_address: Option<String>,
    /// A PEM file's absolute path. Empty, with the key, for Baleen's own authority.
    tls_certificate: Option<PathBuf>,
    tls_key: Option<PathBuf>,
    /// The models to try, in order, when one fails before its answer has begun.
    fallbacks: Option<Vec<String>>,
    router: Option<Router>,
    /// Whether a chat may be answered from the answer cache.
    answer_cache: Option<bool>,
    /// Whether the cache also answers a question that is put in other words.
    cache_by_meaning: Option<bool>,
    /// An id on the model hub, a folder's absolute path, `off`, or empty for the default.
    embedding_model: Option<String>,
    /// Whether the traces of `/v1` requests hold what was asked and answered.
    keep_bodies: Option<bool>,
    /// An OTLP/HTTP collector. Empty for none.
    otlp_endpoint: Option<String>,
    /// For each provider.
    max_concurrency: Option<NonZeroU32>,
    max_queue_depth: Option<u32>,
}

#[derive(Serialize, JsonSchema, TS)]
pub(super) struct SettingsView {
    preferences: Preferences,
    /// The settings that the environment or a flag fixes, or that this caller may not change.
    locked: Vec<String>,
    upload_max_bytes: u64,
}

pub(super) async fn get(Call { runtime, caller }: Call, _: Nothing) -> Result<SettingsView> {
    let settings = runtime.settings.get();
    let preferences = Preferences {
        language: settings.language,
        theme: settings.theme,
        default_model: settings.default_model.clone().filter(|model| !model.is_empty()),
        system_prompt: settings.system_prompt.clone(),
        port_enabled: settings.port_enabled,
        port: settings.port,
        lan: !settings.bind_address().is_loopback(),
        lan_address: settings.lan_address.text(),
        tls_certificate: settings.tls_certificate.clone(),
        tls_key: settings.tls_key.clone(),
        fallbacks: settings.fallbacks.clone(),
        router: settings.router.clone(),
        answer_cache: settings.answer_cache,
        cache_by_meaning: settings.cache_by_meaning,
        embedding_model: settings.embedding_model.as_str().into(),
        keep_bodies: settings.keep_bodies,
        otlp_endpoint: settings.otlp_endpoint.clone(),
        max_concurrency: settings.max_concurrency,
        max_queue_depth: settings.max_queue_depth,
    };
    let mut locked = runtime.settings.locked();
    if !caller.is_among(Callers::Owner) {
        locked.extend(owners_only(&serde_json::to_value(&preferences)?).cloned());
    }
    Ok(SettingsView { preferences, locked, upload_max_bytes: settings.upload_max_bytes.get() })
}

pub(super) async fn update(call: Call, patch: PreferencesPatch) -> Result<SettingsView> {
    let mut fields = serde_json::to_value(&patch)?;
    if let Value::Object(fields) = &mut fields {
        fields.retain(|_, value| !value.is_null());
    }
    owners_only(&fields)
        .try_for_each(|name| call.caller.check_among(Callers::Owner, format_args!("change {name}")))?;
    check_paths(&call, &patch)?;
    if let Some(model) = patch.default_model.as_ref().filter(|model| !model.is_empty()) {
        call.runtime.models.check_model(model)?;
    }
    check_routing(&call, &patch)?;
    if let Some(address) = patch.otlp_endpoint.clone().filter(|address| !address.is_empty()) {
        BaseUrl::try_from(address)?;
    }
    call.runtime.settings.update(|_| fields).await?;
    if patch.default_model.is_some() {
        call.runtime.feed.publish(Topic::Models, None);
    }
    if patch.embedding_model.is_some() {
        call.runtime.feed.publish(Topic::Embedding, None);
    }
    get(call, Nothing {}).await
}

fn owners_only(fields: &Value) -> impl Iterator<Item = &String> {
    let names = fields.as_object().into_iter().flat_map(|fields| fields.keys());
    names.filter(|name| !FOR_ALL.contains(&name.as_str()))
}

fn check_paths(call: &Call, patch: &PreferencesPatch) -> Result<()> {
    let model =
        patch.embedding_model.as_deref().map(|name| Path::new(name.trim())).filter(|path| path.is_absolute());
    let (certificate, key) = (patch.tls_certificate.as_deref(), patch.tls_key.as_deref());
    let mut named =
        [model, certificate, key].into_iter().flatten().filter(|path| !path.as_os_str().is_empty());
    named.try_for_each(|path| check_path(call, path))?;
    if certificate.or(key).is_some() {
        let settings = call.runtime.settings.get();
        OwnCertificate::read(
            certificate.unwrap_or(&settings.tls_certificate),
            key.unwrap_or(&settings.tls_key),
        )?;
    }
    Ok(())
}

/// A model that is named already may stay, even if its provider has been removed since.
fn check_routing(Call { runtime, .. }: &Call, patch: &PreferencesPatch) -> Result<()> {
    let named = |fallbacks: &[String], Router { quick, strong, vision, .. }: &Router| -> Vec<String> {
        fallbacks.iter().chain([quick, strong, vision].into_iter().flatten()).cloned().collect()
    };
    let settings = runtime.settings.get();
    let before = named(&settings.fallbacks, &settings.router);
    let after = named(
        patch.fallbacks.as_deref().unwrap_or_default(),
        patch.router.as_ref().unwrap_or(&settings.router),
    );
    after.iter().filter(|model| !before.contains(model)).try_for_each(|model| match &**model {
        AUTO => Err(Fault::invalid("A fallback or a router's model must be a model, and cannot be `auto`.")),
        model => runtime.models.check_model(model),
    })
}
