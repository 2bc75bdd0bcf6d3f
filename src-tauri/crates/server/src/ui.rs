//! The built UI. A release carries it; a debug build reads it from disk.

use axum::Router;
use axum::http::{Method, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use baleen_runtime::Runtime;
use baleen_store::{Code, Fault};
use tower_http::compression::CompressionLayer;

use crate::errors::{ApiError, no_route};

/// No remote source of any kind: a model's output could leak data through one.
const POLICY: &str = "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

#[derive(rust_embed::Embed)]
#[folder = "../../../ui/dist"]
#[allow_missing = true]
struct Assets;

pub(crate) fn routes() -> Router<Runtime> {
    Router::new().fallback(any(asset).layer(CompressionLayer::new()))
}

async fn asset(method: Method, uri: Uri) -> Result<Response, ApiError> {
    let path = match uri.path() {
        "/" => "index.html",
        path => path.trim_start_matches('/'),
    };
    let Some(file) = Assets::get(path).filter(|_| matches!(method, Method::GET | Method::HEAD)) else {
        let not_built =
            Fault::new(Code::NotFound, "This build of Baleen has no UI. Build it with `cargo xtask build`.");
        return Err(ApiError(if Assets::get("index.html").is_some() {
            no_route(&method, &uri)
        } else {
            not_built
        }));
    };
    // The bundler puts a hash of the content in each asset's name.
    let caching =
        if path.starts_with("assets/") { "private, max-age=31536000, immutable" } else { "no-cache" };
    let headers = [
        (header::CONTENT_TYPE, file.metadata.mimetype()),
        (header::CACHE_CONTROL, caching),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::REFERRER_POLICY, "same-origin"),
    ];
    Ok((headers, file.data).into_response())
}
