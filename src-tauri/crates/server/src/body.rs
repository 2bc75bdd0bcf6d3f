use std::time::Duration;

use axum::body::{Body, HttpBody};
use baleen_store::{Code, Fault, Result};
use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt};
use serde_json::Value;

/// Memory is set aside for no more than this on the word of a `Content-Length`.
const TRUSTED_LENGTH: usize = 1 << 20;
/// A client that cannot finish sending sees a reset and never the error, so it gets this long.
const DRAIN_FOR: Duration = Duration::from_secs(10);

/// A body that comes in one piece is not copied.
pub(crate) async fn read_body(body: Body, max_bytes: usize) -> Result<Bytes> {
    let announced = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX);
    let (mut pieces, mut whole) = (body.into_data_stream(), Vec::new());
    while announced.max(whole.len()) <= max_bytes {
        match pieces.try_next().await.map_err(|_| Fault::invalid("The request's body broke off."))? {
            None => return Ok(whole.into()),
            Some(piece) if piece.len() == announced && announced > 0 => return Ok(piece),
            Some(piece) => {
                whole.reserve(announced.min(TRUSTED_LENGTH).saturating_sub(whole.len()));
                whole.extend_from_slice(&piece);
            }
        }
    }
    tokio::spawn(tokio::time::timeout(
        DRAIN_FOR,
        pieces.take_while(|piece| std::future::ready(piece.is_ok())).count(),
    ));
    let limit = format!("{} MB", max_bytes >> 20);
    Err(Fault::new(Code::TooLarge, format!("The request is over the limit of {limit}.")).detail(limit))
}

/// An empty body is null.
pub(crate) async fn read_json(body: Body, max_bytes: usize) -> Result<Value> {
    match read_body(body, max_bytes).await?.trim_ascii() {
        [] => Ok(Value::Null),
        json => serde_json::from_slice(json)
            .map_err(|error| Fault::invalid(format!("The body is not JSON: {error}."))),
    }
}
