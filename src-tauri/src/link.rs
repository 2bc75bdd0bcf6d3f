//! The window's way to the data: as its owner, or as a guest of the process that got there first.

use std::sync::Arc;
use std::time::Duration;

use baleen_runtime::local::{Claim, Client, Owner, Route};
use baleen_runtime::{Host, Notice, Via};
use baleen_server::Port;
use baleen_store::settings::Overrides;
use baleen_store::{Code, Fault, Folder, Result};
use futures_util::Stream;
use tokio::sync::Mutex;

const RECONNECT_AFTER: Duration = Duration::from_millis(200);

pub struct Link {
    pub folder: Folder,
    overrides: Overrides,
    role: Mutex<Option<Role>>,
}

enum Role {
    Owner(Owner),
    Guest(Arc<Client>),
    /// Nothing may claim the folder again while the process ends.
    Closed,
}

impl Link {
    pub fn new(folder: Folder, overrides: Overrides) -> Self {
        Self { folder, overrides, role: Mutex::new(None) }
    }

    pub async fn reach(&self) -> Result<Route> {
        let mut slot = self.role.lock().await;
        let role = match &mut *slot {
            Some(role) => role,
            empty => empty.insert(self.claim().await?),
        };
        match role {
            Role::Owner(owner) => Ok(Route::Direct(owner.runtime().clone())),
            Role::Guest(client) => Ok(Route::Socket(client.clone())),
            Role::Closed => Err(Fault::new(Code::Conflict, "Baleen is stopping.")),
        }
    }

    /// No other process can own an Android app's folder.
    #[cfg(target_os = "android")]
    pub async fn runtime(&self) -> Result<baleen_runtime::Runtime> {
        match self.reach().await? {
            Route::Direct(runtime) => Ok(runtime),
            Route::Socket(_) => Err(Fault::internal("another process owns the data folder")),
        }
    }

    /// Never ends. When the owner leaves, or the folder cannot be opened, it is claimed again.
    pub fn notices(self: Arc<Self>) -> impl Stream<Item = Notice> + Send {
        async_stream::stream! {
            loop {
                if let Ok(notices) = async { self.reach().await?.notices().await }.await {
                    for await notice in notices {
                        yield notice;
                    }
                }
                self.role.lock().await.take_if(|role| matches!(role, Role::Guest(_)));
                tokio::time::sleep(RECONNECT_AFTER).await;
            }
        }
    }

    #[cfg_attr(mobile, expect(dead_code, reason = "Android ends a process without warning"))]
    pub async fn close(&self) {
        let mut role = self.role.lock().await;
        if let Some(Role::Owner(owner)) = role.replace(Role::Closed) {
            owner.stop().await;
        }
    }

    async fn claim(&self) -> Result<Role> {
        Ok(match Owner::claim(&self.folder, self.overrides.clone(), Host::Desktop).await? {
            Claim::Won(owner) => {
                tokio::spawn(Port::new(owner.runtime().clone()).follow_settings());
                Role::Owner(owner)
            }
            Claim::Lost => Role::Guest(Arc::new(Client::new(self.folder.clone(), Via::Window, None))),
        })
    }
}
