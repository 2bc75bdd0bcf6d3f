//! Baleen's own calls, streamed over Chat Completions.

mod assemble;
mod encode;

use baleen_store::Result;
use bytes::Bytes;

use crate::failure::{Backoff, Failure};
use crate::providers::Provider;
use crate::sse::{self, Events};
use crate::{Delta, Models, Reply, Request};
use assemble::Assembly;

impl Models {
    /// Streams one reply to `on_delta` and returns it whole. It is tried again only until output has begun.
    pub async fn complete(
        &self,
        request: Request<'_>,
        mut on_delta: impl FnMut(Delta) + Send,
    ) -> Result<Reply> {
        let (provider, own_name) = self.route(request.model)?;
        let body = Bytes::from(encode::body(&provider, own_name, &request).to_string());
        let mut backoff = Backoff::RUN;
        loop {
            let mut assembly = Assembly::new(&provider);
            match self.read_reply(&provider, body.clone(), &mut assembly, &mut on_delta).await {
                Ok(()) => return Ok(assembly.into_reply()),
                Err(failure) if assembly.has_output() => return Err(failure.fault),
                Err(failure) => backoff.wait_after(failure).await.map_err(|failure| failure.fault)?,
            }
        }
    }

    async fn read_reply(
        &self,
        provider: &Provider,
        body: Bytes,
        assembly: &mut Assembly<'_>,
        on_delta: &mut impl FnMut(Delta),
    ) -> Result<(), Failure> {
        let upstream = self.send(provider, "chat/completions", Some(body)).await?;
        if upstream.is_json() {
            assembly.add(&upstream.json().await?, on_delta)?;
        } else {
            let mut events = Events::new(upstream);
            while let Some(events) = events.next().await? {
                sse::data(&events).iter().try_for_each(|data| assembly.add(data, on_delta))?;
            }
        }
        Ok(assembly.check_not_empty()?)
    }
}
