//! The shell's own preferences, in `desktop.json` in the data folder.

use std::sync::Arc;

use baleen_store::{Fault, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tauri::{AppHandle, Manager, Wry};
use tauri_plugin_store::{Store, StoreExt};

use crate::link::Link;

pub const CLOSE_TO_TRAY: Switch = Switch("close_to_tray");
pub const NOTIFICATIONS: Switch = Switch("notifications");
pub const LOOK_FOR_UPDATES: Switch = Switch("look_for_updates");

/// On until the user turns it off.
pub struct Switch(&'static str);

impl Switch {
    pub fn get(&self, app: &AppHandle) -> bool {
        get(app, self.0).unwrap_or(true)
    }

    pub fn set(&self, app: &AppHandle, on: bool) -> Result<()> {
        set(app, self.0, on)
    }
}

type Preferences = Arc<Store<Wry>>;

/// A file that cannot be read gives the defaults.
pub fn open(app: &AppHandle) -> Result<()> {
    let path = app.state::<Arc<Link>>().folder.join("desktop.json");
    app.manage::<Preferences>(app.store_builder(path).disable_auto_save().build().map_err(Fault::internal)?);
    Ok(())
}

pub fn get<T: DeserializeOwned>(app: &AppHandle, key: &str) -> Option<T> {
    serde_json::from_value(app.try_state::<Preferences>()?.get(key)?).ok()
}

/// If it cannot be saved, it does not change.
pub fn set(app: &AppHandle, key: &str, value: impl Serialize) -> Result<()> {
    let store = app.state::<Preferences>();
    let (before, value) = (store.get(key).unwrap_or_default(), serde_json::to_value(value)?);
    if before == value {
        return Ok(());
    }
    store.set(key, value);
    store.save().map_err(|error| {
        store.set(key, before);
        std::io::Error::other(error).into()
    })
}
