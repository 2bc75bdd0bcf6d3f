//! Signed updates. Until both a public key and an address are configured, none of this runs.

use std::env;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use baleen_runtime::Launch;
use baleen_store::{Code, Fault, Result, blocking, report};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::json;
use tauri::{AppHandle, Config, Manager, State};
use tauri_plugin_updater::{Error, Update, UpdaterExt};
use tokio::sync::OnceCell;

use super::notifications;
use super::preferences::LOOK_FOR_UPDATES;
use crate::link::Link;
use crate::words::Words;

const PLUGIN: &str = "updater";
const LOOK_EVERY: Duration = Duration::from_secs(24 * 60 * 60);
const SILENCE_LIMIT: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Downloaded {
    /// Its signature has been checked.
    package: Mutex<Option<(Update, Vec<u8>)>>,
    installed: AtomicBool,
}

#[derive(Serialize)]
pub struct Offer {
    version: String,
    notes: Option<String>,
}

/// The key and the address come from the build's environment, unless this one names both.
pub fn configure(config: &mut Config) {
    let given = |key: Option<String>, url: Option<String>| {
        key.zip(url).filter(|(key, url)| !key.is_empty() && !url.is_empty())
    };
    let now = given(env::var("BALEEN_UPDATE_PUBLIC_KEY").ok(), env::var("BALEEN_UPDATE_URL").ok());
    let built = given(
        option_env!("BALEEN_UPDATE_PUBLIC_KEY").map(Into::into),
        option_env!("BALEEN_UPDATE_URL").map(Into::into),
    );
    // A signature names its version, so that an old release cannot be passed off as a new one.
    let source = |(key, url)| json!({"pubkey": key, "endpoints": [url], "requireSignedVersion": true});
    config.plugins.0.remove(PLUGIN);
    config.plugins.0.extend(now.or(built).map(|found| (PLUGIN.into(), source(found))));
}

pub fn are_configured(app: &AppHandle) -> bool {
    app.config().plugins.0.contains_key(PLUGIN)
}

/// Tells the user of each new version once. It downloads nothing.
pub async fn keep_looking(app: &AppHandle) {
    let mut told = None;
    while are_configured(app) {
        if LOOK_FOR_UPDATES.get(app)
            && let Ok(Some(Update { version, .. })) = newer(app).await
            && told.replace(version.clone()).as_ref() != Some(&version)
        {
            let text = Words::of_user(&app.state::<Arc<Link>>()).await.say(
                format!("Version {version} is out. Get it in Settings."),
                format!("新版本 {version} 已发布，可在设置中获取。"),
            );
            report(notifications::show(app, &text));
        }
        tokio::time::sleep(LOOK_EVERY).await;
    }
}

/// Offers a newer version only once it is downloaded and its signature holds.
#[tauri::command]
pub async fn check_update(app: AppHandle, downloaded: State<'_, Downloaded>) -> Result<Option<Offer>> {
    downloaded.package.lock().take();
    let Some(update) = newer(&app).await? else { return Ok(None) };
    let package = update.download(|_, _| {}, || {}).await.map_err(fault)?;
    let offer = Offer { version: update.version.clone(), notes: update.body.clone() };
    downloaded.package.lock().replace((update, package));
    Ok(Some(offer))
}

#[tauri::command]
pub async fn install_update(app: AppHandle, downloaded: State<'_, Downloaded>) -> Result<()> {
    let package = downloaded.package.lock().take();
    let (update, package) = package.ok_or_else(|| Fault::invalid("Check for an update first."))?;
    blocking(move || update.install(package).map_err(fault)).await?;
    downloaded.installed.store(true, Ordering::Relaxed);
    app.exit(0);
    Ok(())
}

/// On the same folder, but without the files or the hiding that this launch was asked for.
pub fn restart_if_installed(app: &AppHandle) {
    if app.state::<Downloaded>().installed.load(Ordering::Relaxed) {
        let mut env = app.env();
        env.args_os.truncate(1);
        env.args_os.extend([Launch::DATA_DIR.into(), app.state::<Arc<Link>>().folder.path().into()]);
        app.cleanup_before_exit();
        tauri::process::restart(&env);
    }
}

async fn newer(app: &AppHandle) -> Result<Option<Update>> {
    static ADDED: OnceCell<()> = OnceCell::const_new();
    if !are_configured(app) {
        return Err(Fault::invalid("This build has no source of updates."));
    }
    let add = async || app.plugin(tauri_plugin_updater::Builder::new().build());
    ADDED.get_or_try_init(add).await.map_err(|error| failed(&error))?;
    let ending = app.clone();
    let updater = app
        .updater_builder()
        .configure_client(|client| client.connect_timeout(SILENCE_LIMIT).read_timeout(SILENCE_LIMIT))
        // Windows only, where the installer ends this process at once.
        .on_before_exit(move || {
            tauri::async_runtime::block_on(ending.state::<Arc<Link>>().close());
            ending.cleanup_before_exit();
        });
    updater.build().map_err(fault)?.check().await.map_err(fault)
}

fn fault(error: Error) -> Fault {
    match error {
        Error::Minisign(_)
        | Error::Base64(_)
        | Error::SignatureUtf8(_)
        | Error::MissingSignedVersion
        | Error::SignedVersionMismatch { .. } => {
            let message = format!("The update was refused: its signature does not hold ({error}).");
            Fault::new(Code::UpdateRefused, message).detail(error.to_string())
        }
        error => failed(&error),
    }
}

fn failed(cause: &dyn std::fmt::Display) -> Fault {
    Fault::new(Code::UpdateFailed, format!("The update failed ({cause}).")).detail(cause.to_string())
}
