//! One window for each data folder. A later launch hands its errand to the first, and ends.

use std::fs::File;
use std::time::Instant;

use baleen_store::{Folder, Result};
use interprocess::local_socket::tokio::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::time::{sleep, timeout};

use super::owner::{PATIENCE, POLL, lock_file, unresponsive, won};
use super::wire::{Socket, Wire};

const ROLE: &str = "window";

/// This process, as the folder's window.
pub struct Instance {
    socket: Socket,
    _lock: File,
}

impl Instance {
    /// None once the window that was there first has taken `message`. One that is closing is waited out.
    pub async fn claim(folder: &Folder, message: &impl Serialize) -> Result<Option<Self>> {
        let (lock, started) = (lock_file(folder, "window.lock")?, Instant::now());
        while started.elapsed() < PATIENCE {
            if won(lock.try_lock())? {
                return Ok(Some(Self { socket: Socket::open(folder, ROLE)?, _lock: lock }));
            }
            if let Ok(Some(())) = timeout(PATIENCE, hand_over(folder, message)).await {
                return Ok(None);
            }
            sleep(POLL).await;
        }
        Err(unresponsive(folder))
    }

    /// What the next launch hands over.
    pub async fn next<T: DeserializeOwned>(&self) -> T {
        loop {
            match self.socket.listener.accept().await.map(Wire::new) {
                Ok(mut wire) => {
                    if let Ok(Some(message)) = timeout(PATIENCE, wire.receive()).await {
                        let _ = wire.send(&()).await;
                        return message;
                    }
                }
                Err(_) => sleep(POLL).await,
            }
        }
    }
}

async fn hand_over(folder: &Folder, message: &impl Serialize) -> Option<()> {
    let mut wire = Wire::connect(folder, ROLE).await?;
    wire.send(message).await.ok()?;
    wire.receive().await
}
