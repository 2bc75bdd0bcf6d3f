//! The window's way to the runtime, whichever process holds it.

use std::sync::Arc;

use baleen_runs::Entry;
use baleen_store::Result;
use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use super::Client;
use crate::{Caller, Notice, Runtime, Via};

pub enum Route {
    Direct(Runtime),
    Socket(Arc<Client>),
}

impl Route {
    pub async fn call(&self, command: &str, input: Value) -> Result<Box<RawValue>> {
        match self {
            Self::Direct(runtime) => {
                runtime.call(Caller { via: Via::Window, local: true, key: None }, command, input).await
            }
            Self::Socket(client) => client.call(command, input).await,
        }
    }

    /// [`Self::call`], for a caller that reads the output itself.
    pub async fn ask<T: DeserializeOwned>(&self, command: &str, input: Value) -> Result<T> {
        Ok(serde_json::from_str(self.call(command, input).await?.get())?)
    }

    pub async fn notices(&self) -> Result<BoxStream<'static, Notice>> {
        Ok(match self {
            Self::Direct(runtime) => runtime.notices().boxed(),
            Self::Socket(client) => client.listen().await?.boxed(),
        })
    }

    pub async fn watch<'a>(&'a self, run: &'a str) -> Result<BoxStream<'a, Result<Entry>>> {
        Ok(match self {
            Self::Direct(runtime) => runtime.watch(run, 0).await?.boxed(),
            Self::Socket(client) => client.watch(run, 0).boxed(),
        })
    }
}
