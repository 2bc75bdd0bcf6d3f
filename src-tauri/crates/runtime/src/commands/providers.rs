use baleen_models::{Connection, ModelList, Preset, ProviderView};
use baleen_store::{Page, Result, Secret, Topic};

use super::{ByName, Call, Callers, Nothing};

pub(super) async fn list(call: Call, _: Nothing) -> Result<Page<ProviderView>> {
    Ok(Page::whole(call.runtime.models.providers()))
}

pub(super) async fn presets(call: Call, _: Nothing) -> Result<Page<Preset>> {
    Ok(Page::whole(call.runtime.models.presets(|key| is_own(&call, key))))
}

pub(super) async fn connect(call: Call, connection: Connection) -> Result<ProviderView> {
    if connection.base_url.is_some() {
        call.caller
            .check_among(Callers::Owner, "give a provider's address, to which later chats would go")?;
    }
    let provider = call.runtime.models.connect(connection, |key| is_own(&call, key)).await?;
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

pub(super) async fn clear_cache(call: Call, _: Nothing) -> Result<Nothing> {
    call.runtime.door()?.clear_cache().await.map(|()| Nothing {})
}

/// Every key that Baleen makes has the prefix, also one that has been revoked since.
fn is_own(call: &Call, key: &Secret) -> bool {
    *key == call.runtime.token || key.expose().starts_with(Secret::PREFIX)
}
