//! `/v1`, as OpenAI's SDKs speak it.

use std::convert::Infallible;

use axum::body::Body;
use axum::extract::{OriginalUri, Path, State};
use axum::http::Method;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use baleen_models::{Forwarded, ForwardedBody, Model, ModelList};
use baleen_runtime::Runtime;
use baleen_store::{Code, Fault};
use futures_util::StreamExt;
use serde_json::{Value, json};

use crate::errors::{GatewayError, no_route, read_body};

/// Above DeepSeek's own limit of 48 MiB.
const MAX_REQUEST_BYTES: usize = 64 << 20;

pub(crate) fn routes() -> Router<Runtime> {
    let unknown = async |method: Method, OriginalUri(uri): OriginalUri| GatewayError(no_route(&method, &uri));
    Router::new()
        .route("/chat/completions", post(chat))
        .route("/models", get(models))
        .route("/models/{*id}", get(model))
        .fallback(unknown)
        .method_not_allowed_fallback(unknown)
}

/// When the caller leaves, this future or its body is dropped, and the provider's connection with it.
async fn chat(State(runtime): State<Runtime>, body: Body) -> Result<Response, GatewayError> {
    let Forwarded { status, headers, body } =
        runtime.models.forward_chat(read_body(body, MAX_REQUEST_BYTES).await?).await?;
    Ok(match body {
        ForwardedBody::Json(json) => {
            (status, headers, [(CONTENT_TYPE, "application/json")], json).into_response()
        }
        ForwardedBody::Events(events) => {
            let unbuffered =
                [("content-type", "text/event-stream; charset=utf-8"), ("x-accel-buffering", "no")];
            (status, headers, unbuffered, Body::from_stream(events.map(Ok::<_, Infallible>))).into_response()
        }
    })
}

async fn models(State(runtime): State<Runtime>) -> Result<Json<Value>, GatewayError> {
    Ok(Json(
        json!({"object": "list", "data": listed(&runtime).await?.iter().map(describe).collect::<Value>()}),
    ))
}

async fn model(State(runtime): State<Runtime>, Path(id): Path<String>) -> Result<Json<Value>, GatewayError> {
    let unknown =
        || Fault::new(Code::UnknownModel, format!("There is no model \"{id}\". /v1/models lists them."));
    Ok(Json(describe(listed(&runtime).await?.iter().find(|model| model.id == id).ok_or_else(unknown)?)))
}

/// When no provider answers, the reason is more use than an empty list.
async fn listed(runtime: &Runtime) -> Result<Vec<Model>, Fault> {
    let ModelList { items, faults, .. } = runtime.models.list().await;
    faults.into_iter().next().filter(|_| items.is_empty()).map_or(Ok(items), Err)
}

fn describe(model: &Model) -> Value {
    json!({"id": model.id, "object": "model", "created": 0, "owned_by": model.provider, "context_window": model.context_window})
}
