use std::fs::{File, TryLockError};
use std::time::{Duration, Instant};

use baleen_store::settings::Overrides;
use baleen_store::{Code, Fault, Folder, Result, try_lock};
use interprocess::local_socket::tokio::prelude::*;
use tokio::task::{JoinHandle, JoinSet};
use tokio::time::{sleep, timeout};

use super::session;
use super::wire::{OWNER, Request, Socket, Wire, unusable};
use crate::{Host, Runtime};

/// How long to wait for another process to open or close the folder; checking a large database takes a while.
pub(super) const PATIENCE: Duration = Duration::from_secs(120);
pub(super) const POLL: Duration = Duration::from_millis(3);
/// A background owner whose command died before connecting ends after this.
const FIRST_CLIENT_WAIT: Duration = Duration::from_secs(10);
const CALLS_UNDER_WAY_WAIT: Duration = Duration::from_secs(15);

pub enum Claim {
    Won(Owner),
    /// Another process owns the folder, or is about to.
    Lost,
}

/// This process, as the owner of a data folder.
pub struct Owner {
    runtime: Runtime,
    serving: JoinHandle<()>,
}

impl Owner {
    /// The app and `serve` take the folder over from a background owner, and yield to each other.
    pub async fn claim(folder: &Folder, overrides: Overrides, host: Host) -> Result<Claim> {
        // Whoever holds this is next in line, so that clients cannot start a new owner during a hand-over.
        let next_in_line = lock_file(folder, "foreground.lock")?;
        let ownership = lock_file(folder, "owner.lock")?;
        let claimed = match host {
            Host::Background => won(next_in_line.try_lock_shared())? && won(ownership.try_lock())?,
            Host::Desktop | Host::Server => take_over(folder, &next_in_line, &ownership).await?,
        };
        if !claimed {
            return Ok(Claim::Lost);
        }
        let locks = [Some(ownership), Some(next_in_line).filter(|_| host != Host::Background)];
        let socket = Socket::open(folder, OWNER)?;
        let runtime = Runtime::open(folder.clone(), overrides, host).await?;
        let serving = tokio::spawn(serve(runtime.clone(), socket, locks));
        Ok(Claim::Won(Self { runtime, serving }))
    }

    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    /// Waits until the runtime has stopped and the folder is free.
    pub async fn finished(self) {
        let _ = self.serving.await;
    }

    pub async fn stop(self) {
        self.runtime.stopping.cancel();
        self.finished().await;
    }
}

pub(super) fn lock_file(folder: &Folder, name: &str) -> Result<File> {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(folder.join(name));
    file.map_err(|error| unusable(folder, error))
}

pub(super) fn won(attempt: Result<(), TryLockError>) -> Result<bool> {
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

/// False if the app or `serve` has the folder already.
async fn take_over(folder: &Folder, next_in_line: &File, ownership: &File) -> Result<bool> {
    let (started, mut first) = (Instant::now(), false);
    while started.elapsed() < PATIENCE {
        first = first || won(try_lock(next_in_line))?;
        if first && won(try_lock(ownership))? {
            return Ok(true);
        }
        match timeout(PATIENCE, Wire::dial(folder)).await.ok().flatten() {
            Some((_, hello)) if hello.host != Host::Background => return Ok(false),
            Some((mut wire, _)) if first => drop(wire.send(&Request::HandOver).await),
            _ => {}
        }
        sleep(POLL).await;
    }
    Err(unresponsive(folder))
}

pub(super) fn unresponsive(folder: &Folder) -> Fault {
    let folder = folder.path().display();
    Fault::new(
        Code::Conflict,
        format!("Another Baleen process holds {folder} and does not answer. End it, then try again."),
    )
}

async fn serve(runtime: Runtime, socket: Socket, locks: [Option<File>; 2]) {
    let background = runtime.host == Host::Background;
    let mut sessions = JoinSet::new();
    let last_client = loop {
        tokio::select! {
            biased;
            () = runtime.stopping.cancelled() => break None,
            accepted = socket.listener.accept() => match accepted {
                Ok(stream) => drop(sessions.spawn(session::attend(runtime.clone(), Wire::new(stream)))),
                // Out of file descriptors, most likely, until a session ends.
                Err(_) => {
                    sessions.try_join_next();
                    sleep(POLL).await;
                }
            },
            Some(wire) = sessions.join_next() => if background && sessions.is_empty() { break Some(wire) },
            () = sleep(FIRST_CLIENT_WAIT), if background && sessions.is_empty() => break None,
        }
    };
    drop(socket);
    runtime.stopping.cancel();
    let _ = timeout(CALLS_UNDER_WAY_WAIT, async { while sessions.join_next().await.is_some() {} }).await;
    runtime.stop().await;
    drop(locks);
    drop(last_client);
}
