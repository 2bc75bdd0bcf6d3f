//! The port's extra keys. Only their hashes are kept, in a file and not a table, so that restoring a
//! snapshot never revives a revoked key.

use std::collections::HashMap;
use std::sync::Arc;

use baleen_store::{Fault, Feed, Folder, Result, Secret, Topic, blocking, now};
use parking_lot::{Mutex, RwLock};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;
use ts_rs::TS;

const FILE: &str = "keys.json";
const HINT_CHARS: usize = 4;
const MAX_NAME_CHARS: usize = 100;

/// What a key may be used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    Models,
    Tools,
    Research,
    Everything,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, TS)]
pub struct Key {
    pub id: String,
    pub name: String,
    pub scopes: Vec<Scope>,
    /// The secret's last characters.
    pub hint: String,
    pub created_at: i64,
    pub revoked_at: Option<i64>,
}

/// What the holder of a valid key may do.
#[derive(Debug)]
pub struct Grant {
    pub id: Arc<str>,
    pub scopes: Vec<Scope>,
    pub revoked: CancellationToken,
}

impl Grant {
    pub fn allows(&self, scope: Scope) -> bool {
        self.scopes.iter().any(|own| *own == scope || *own == Scope::Everything)
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Stored {
    #[serde(flatten)]
    key: Key,
    hash: String,
    #[serde(skip)]
    revoked: CancellationToken,
}

type Grants = HashMap<blake3::Hash, Arc<Grant>>;

#[derive(Clone)]
pub struct Keys(Arc<Shared>);

struct Shared {
    folder: Folder,
    feed: Feed,
    stored: Mutex<Vec<Stored>>,
    /// Apart from `stored`, so that no request waits for the disk.
    grants: RwLock<Grants>,
}

impl Keys {
    pub(crate) fn open(folder: &Folder, feed: Feed) -> Result<Self> {
        let stored: Vec<Stored> = folder.read_json(FILE)?;
        let grants = RwLock::new(grants(&stored));
        Ok(Self(Arc::new(Shared { folder: folder.clone(), feed, stored: Mutex::new(stored), grants })))
    }

    /// A revoked key is not found.
    pub fn find(&self, secret: &str) -> Option<Arc<Grant>> {
        self.0.grants.read().get(&blake3::hash(secret.as_bytes())).cloned()
    }

    /// Newest first, with those that were revoked.
    pub(crate) fn list(&self) -> Vec<Key> {
        self.0.stored.lock().iter().rev().map(|stored| stored.key.clone()).collect()
    }

    pub(crate) fn get(&self, id: &str) -> Result<Key> {
        let key = self.0.stored.lock().iter().map(|stored| &stored.key).find(|key| key.id == id).cloned();
        key.ok_or_else(|| Fault::not_found("key", id))
    }

    pub(crate) async fn create(&self, id: String, name: String, scopes: Vec<Scope>) -> Result<(Key, Secret)> {
        let secret = Secret::random()?;
        let text = secret.expose();
        let hint = text[text.len() - HINT_CHARS..].into();
        let key = Key { id, name, scopes, hint, created_at: now(), revoked_at: None };
        let hash = blake3::hash(text.as_bytes()).to_string();
        let new = Stored { key: key.clone(), hash, revoked: CancellationToken::new() };
        self.change(move |stored| stored.push(new)).await?;
        Ok((key, secret))
    }

    pub(crate) async fn revoke(&self, id: &str) -> Result<Key> {
        let known = self.get(id)?.id;
        let revoke = move |stored: &mut Vec<Stored>| {
            for Stored { key, .. } in stored.iter_mut().filter(|stored| stored.key.id == known) {
                key.revoked_at.get_or_insert_with(now);
            }
        };
        self.change(revoke).await?;
        self.get(id)
    }

    async fn change(&self, change: impl FnOnce(&mut Vec<Stored>) + Send + 'static) -> Result<()> {
        let shared = self.0.clone();
        blocking(move || {
            let mut stored = shared.stored.lock();
            let mut next = stored.clone();
            change(&mut next);
            shared.folder.write(FILE, &serde_json::to_vec_pretty(&next)?)?;
            *shared.grants.write() = grants(&next);
            for gone in next.iter().filter(|stored| stored.key.revoked_at.is_some()) {
                gone.revoked.cancel();
            }
            *stored = next;
            shared.feed.publish(Topic::Keys, None);
            Ok(())
        })
        .await
    }
}

fn grants(stored: &[Stored]) -> Grants {
    let grant = |Stored { key, hash, revoked }: &Stored| {
        let grant =
            Grant { id: key.id.as_str().into(), scopes: key.scopes.clone(), revoked: revoked.clone() };
        Some((hash.parse().ok()?, Arc::new(grant)))
    };
    stored.iter().filter(|stored| stored.key.revoked_at.is_none()).filter_map(grant).collect()
}

/// The name of a key or a device, on one line.
pub(crate) fn checked_name(kind: &str, name: &str) -> Result<String> {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    if name.is_empty() || name.chars().count() > MAX_NAME_CHARS {
        return Err(Fault::invalid(format!("A {kind}'s name needs from 1 to {MAX_NAME_CHARS} characters.")));
    }
    Ok(name)
}
