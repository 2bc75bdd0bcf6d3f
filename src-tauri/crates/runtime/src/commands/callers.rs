//! Who is calling, and which commands that opens.

use std::sync::Arc;

use baleen_store::{Code, Fault, Result};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Via {
    Window,
    Terminal,
    /// Over HTTP, with the token's cookie.
    Browser,
    /// Over HTTPS, with a paired device's cookie.
    Device,
    /// Over HTTP, with the token or an extra key.
    Program,
}

#[derive(Clone, Debug)]
pub struct Caller {
    pub via: Via,
    /// On this machine, and not behind a proxy. Never a paired device.
    pub local: bool,
    /// The extra key that it came with, which pays for its model calls.
    pub key: Option<Arc<str>>,
}

/// Who may call a command. There is no default, so each new command has to say.
///
/// Extra keys and paired devices can be revoked, and must leave nothing behind that outlives that: a
/// credential, a program that Baleen runs, or an address to which it sends. An extra key must also
/// not lift its own cap. A command that only sometimes does such a thing checks its input instead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Callers {
    All,
    NoKeys,
    NoDevices,
    /// Neither extra keys nor paired devices.
    Owner,
}

impl Callers {
    pub fn include_devices(self) -> bool {
        matches!(self, Self::All | Self::NoKeys)
    }
}

impl Caller {
    pub(super) fn check_among(&self, callers: Callers, command: &str) -> Result<()> {
        if self.key.is_some() && matches!(callers, Callers::NoKeys | Callers::Owner) {
            let message = format!("An extra key cannot call {command}. Use the app, or the port's token.");
            return Err(Fault::new(Code::Forbidden, message));
        }
        if callers.include_devices() { Ok(()) } else { self.check_not_device(&format!("call {command}")) }
    }

    pub(super) fn check_not_device(&self, deed: &str) -> Result<()> {
        if self.via != Via::Device {
            return Ok(());
        }
        let message = format!("A paired device cannot {deed}. Do it on the computer that runs Baleen.");
        Err(Fault::new(Code::Forbidden, message))
    }
}
