//! The API that a caller sees.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::header::{AUTHORIZATION, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};

use crate::completion::Completion;
use crate::state::Shared;
use crate::{Config, HttpError, Outcome, Request, control, delivery, rules};

const MAX_BODY_BYTES: usize = 48 << 20;

pub(crate) fn router(shared: Arc<Shared>) -> Router {
    let api = |base: &str| {
        Router::new()
            .route(&format!("{base}/models"), get(models))
            .route(&format!("{base}/user/balance"), get(balance))
            .route(&format!("{base}/chat/completions"), post(complete))
    };
    api("")
        .merge(api("/v1"))
        .nest("/control", control::router())
        .fallback(async || HttpError::usual(404))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(shared)
}

async fn models(State(shared): State<Arc<Shared>>, headers: HeaderMap) -> Result<Json<Value>, HttpError> {
    let config = shared.config.lock();
    authorize(&config, &headers)?;
    let models = config.models.iter().map(|model| {
        let mut entry = json!({"id": model.id, "object": "model", "owned_by": "scripted"});
        if let Some(window) = model.context_window {
            entry["context_window"] = window.into();
        }
        entry
    });
    Ok(Json(json!({"object": "list", "data": models.collect::<Value>()})))
}

async fn balance(State(shared): State<Arc<Shared>>, headers: HeaderMap) -> Result<Json<Value>, HttpError> {
    let config = shared.config.lock();
    if !config.is_deepseek() {
        return Err(HttpError::usual(404));
    }
    authorize(&config, &headers)?;
    let total = if config.empty_balance { "0.00" } else { "10.00" };
    Ok(Json(json!({
        "is_available": !config.empty_balance,
        "balance_infos": [
            {"currency": "USD", "total_balance": total, "granted_balance": "0.00", "topped_up_balance": total},
        ],
    })))
}

async fn complete(State(shared): State<Arc<Shared>>, uri: Uri, headers: HeaderMap, body: String) -> Response {
    let config = shared.config.lock().clone();
    // The reply is chosen before the request shows, so a test that has seen it may replace the script.
    let accepted = accept(&config, &headers, &body).map(|request| (request, shared.next_reply(&body)));
    let exchange = shared.record(Request {
        path: uri.path().to_owned(),
        headers: headers
            .iter()
            .map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into_owned()))
            .collect(),
        body,
        outcome: Outcome::Open,
    });
    let (request, reply) = match accepted {
        Ok(accepted) => accepted,
        Err(error) => {
            exchange.settle(Outcome::Refused(error.body.clone().unwrap_or_default()));
            return error.into_response();
        }
    };
    if let Some(error) = &reply.error {
        delivery::interrupt(&exchange, &reply, None).await;
        exchange.settle(Outcome::Delivered);
        return error.clone().into_response();
    }
    let completion = Completion::new(&config, &request, &reply, exchange.number);
    if request["stream"] == true {
        let events = completion.events();
        delivery::streamed(exchange, reply, events).await
    } else {
        let json = completion.whole();
        delivery::whole(exchange, reply, json).await
    }
}

fn accept(config: &Config, headers: &HeaderMap, body: &str) -> Result<Value, HttpError> {
    authorize(config, headers)?;
    let request = serde_json::from_str(body).map_err(|error| {
        HttpError::new(400, &format!("Failed to parse the request body as JSON: {error}"))
    })?;
    rules::check(config, &request)?;
    Ok(request)
}

fn authorize(config: &Config, headers: &HeaderMap) -> Result<(), HttpError> {
    let given = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
    match &config.api_key {
        Some(key) if given != Some(key) => Err(HttpError::usual(401)),
        _ => Ok(()),
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        let Some(body) = self.body else { return Self::usual(self.status).into_response() };
        let status = StatusCode::from_u16(self.status).expect("the script gives an HTTP status");
        let content_type = if body.starts_with('{') { "application/json" } else { "text/html" };
        (status, [(CONTENT_TYPE, content_type)], body).into_response()
    }
}
