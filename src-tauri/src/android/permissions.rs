//! The two permissions that the user grants, each asked for when it is first needed.

use std::sync::{Arc, Once};

use baleen_runtime::local::Route;
use baleen_runtime::phone::{is_on_local_network, names_local_network};
use baleen_store::{Code, Fault, Result, blocking};
use serde_json::Value;
use serde_json::value::RawValue;
use tauri::async_runtime::spawn_blocking;
use tauri::{AppHandle, Manager};

use super::device;
use crate::ipc::Listener;
use crate::link::Link;

/// Once in a process, and without waiting: work goes on whatever the answer.
pub fn ask_to_notify() {
    static ASKED: Once = Once::new();
    ASKED.call_once(|| drop(spawn_blocking(|| device::obtain("android.permission.POST_NOTIFICATIONS", 33))));
}

async fn obtain_local_network() -> Result<bool> {
    blocking(|| device::obtain("android.permission.ACCESS_LOCAL_NETWORK", 37)).await
}

/// A command is tried even after a refusal, since the address may be reached through a VPN.
pub async fn call(route: &Route, command: &str, input: Value) -> Result<Box<RawValue>> {
    let refused = names_local_network(command, &input).await && !obtain_local_network().await?;
    route.call(command, input).await.map_err(|fault| match fault.code {
        Code::Network if refused => Fault { code: Code::LocalNetworkDenied, ..fault },
        _ => fault,
    })
}

/// Android takes permissions back from an app that has not been used for some months.
pub async fn regain_local_network(app: AppHandle, link: Arc<Link>) -> Result<()> {
    app.state::<Listener>().first_frame.notified().await;
    for provider in link.runtime().await?.models.providers() {
        // Opening the app must not look up a hosted provider's name.
        let may_be_near = provider.local || provider.base_url.starts_with("http:");
        if may_be_near && is_on_local_network(&provider.base_url).await {
            return obtain_local_network().await.map(drop);
        }
    }
    Ok(())
}
