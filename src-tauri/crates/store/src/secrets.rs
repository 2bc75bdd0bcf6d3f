use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::settings::SecretStorage;
use crate::{Code, Fault, Folder, Result, blocking, new_id};

const SERVICE: &str = "Baleen";

/// A key or token. It cannot be serialised or printed by accident.
#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Secret(Arc<str>);

impl Secret {
    /// Of every token and key that Baleen makes.
    pub const PREFIX: &str = "bln-";

    pub fn random() -> Result<Self> {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).map_err(Fault::internal)?;
        Ok(Self(format!("{}{}", Self::PREFIX, &blake3::Hash::from_bytes(bytes).to_hex()[..48]).into()))
    }

    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Secret {
    type Error = Fault;

    fn try_from(text: String) -> Result<Self> {
        let text = text.trim();
        if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Fault::invalid(
                "A key holds only ASCII letters, digits and signs, with no spaces. Copy it again.",
            ));
        }
        Ok(Self(text.into()))
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("[secret]")
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Place {
    /// The account name in the system's key store.
    KeyStore(String),
    File(String),
}

/// Secrets by name. An owner-only file says where each is, so the key store is asked only for what it holds.
#[derive(Clone)]
pub struct Secrets(Arc<Shared>);

struct Shared {
    folder: Folder,
    storage: SecretStorage,
    places: Mutex<BTreeMap<String, Place>>,
    /// By account, so a replaced secret is never served from here.
    unlocked: Mutex<HashMap<String, Secret>>,
}

impl Secrets {
    pub const FILE: &str = "secrets.json";

    pub fn open(folder: &Folder, storage: SecretStorage) -> Result<Self> {
        let places = Mutex::new(folder.read_json(Self::FILE)?);
        Ok(Self(Arc::new(Shared { folder: folder.clone(), storage, places, unlocked: Mutex::default() })))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.places.lock().contains_key(name)
    }

    pub async fn get(&self, name: &str) -> Result<Option<Secret>> {
        let account = match self.0.places.lock().get(name) {
            None => return Ok(None),
            Some(Place::File(value)) => return Ok(Some(Secret(value.as_str().into()))),
            Some(Place::KeyStore(account)) => account.clone(),
        };
        if let Some(secret) = self.0.unlocked.lock().get(&account) {
            return Ok(Some(secret.clone()));
        }
        let shared = self.0.clone();
        blocking(move || {
            let value = entry(&account).and_then(|entry| entry.get_password());
            let secret = Secret::try_from(value.map_err(|error| {
                let remedy = "Unlock it, or enter the key again in Settings.";
                Fault::new(
                    Code::ProviderKey,
                    format!("The system's key store withheld the key ({error}). {remedy}"),
                )
                .detail(error.to_string())
            })?)?;
            shared.unlocked.lock().insert(account, secret.clone());
            Ok(Some(secret))
        })
        .await
    }

    /// Stores a secret, or with `None` forgets it.
    pub async fn set(&self, name: &str, secret: Option<Secret>) -> Result<()> {
        let (shared, name) = (self.0.clone(), name.to_owned());
        blocking(move || {
            let place = secret.map(|secret| {
                let account = format!("{name} {}", new_id());
                let in_key_store = shared.storage == SecretStorage::System
                    && entry(&account).and_then(|entry| entry.set_password(&secret.0)).is_ok();
                if in_key_store { Place::KeyStore(account) } else { Place::File(secret.0.to_string()) }
            });
            if let Some(Place::KeyStore(old)) = shared.record(name, place)? {
                shared.unlocked.lock().remove(&old);
                // A locked key store keeps a stray entry, which nothing refers to any more.
                let _ = entry(&old).and_then(|entry| entry.delete_credential());
            }
            Ok(())
        })
        .await
    }

    /// The port's token, made on first use. It opens only what this folder holds, so it stays in the
    /// file, and start-up never waits for a key store to be unlocked.
    pub fn access_token(&self) -> Result<Secret> {
        const NAME: &str = "access token";
        if let Some(Place::File(token)) = self.0.places.lock().get(NAME) {
            return Ok(Secret(token.as_str().into()));
        }
        let token = Secret::random()?;
        self.0.record(NAME.into(), Some(Place::File(token.0.to_string())))?;
        Ok(token)
    }
}

fn entry(account: &str) -> keyring::Result<keyring::Entry> {
    cfg_select! {
        // `keyring` chooses no store here. This one encrypts with a key that never leaves the Keystore.
        target_os = "android" => {
            use keyring_core::api::CredentialStoreApi;
            let inner = android_native_keyring_store::Store::new()?.build(SERVICE, account, None)?;
            Ok(keyring::Entry { inner })
        }
        _ => keyring::Entry::new(SERVICE, account),
    }
}

impl Shared {
    /// Returns the place that was replaced.
    fn record(&self, name: String, place: Option<Place>) -> Result<Option<Place>> {
        let mut places = self.places.lock();
        let mut next = places.clone();
        let old = match place {
            Some(place) => next.insert(name, place),
            None => next.remove(&name),
        };
        self.folder.write(Secrets::FILE, &serde_json::to_vec_pretty(&next)?)?;
        *places = next;
        Ok(old)
    }
}
