use baleen_store::settings::{Cap, CapScope, Period};
use baleen_store::{Fault, Page, Result, new_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ById, Call, Nothing, caps};
use crate::keys::checked_name;
use crate::{Key, Scope};

pub(super) async fn list(call: Call, _: Nothing) -> Result<Page<Key>> {
    Ok(Page::whole(call.runtime.keys.list()))
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct CreateKey {
    name: String,
    /// Without them, models only.
    scopes: Option<Vec<Scope>>,
    cap: Option<KeyCap>,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct KeyCap {
    period: Period,
    usd: Option<f64>,
    tokens: Option<u64>,
    step_down: Option<String>,
}

#[derive(Serialize, JsonSchema, TS)]
pub(super) struct NewKey {
    key: Key,
    /// It cannot be shown again.
    secret: String,
}

pub(super) async fn create(call: Call, CreateKey { name, scopes, cap }: CreateKey) -> Result<NewKey> {
    let name = checked_name("key", &name)?;
    let mut scopes = scopes.unwrap_or_else(|| vec![Scope::Models]);
    scopes.sort();
    scopes.dedup();
    if scopes.is_empty() {
        return Err(Fault::invalid("A key needs a scope: models, tools, research or everything."));
    }
    let id = new_id();
    // The cap comes first, so that a crash cannot leave the key without it.
    if let Some(KeyCap { period, usd, tokens, step_down }) = cap {
        caps::save(&call, Cap { scope: CapScope::Key { id: id.clone() }, period, usd, tokens, step_down })
            .await?;
    }
    let (key, secret) = call.runtime.keys.create(id, name, scopes).await?;
    Ok(NewKey { key, secret: secret.expose().into() })
}

pub(super) async fn revoke(call: Call, ById { id }: ById) -> Result<Key> {
    let key = call.runtime.keys.revoke(&id).await?;
    caps::forget(&call, CapScope::Key { id }).await?;
    Ok(key)
}

/// None for the port's own token.
pub(super) fn name(call: &Call, id: &str) -> Option<String> {
    call.runtime.keys.get(id).ok().map(|key| key.name)
}
