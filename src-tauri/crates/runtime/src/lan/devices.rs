//! Paired devices. Like keys, they are hashes in a file, so that no snapshot revives a revoked one.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use baleen_store::{Code, Fault, Feed, Folder, Result, Secret, Topic, blocking, new_id, now, report};
use parking_lot::{Mutex, RwLock};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;
use ts_rs::TS;

use super::invitation::Invitation;
use crate::keys::checked_name;

const FILE: &str = "devices.json";
/// How exact `last_seen_at` is. Each step is a write.
const SEEN_STEP_MS: i64 = 60_000;

#[derive(Serialize, JsonSchema, TS)]
pub struct Device {
    pub id: String,
    pub name: String,
    pub paired_at: i64,
    pub last_seen_at: i64,
}

#[derive(Serialize, Deserialize)]
pub struct Paired {
    pub id: String,
    name: String,
    paired_at: i64,
    last_seen_at: AtomicI64,
    /// Of the credential together with the host and port on which it was given.
    hash: String,
    /// Ends whatever the device has open.
    #[serde(skip)]
    pub revoked: CancellationToken,
}

#[derive(Clone)]
pub struct Devices(Arc<Shared>);

struct Shared {
    folder: Folder,
    feed: Feed,
    paired: RwLock<Vec<Arc<Paired>>>,
    /// Apart from `paired`, so that no request waits for the disk.
    writing: Mutex<()>,
    invitation: Mutex<Option<Invitation>>,
}

impl Devices {
    pub(crate) fn open(folder: &Folder, feed: Feed) -> Result<Self> {
        Ok(Self(Arc::new(Shared {
            folder: folder.clone(),
            feed,
            paired: RwLock::new(folder.read_json(FILE)?),
            writing: Mutex::default(),
            invitation: Mutex::default(),
        })))
    }

    /// A code in place of any earlier one, and when it expires.
    pub(crate) fn invite(&self) -> Result<(String, i64)> {
        let (invitation, code) = Invitation::new(now())?;
        Ok((code, self.0.invitation.lock().insert(invitation).expires_at))
    }

    pub(crate) fn withdraw_invitation(&self) {
        self.0.invitation.lock().take();
    }

    /// Whether `code` was the valid one, which it then no longer is.
    pub fn spend(&self, code: &str, from: IpAddr) -> bool {
        self.0.invitation.lock().take_if(|invitation| invitation.accepts(code, from, now())).is_some()
    }

    /// Trades the code for a credential that holds on `site` alone.
    pub async fn pair(&self, code: &str, name: &str, site: &str, from: IpAddr) -> Result<Secret> {
        let (name, secret) = (checked_name("device", name)?, Secret::random()?);
        if !self.spend(code, from) {
            let message =
                "The pairing code is wrong, used or expired, or was missed too often. Make a new one.";
            return Err(Fault::new(Code::PairingRefused, message));
        }
        let new = Paired {
            id: new_id(),
            name,
            paired_at: now(),
            last_seen_at: now().into(),
            hash: hash(secret.expose(), site).to_string(),
            revoked: CancellationToken::new(),
        };
        self.change(move |all| all.push(Arc::new(new))).await?;
        Ok(secret)
    }

    /// The device that holds this credential, which counts as seeing it.
    pub fn recognise(&self, secret: &str, site: &str) -> Option<Arc<Paired>> {
        let given = hash(secret, site);
        let device = self
            .0
            .paired
            .read()
            .iter()
            .find(|each| each.hash.parse().is_ok_and(|own: blake3::Hash| own == given))?
            .clone();
        let step = |seen: i64| ((now() - seen).abs() >= SEEN_STEP_MS).then(now);
        if device.last_seen_at.fetch_update(Ordering::Relaxed, Ordering::Relaxed, step).is_ok() {
            let devices = self.clone();
            tokio::spawn(async move { report(devices.change(|_| {}).await) });
        }
        Some(device)
    }

    /// Newest first.
    pub(crate) fn list(&self) -> Vec<Device> {
        let describe = |paired: &Arc<Paired>| Device {
            id: paired.id.clone(),
            name: paired.name.clone(),
            paired_at: paired.paired_at,
            last_seen_at: paired.last_seen_at.load(Ordering::Relaxed),
        };
        self.0.paired.read().iter().rev().map(describe).collect()
    }

    pub async fn revoke(&self, id: &str) -> Result<()> {
        let device = self.0.paired.read().iter().find(|each| each.id == id).cloned();
        let device = device.ok_or_else(|| Fault::not_found("device", id))?;
        self.change(move |all| all.retain(|other| other.id != device.id)).await
    }

    async fn change(&self, change: impl FnOnce(&mut Vec<Arc<Paired>>) + Send + 'static) -> Result<()> {
        let shared = self.0.clone();
        blocking(move || {
            let _writing = shared.writing.lock();
            let mut next = shared.paired.read().clone();
            change(&mut next);
            shared.folder.write(FILE, &serde_json::to_vec_pretty(&next)?)?;
            let before = std::mem::replace(&mut *shared.paired.write(), next.clone());
            for gone in before.iter().filter(|old| next.iter().all(|kept| kept.id != old.id)) {
                gone.revoked.cancel();
            }
            shared.feed.publish(Topic::Devices, None);
            Ok(())
        })
        .await
    }
}

/// A credential is bound to the address at which its device paired.
fn hash(secret: &str, site: &str) -> blake3::Hash {
    blake3::Hasher::new().update(site.as_bytes()).update(b" ").update(secret.as_bytes()).finalize()
}
