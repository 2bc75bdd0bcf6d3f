//! Signed updates, which exist only when their address and keys are configured.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::Path;

use serde_json::json;

use super::{Kind, VERSION, installers, variable};
use crate::Result;

/// The app reads the first two as it is compiled, and Tauri's command line reads the third.
const VARIABLES: [&str; 3] = ["BALEEN_UPDATE_URL", "BALEEN_UPDATE_PUBLIC_KEY", "TAURI_SIGNING_PRIVATE_KEY"];

pub struct Updates {
    /// The address of `latest.json`. The installers are beside it.
    manifest: String,
    pub public_key: String,
}

impl Updates {
    pub fn from_environment() -> Result<Option<Self>> {
        match VARIABLES.map(variable) {
            [None, None, None] => Ok(None),
            [Some(manifest), ..] if !manifest.starts_with("https://") => {
                Err(format!("{} must start with https://.", VARIABLES[0]).into())
            }
            [Some(manifest), Some(public_key), Some(_)] => Ok(Some(Self { manifest, public_key })),
            _ => Err(format!("For updates, set all of {}; otherwise none.", VARIABLES.join(", ")).into()),
        }
    }

    /// Writes this installer's part of `latest.json`. The release workflow merges the parts.
    pub fn announce(&self, kind: Kind, published_name: &str, signature: &Path) -> Result {
        let (system, installer) = if kind == Kind::Dmg { ("darwin", "app") } else { (OS, kind.name()) };
        let platform = format!("{system}-{ARCH}-{installer}");
        let (folder, _) = self.manifest.rsplit_once('/').expect("an address has a slash");
        let entry =
            json!({"url": format!("{folder}/{published_name}"), "signature": fs::read_to_string(signature)?});
        let part = json!({"version": VERSION, "platforms": {&platform: entry}});
        Ok(fs::write(installers().join(format!("update-{platform}.json")), part.to_string())?)
    }
}
