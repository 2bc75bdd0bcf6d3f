//! The command table, its streams, and blobs.

use std::convert::Infallible;
use std::io;

use axum::body::Body;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use baleen_runtime::{Caller, Runtime};
use baleen_store::{Blobs, Code, Fault};
use futures_util::{Stream, StreamExt, TryStreamExt};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio_util::io::{ReaderStream, StreamReader};
use tokio_util::sync::CancellationToken;

use crate::body::read_json;
use crate::errors::ApiError;
use crate::site::Site;

const MAX_INPUT_BYTES: usize = 16 << 20;

type Answer<T> = Result<T, ApiError>;

/// Streams end at `close`, so none outlives the port or LAN mode. Their clients connect again if they may.
pub(crate) fn routes(close: CancellationToken) -> Router<Runtime> {
    Router::new()
        .route("/openapi.json", get(async || Json(baleen_runtime::openapi())))
        .route("/events", get(listen))
        .route("/runs/{id}/events", get(watch))
        .route("/blobs", post(upload))
        .route("/blobs/{blob}", get(download))
        .route("/{command}", post(call))
        .layer(Extension(close))
}

async fn call(
    State(runtime): State<Runtime>,
    Extension(caller): Extension<Caller>,
    Extension(site): Extension<Site>,
    Path(command): Path<String>,
    body: Body,
) -> Answer<impl IntoResponse> {
    let input = read_json(body, MAX_INPUT_BYTES).await?;
    if command == "devices.invite" && !site.is_private() {
        let message = "A pairing code is not sent over plain HTTP. Use HTTPS, the app, or `baleen pair`.";
        return Err(Fault::new(Code::Forbidden, message).into());
    }
    Ok(Json(runtime.call(caller, &command, input).await?))
}

async fn listen(
    State(runtime): State<Runtime>,
    Extension(close): Extension<CancellationToken>,
) -> impl IntoResponse {
    stream(close, runtime.notices().map(|notice| event(&notice)))
}

#[derive(Deserialize)]
struct Position {
    from: Option<u32>,
}

async fn watch(
    State(runtime): State<Runtime>,
    Extension(close): Extension<CancellationToken>,
    Path(run): Path<String>,
    position: Result<Query<Position>, QueryRejection>,
    headers: HeaderMap,
) -> Answer<impl IntoResponse> {
    let from = position.map_err(|_| Fault::invalid("`from` must be an event's number."))?.from;
    let seen = headers.get("last-event-id").and_then(|id| id.to_str().ok()?.parse::<u32>().ok());
    let entries = runtime.watch(&run, seen.map(|seq| seq.saturating_add(1)).or(from).unwrap_or(0)).await?;
    let events = entries.map(|entry| match entry {
        Ok(entry) => entry.seq.iter().fold(event(&entry), |event, seq| event.id(seq.to_string())),
        Err(fault) => event(&json!({"error": fault})).event("error"),
    });
    Ok(stream(close, events))
}

fn event(data: &impl Serialize) -> Event {
    Event::default().json_data(data).unwrap_or_default()
}

fn stream(close: CancellationToken, events: impl Stream<Item = Event> + Send + 'static) -> impl IntoResponse {
    let events = events.take_until(close.cancelled_owned()).map(Ok::<_, Infallible>);
    ([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default()))
}

async fn upload(State(runtime): State<Runtime>, body: Body) -> Answer<impl IntoResponse> {
    let max_bytes = runtime.settings.get().upload_max_bytes.get();
    Blobs::admit(axum::body::HttpBody::size_hint(&body).lower(), max_bytes)?;
    let content = StreamReader::new(body.into_data_stream().map_err(io::Error::other));
    Ok(Json(json!({"blob": runtime.blobs.put(content, max_bytes).await?})))
}

async fn download(State(runtime): State<Runtime>, Path(blob): Path<String>) -> Answer<impl IntoResponse> {
    let body = match runtime.rendered(&blob).await? {
        Some(picture) => Body::from(picture),
        None => {
            let file = tokio::fs::File::open(runtime.blobs.path(&blob)?).await.map_err(Fault::from)?;
            Body::from_stream(ReaderStream::with_capacity(file, 1 << 16))
        }
    };
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream"),
        (header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'"),
    ];
    Ok((headers, body))
}
