//! Who is calling, and which commands that opens.

use std::fmt::Display;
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
    pub(super) fn is_among(&self, callers: Callers) -> bool {
        match callers {
            Callers::NoKeys | Callers::Owner if self.key.is_some() => false,
            _ => self.via != Via::Device || callers.include_devices(),
        }
    }

    pub(super) fn check_among(&self, callers: Callers, deed: impl Display) -> Result<()> {
        let message = match self.via {
            _ if self.is_among(callers) => return Ok(()),
            Via::Device => format!("A paired device cannot {deed}. Do it on the computer that runs Baleen."),
            _ => format!("An extra key cannot {deed}. Use the app, or the port's token."),
        };
        Err(Fault::new(Code::Forbidden, message))
    }
}
