//! This process as the owner of the data: `baleen serve`, and the background owner.

use baleen_runtime::lan::OwnCertificate;
use baleen_runtime::local::{Claim, Owner};
use baleen_runtime::{Host, Runtime, stop_signal};
use baleen_server::Port;
use baleen_store::settings::Overrides;
use baleen_store::{Code, Fault, Folder, Result};
use serde_json::json;

use crate::terminal;

#[derive(clap::Args)]
pub struct Options {
    /// The address to listen on; 0.0.0.0 opens it to the LAN [env: HOST] [default: 127.0.0.1]
    #[arg(long)]
    host: Option<String>,
    /// The port; 0 takes any free one [env: PORT] [default: 8000]
    #[arg(long)]
    port: Option<String>,
}

pub async fn serve(options: Options) -> Result<()> {
    let stop = stop_signal()?;
    let folder = Folder::locate()?;
    let Claim::Won(owner) = Owner::claim(&folder, overrides(options)?, Host::Server).await? else {
        let folder = folder.path().display();
        return Err(Fault::new(
            Code::Conflict,
            format!("Baleen is running on {folder} already. Use that one, or set BALEEN_DATA_DIR."),
        ));
    };
    let runtime = owner.runtime().clone();
    let mut port = Port::new(runtime.clone());
    let opened = async {
        OwnCertificate::of(&runtime.settings.get())?;
        announce(&runtime, &port.apply().await?.unwrap_or_default())
    };
    let opened = opened.await;
    if opened.is_ok() {
        tokio::join!(port.follow_settings(), async {
            stop.await;
            runtime.stopping.cancel();
        });
    }
    owner.stop().await;
    opened
}

/// The client that started this process reads its standard output to learn why it failed.
pub async fn background() -> Result<()> {
    let claim =
        async { Owner::claim(&Folder::locate()?, Overrides::from_environment()?, Host::Background).await };
    match claim.await {
        Ok(Claim::Won(owner)) => owner.finished().await,
        Ok(Claim::Lost) => {}
        Err(fault) => return terminal::print_json(&fault).and(Err(fault)),
    }
    Ok(())
}

/// A server's port is not for its own UI to move or close: that would lock the user out.
fn overrides(Options { host, port }: Options) -> Result<Overrides> {
    let given = |flag: Option<String>, flag_name, variable| match flag {
        Some(value) => Some((value, flag_name)),
        None => std::env::var(variable)
            .ok()
            .filter(|value| !value.trim().is_empty())
            .map(|value| (value, variable)),
    };
    let mut overrides = Overrides::from_environment()?.with("port_enabled", json!(true), "serve")?;
    if let Some((port, source)) = given(port, "--port", "PORT") {
        overrides = overrides.with(
            "port",
            port.trim().parse::<i64>().map_or(json!(port), |number| json!(number)),
            source,
        )?;
    } else if !overrides.fixes("port") {
        overrides = overrides.with("port", json!(8000), "serve")?;
    }
    if let Some((host, source)) = given(host, "--host", "HOST") {
        let host = if host == "localhost" { "127.0.0.1" } else { host.trim() };
        // The address decides; fixing `lan` too shows its switch as locked.
        overrides = overrides.with("host", json!(host), source)?.with("lan", json!(false), source)?;
    }
    Ok(overrides)
}

fn announce(runtime: &Runtime, url: &str) -> Result<()> {
    let settings = runtime.settings.get();
    // A token that the operator chose is known to them, and stays out of their logs.
    let link = match settings.auth_token.is_some() || settings.auth_disabled {
        true => format!("{url}/"),
        false => format!("{url}/?token={}", runtime.token.expose()),
    };
    terminal::print(&format!("Baleen is at {link}\n"))?;
    if !settings.bind_address().is_loopback() {
        terminal::note("To pair a phone, run `baleen pair`.");
    }
    runtime.storage_fault().inspect(|fault| terminal::note(&fault.message));
    Ok(())
}
