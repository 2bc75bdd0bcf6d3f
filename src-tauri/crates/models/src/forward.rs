//! `/v1/chat/completions`: the caller's bytes go to the provider, and the provider's come back.

use baleen_store::{Code, Fault, Result};
use bytes::Bytes;
use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use reqwest::StatusCode;
use reqwest::header::HeaderMap;
use serde_json::json;

use crate::Models;
use crate::failure::{Backoff, Failure};
use crate::mend::{Edits, Envelope};
use crate::providers::Provider;
use crate::sse::Events;

/// What to answer a `/v1` caller, be it the provider's reply or its refusal.
pub struct Forwarded {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: ForwardedBody,
}

pub enum ForwardedBody {
    Json(Bytes),
    /// Server-sent events. If the provider breaks off, the last is an error.
    Events(BoxStream<'static, Bytes>),
}

impl Forwarded {
    /// A fault in the shape that OpenAI's SDKs raise.
    pub fn error_body(fault: &Fault, status: StatusCode) -> Bytes {
        let kind = match status.as_u16() {
            401 => "authentication_error",
            403 => "permission_error",
            429 => "rate_limit_error",
            400..500 => "invalid_request_error",
            _ => "server_error",
        };
        let code =
            if fault.code == Code::UnknownModel { json!("model_not_found") } else { json!(fault.code) };
        json!({"error": {"message": fault.message, "type": kind, "param": null, "code": code}})
            .to_string()
            .into()
    }
}

impl Models {
    pub async fn forward_chat(&self, body: Bytes) -> Result<Forwarded> {
        let unreadable =
            |error| Fault::invalid(format!("The body is not a chat completion request: {error}."));
        let envelope: Envelope = serde_json::from_slice(&body).map_err(unreadable)?;
        let model: String = serde_json::from_str(envelope.model.get())
            .map_err(|_| Fault::invalid("`model` must be a string."))?;
        let (provider, own_name) = self.route(&model)?;
        let streamed = envelope.stream == Some(true);
        let mut edits = Edits::of(&body);
        if own_name != model {
            edits.replace(envelope.model, json!(own_name).to_string());
        }
        if provider.built_in {
            edits.suit_deepseek(&envelope);
        }
        let body = edits.apply();

        let mut backoff = Backoff::GATEWAY;
        loop {
            let failure = match self.forward_once(&provider, body.clone(), streamed).await {
                Ok(forwarded) => return Ok(forwarded),
                Err(failure) => failure,
            };
            if let Err(Failure { fault, answer, .. }) = backoff.wait_after(failure).await {
                return answer.map(|answer| *answer).ok_or(fault);
            }
        }
    }

    async fn forward_once(
        &self,
        provider: &Provider,
        body: Bytes,
        streamed: bool,
    ) -> Result<Forwarded, Failure> {
        let upstream = self.send(provider, "chat/completions", Some(body)).await?;
        let (status, headers) = (upstream.status(), upstream.headers());
        if !streamed || upstream.is_json() {
            return Ok(Forwarded { status, headers, body: ForwardedBody::Json(upstream.json().await?) });
        }
        let mut events = Events::new(upstream);
        let relay = async_stream::stream! {
            loop {
                match events.next().await {
                    Ok(Some(events)) => yield events,
                    Ok(None) => break,
                    Err(fault) => {
                        let error = Forwarded::error_body(&fault, StatusCode::BAD_GATEWAY);
                        yield [b"data: ", &*error, b"\n\n"].concat().into();
                        break;
                    }
                }
            }
        };
        Ok(Forwarded { status, headers, body: ForwardedBody::Events(relay.boxed()) })
    }
}
