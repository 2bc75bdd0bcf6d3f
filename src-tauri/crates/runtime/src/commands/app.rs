use baleen_store::{Code, Fault, Page, Result, Snapshot};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Call, Nothing, Via};
use crate::{Host, PortState, VERSION};

const ON_A_PHONE: bool = cfg!(target_os = "android");

#[derive(Serialize, JsonSchema, TS)]
pub(super) struct Status {
    version: String,
    host: Host,
    data_dir: String,
    has_provider: bool,
    /// While this is set, only commands that need no database work.
    damage: Option<Damage>,
    port: PortState,
    can: Abilities,
    /// The caller is a paired device.
    paired: bool,
}

/// What this caller can do here. The rest is absent from its UI.
#[derive(Serialize, JsonSchema, TS)]
struct Abilities {
    /// Name paths on the host: folders to watch, a model's folder.
    name_paths: bool,
    /// Serve other devices, and pair them.
    lan: bool,
}

#[derive(Serialize, JsonSchema, TS)]
struct Damage {
    cause: String,
    file: String,
    snapshots: Vec<Snapshot>,
}

pub(super) async fn status(Call { runtime, caller }: Call, _: Nothing) -> Result<Status> {
    let damage = match runtime.services() {
        Err(Fault { code: Code::StorageDamaged, detail, .. }) => Some(Damage {
            cause: detail.unwrap_or_default(),
            file: runtime.folder.database().display().to_string(),
            snapshots: runtime.snapshots().list()?,
        }),
        _ => None,
    };
    let paired = caller.via == Via::Device;
    Ok(Status {
        version: VERSION.into(),
        host: runtime.host,
        data_dir: runtime.folder.path().display().to_string(),
        has_provider: !runtime.models.providers().is_empty(),
        damage,
        port: runtime.port.lock().clone(),
        can: Abilities { name_paths: caller.local && !ON_A_PHONE, lan: !ON_A_PHONE && !paired },
        paired,
    })
}

#[derive(Serialize, JsonSchema, TS)]
pub(super) struct AccessToken {
    token: String,
}

pub(super) async fn token(call: Call, _: Nothing) -> Result<AccessToken> {
    if !matches!(call.caller.via, Via::Window | Via::Terminal) {
        return Err(Fault::new(
            Code::Forbidden,
            "The token is not given over HTTP. Run `baleen call access.token`.",
        ));
    }
    Ok(AccessToken { token: call.runtime.token.expose().into() })
}

pub(super) async fn snapshots(call: Call, _: Nothing) -> Result<Page<Snapshot>> {
    call.runtime.snapshots().list().map(Page::whole)
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct Restore {
    /// A name from `storage.snapshots`.
    snapshot: Option<String>,
    /// Start with no conversations or documents.
    empty: Option<bool>,
}

pub(super) async fn restore(call: Call, Restore { snapshot, empty }: Restore) -> Result<Nothing> {
    if snapshot.is_some() == (empty == Some(true)) {
        return Err(Fault::invalid(
            "Give either `snapshot`, a name from storage.snapshots, or `empty: true`.",
        ));
    }
    call.runtime.restore(snapshot).await.map(|()| Nothing {})
}
