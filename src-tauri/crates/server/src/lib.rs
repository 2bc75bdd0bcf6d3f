//! Baleen over HTTP: `/v1`, `/api`, health, metrics, and the UI.

mod access;
mod api;
mod body;
mod connections;
mod cookies;
mod errors;
mod gateway;
mod pages;
mod pairing;
mod port;
mod revocation;
mod session;
mod site;
mod tls;
mod ui;

use axum::extract::{OriginalUri, Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use baleen_runtime::{Runtime, VERSION};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;
use tower_service::Service;

pub use port::Port;

use access::Admitted;
use site::Arrival;

const RESOURCE_POLICY: HeaderName = HeaderName::from_static("cross-origin-resource-policy");

/// Every request passes [`access::admit`] here, before any route sees it.
async fn respond(runtime: &Runtime, router: &Router, arrival: Arrival, mut request: Request) -> Response {
    let mut response = match (access::admit(runtime, arrival, &request), gateway::asks_for_answer(&request)) {
        (Ok(Admitted { caller, .. }), Some(format)) => {
            gateway::answer(runtime, format, caller, request).await
        }
        _ if (request.method(), request.uri().path()) == (&Method::POST, pages::SHARE_TARGET) => {
            Box::pin(pages::share_missed(request.into_body())).await
        }
        (Err(refusal), _) => *refusal,
        (Ok(admitted), None)
            if (request.method(), request.uri().path()) == (&Method::DELETE, session::PATH) =>
        {
            Box::pin(session::end(runtime, admitted)).await
        }
        (Ok(Admitted { caller, site, device, revoked }), None) => {
            let renewal = device.and_then(|_| session::renewal(&site, &request));
            request.extensions_mut().insert(caller);
            request.extensions_mut().insert(site);
            let mut response = match revoked {
                Some(revoked) => Box::pin(revocation::answer_until(revoked, router.clone(), request)).await,
                None => router.clone().call(request).await.into_response(),
            };
            response.headers_mut().extend(renewal.map(|value| (header::SET_COOKIE, value)));
            response
        }
    };
    let headers = response.headers_mut();
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, const { HeaderValue::from_static("nosniff") });
    headers.entry(RESOURCE_POLICY).or_insert(const { HeaderValue::from_static("same-origin") });
    headers.entry(header::CACHE_CONTROL).or_insert(const { HeaderValue::from_static("no-store") });
    response
}

fn router(runtime: Runtime, close: CancellationToken) -> Router {
    Router::new()
        .route("/healthz", get(health))
        .route("/readyz", get(readiness))
        .route("/metrics", get(metrics))
        .merge(gateway::routes())
        .nest("/api", api::routes(close))
        .merge(pairing::routes())
        .merge(ui::routes())
        .method_not_allowed_fallback(
            async |method: Method, OriginalUri(uri): OriginalUri, headers: HeaderMap| {
                errors::no_route(&method, &uri, &headers)
            },
        )
        .with_state(runtime)
}

async fn health(State(runtime): State<Runtime>) -> Json<Value> {
    Json(json!({
        "status": "ok",
        "version": VERSION,
        "runtime": runtime.host,
        "provider": runtime.models.providers().first().map(|provider| &provider.name),
        "auth_enabled": !runtime.settings.get().auth_disabled,
    }))
}

async fn metrics(State(runtime): State<Runtime>) -> Result<impl IntoResponse, errors::ApiError> {
    Ok((
        [(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")],
        runtime.door()?.metrics().await?,
    ))
}

/// It needs no token, so it gives a code and none of the details.
async fn readiness(State(runtime): State<Runtime>) -> (StatusCode, Json<Value>) {
    match runtime.check_ready().await {
        Ok(()) => (StatusCode::OK, Json(json!({"status": "ready"}))),
        Err(fault) => {
            (StatusCode::SERVICE_UNAVAILABLE, Json(json!({"status": "not_ready", "code": fault.code})))
        }
    }
}
