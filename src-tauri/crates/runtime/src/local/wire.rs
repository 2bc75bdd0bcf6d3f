//! The socket, and the lines of JSON that travel on it.

use std::io;
use std::path::PathBuf;

use baleen_runs::Entry;
use baleen_store::settings::Overrides;
use baleen_store::{Fault, Folder, Result};
use interprocess::local_socket::tokio::prelude::*;
use interprocess::local_socket::tokio::{Listener, Stream};
use interprocess::local_socket::{GenericFilePath, ListenerOptions};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};

use crate::{Host, Notice, Via};

/// The role in which a process listens, which names its files.
pub(super) const OWNER: &str = "owner";

/// Holds the socket's address, which is new for each listener.
fn address_file(folder: &Folder, role: &str) -> PathBuf {
    folder.join(&format!("{role}.address"))
}

/// The lock and the address are a process's first writes, so their failure says which folder it is.
pub(super) fn unusable(folder: &Folder, error: io::Error) -> Fault {
    io::Error::other(format!("{}: {error}", folder.path().display())).into()
}

/// The owner's first line. It and `HandOver` keep their shape in every version.
#[derive(Serialize, Deserialize)]
pub(super) struct Hello {
    pub version: String,
    pub host: Host,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    Call {
        via: Via,
        command: String,
        input: Value,
    },
    Watch {
        run: String,
        from: u32,
    },
    Listen,
    /// Answered with `End` if the owner uses the providers and keys that these name, or else `Differs`.
    Compare(Overrides),
    HandOver,
    /// Answered by closing; for a background owner's last client, once the folder is free.
    Goodbye,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    Output(Box<RawValue>),
    Fault(Fault),
    Entry(Entry),
    Notice(Notice),
    End,
    Differs {
        variable: String,
        host: Host,
    },
    /// The owner is leaving and has not begun any unanswered call, so it is safe to send again.
    Leaving,
}

pub(super) struct Wire(Lines<BufReader<Stream>>);

impl Wire {
    pub fn new(stream: Stream) -> Self {
        Self(BufReader::new(stream).lines())
    }

    /// Connects to the folder's owner, if it has one.
    pub async fn dial(folder: &Folder) -> Option<(Self, Hello)> {
        let mut wire = Self::connect(folder, OWNER).await?;
        let hello = wire.receive().await?;
        Some((wire, hello))
    }

    pub async fn connect(folder: &Folder, role: &str) -> Option<Self> {
        let address = std::fs::read_to_string(address_file(folder, role)).ok()?;
        Stream::connect(address.to_fs_name::<GenericFilePath>().ok()?).await.ok().map(Self::new)
    }

    pub async fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        self.0.get_mut().write_all(&line).await
    }

    /// `None` once the other side is gone. Safe to cancel.
    pub async fn receive<T: DeserializeOwned>(&mut self) -> Option<T> {
        serde_json::from_str(&self.0.next_line().await.ok()??).ok()
    }
}

pub(super) struct Socket {
    pub listener: Listener,
    address_file: PathBuf,
    _elsewhere: Option<TempDir>,
}

impl Socket {
    /// The caller must hold the role's lock.
    pub fn open(folder: &Folder, role: &str) -> Result<Self> {
        let (address, options, elsewhere) = private_address(folder, &format!("{role}.sock"))?;
        let listener = options
            .name(address.as_str().to_fs_name::<GenericFilePath>()?)
            .try_overwrite(true)
            .create_tokio()?;
        let socket = Self { listener, address_file: address_file(folder, role), _elsewhere: elsewhere };
        std::fs::write(&socket.address_file, &address).map_err(|error| unusable(folder, error))?;
        Ok(socket)
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.address_file);
    }
}

#[cfg(unix)]
fn private_address(
    folder: &Folder,
    name: &str,
) -> Result<(String, ListenerOptions<'static>, Option<TempDir>)> {
    use std::os::unix::fs::PermissionsExt;
    const LONGEST_SOCKET_PATH: usize = 100;
    if let Some(path) = folder.join(name).to_str().filter(|path| path.len() <= LONGEST_SOCKET_PATH) {
        return Ok((path.into(), ListenerOptions::new(), None));
    }
    let short = tempfile::Builder::new()
        .prefix("baleen")
        .permissions(std::fs::Permissions::from_mode(0o700))
        .tempdir_in("/tmp")?;
    Ok((short.path().join(name).to_string_lossy().into(), ListenerOptions::new(), Some(short)))
}

#[cfg(windows)]
fn private_address(_: &Folder, _: &str) -> Result<(String, ListenerOptions<'static>, Option<TempDir>)> {
    use interprocess::os::windows::local_socket::ListenerOptionsExt;
    use interprocess::os::windows::security_descriptor::SecurityDescriptor;
    let owner_only = SecurityDescriptor::deserialize(widestring::u16cstr!("D:P(A;;GA;;;OW)"))?;
    let address = format!(r"\\.\pipe\baleen-{}", baleen_store::new_id());
    Ok((address, ListenerOptions::new().security_descriptor(owner_only), None))
}
