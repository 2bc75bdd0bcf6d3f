use std::process::Stdio;
use std::time::{Duration, Instant};

use baleen_runs::Entry;
use baleen_store::settings::Overrides;
use baleen_store::{Code, Fault, Folder, Result};
use futures_util::Stream;
use parking_lot::Mutex;
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::process::{Child, Command};
use tokio::time::{sleep, timeout};

use super::owner::{PATIENCE, unresponsive};
use super::wire::{Reply, Request, Wire};
use crate::{Host, Notice, VERSION, Via};

const MAX_OWNER_DEATHS: u32 = 3;
const LONGEST_POLL: Duration = Duration::from_millis(100);

/// Makes the command that runs a background owner. If that fails, it prints its fault as JSON.
pub type Summon = fn() -> std::io::Result<Command>;

/// Talks to whichever process owns a folder, and follows the folder to its next owner.
pub struct Client {
    folder: Folder,
    via: Via,
    summon: Option<Summon>,
    idle: Mutex<Vec<Wire>>,
}

impl Client {
    /// With `summon`, it starts a background owner whenever the folder has none.
    pub fn new(folder: Folder, via: Via, summon: Option<Summon>) -> Self {
        Self { folder, via, summon, idle: Mutex::default() }
    }

    pub async fn call(&self, command: &str, input: Value) -> Result<Box<RawValue>> {
        let request = Request::Call { via: self.via, command: command.into(), input };
        loop {
            let mut wire = self.send(&request).await?;
            let outcome = match wire.receive().await {
                Some(Reply::Leaving) => continue,
                Some(Reply::Output(output)) => Ok(output),
                Some(Reply::Fault(fault)) => Err(fault),
                _ => return Err(owner_died()),
            };
            self.idle.lock().push(wire);
            return outcome;
        }
    }

    /// Makes sure that a question will go to the provider, and on the key, that `overrides` name.
    /// Another command's background owner is waited out.
    pub async fn insist_on(&self, overrides: Overrides) -> Result<()> {
        let request = Request::Compare(overrides);
        loop {
            let mut wire = self.send(&request).await?;
            match wire.receive().await {
                Some(Reply::End) => {
                    self.idle.lock().push(wire);
                    return Ok(());
                }
                Some(Reply::Leaving | Reply::Differs { host: Host::Background, .. }) => drop(wire),
                Some(Reply::Differs { variable, .. }) => {
                    let message = format!(
                        "Baleen is running already, and not with this {variable}. Unset it, or quit that one."
                    );
                    return Err(Fault::new(Code::Conflict, message));
                }
                Some(Reply::Fault(fault)) => return Err(fault),
                _ => return Err(owner_died()),
            }
            sleep(LONGEST_POLL).await;
        }
    }

    /// As [`crate::Runtime::watch`], across hand-overs and crashes.
    pub fn watch<'a>(&'a self, run: &'a str, mut from: u32) -> impl Stream<Item = Result<Entry>> + 'a {
        async_stream::try_stream! {
            let mut deaths = 0;
            'owners: loop {
                let mut wire = self.send(&Request::Watch { run: run.into(), from }).await?;
                loop {
                    match wire.receive().await {
                        Some(Reply::Entry(entry)) => {
                            from = entry.seq.map_or(from, |seq| seq + 1);
                            yield entry;
                        }
                        Some(Reply::End) => break self.idle.lock().push(wire),
                        Some(Reply::Fault(fault)) => Err(fault)?,
                        Some(Reply::Leaving) => continue 'owners,
                        _ if deaths == MAX_OWNER_DEATHS => Err(owner_died())?,
                        _ => {
                            deaths += 1;
                            continue 'owners;
                        }
                    }
                }
                break;
            }
        }
    }

    /// The present owner's notices, until it leaves.
    pub async fn listen(&self) -> Result<impl Stream<Item = Notice> + use<>> {
        let mut wire = self.send(&Request::Listen).await?;
        Ok(async_stream::stream! {
            while let Some(Reply::Notice(notice)) = wire.receive().await {
                yield notice;
            }
        })
    }

    /// If this was a background owner's last client, returns once the folder is closed.
    pub async fn close(self) {
        for mut wire in self.idle.into_inner() {
            if wire.send(&Request::Goodbye).await.is_ok() {
                while wire.receive::<Reply>().await.is_some() {}
            }
        }
    }

    /// A request that could not be written was not received, so it goes out again on a new connection.
    async fn send(&self, request: &Request) -> Result<Wire> {
        loop {
            let idle = self.idle.lock().pop();
            let mut wire = match idle {
                Some(wire) => wire,
                None => timeout(PATIENCE, self.connect()).await.map_err(|_| unresponsive(&self.folder))??,
            };
            if wire.send(request).await.is_ok() {
                return Ok(wire);
            }
        }
    }

    async fn connect(&self) -> Result<Wire> {
        let (started, mut summoned) = (Instant::now(), None::<Child>);
        loop {
            if let Some((wire, hello)) = Wire::dial(&self.folder).await {
                if hello.version == VERSION {
                    return Ok(wire);
                }
                let message = format!(
                    "Baleen {} is running and this is {VERSION}. Quit that one, then try again.",
                    hello.version
                );
                return Err(Fault::new(Code::Conflict, message));
            }
            let summon = self.summon.ok_or_else(owner_died)?;
            if let Some(ended) = summoned.take_if(|child| !matches!(child.try_wait(), Ok(None))) {
                // One that ends well has lost the race to another, or has served others and left.
                let output = ended.wait_with_output().await.map_err(Fault::internal)?;
                if !output.status.success() {
                    return Err(serde_json::from_slice(&output.stdout).unwrap_or_else(|_| owner_died()));
                }
            } else if summoned.is_none() {
                summoned = Some(summon().and_then(detach).map_err(Fault::internal)?);
            }
            sleep((started.elapsed() / 8).min(LONGEST_POLL)).await;
        }
    }
}

/// Starts the owner apart from this terminal, since it may go on to serve other commands.
fn detach(mut command: Command) -> std::io::Result<Child> {
    #[cfg(unix)]
    command.process_group(0);
    #[cfg(windows)]
    {
        const NO_WINDOW_AND_OWN_GROUP: u32 = 0x0800_0000 | 0x0000_0200;
        command.creation_flags(NO_WINDOW_AND_OWN_GROUP);
    }
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()
}

fn owner_died() -> Fault {
    Fault::new(Code::Internal, "The Baleen process that held the data stopped before it answered. Try again.")
}
