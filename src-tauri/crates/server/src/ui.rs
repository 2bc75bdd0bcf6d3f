//! The built UI. A release carries it; a debug build reads it from disk.

use axum::Router;
use axum::extract::Path;
use axum::http::{HeaderMap, Method, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{any, get};
use baleen_runtime::Runtime;
use baleen_store::{Code, Fault};
use tower_http::compression::CompressionLayer;

use crate::errors::{ApiError, no_route};

/// No remote source of any kind: a model's output could leak data through one.
pub(crate) const POLICY: &str = "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

#[derive(rust_embed::Embed)]
#[folder = "../../../ui/dist"]
#[allow_missing = true]
struct Assets;

pub(crate) fn routes() -> Router<Runtime> {
    Router::new().route("/trace/{id}", get(trace)).fallback(any(asset).layer(CompressionLayer::new()))
}

/// The UI's own routes follow a `#`.
async fn trace(Path(id): Path<String>) -> Redirect {
    Redirect::to(&format!("/#/trace/{}", id.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "")))
}

/// The app's code holds nothing of the user's. A device needs it in order to pair, and browsers fetch
/// the manifest and its icons without cookies.
pub(crate) fn is_public(path: &str) -> bool {
    ["/index.html", "/manifest.webmanifest", "/sw.js"].contains(&path)
        || ["/assets/", "/icons/"].iter().any(|folder| path.starts_with(folder))
}

async fn asset(method: Method, uri: Uri, headers: HeaderMap) -> Response {
    let found = match (&method, uri.path()) {
        (&Method::GET | &Method::HEAD, "/") => Some(page(POLICY)),
        (&Method::GET | &Method::HEAD, path) => file(path.trim_start_matches('/'), POLICY),
        _ => None,
    };
    found.unwrap_or_else(|| no_route(&method, &uri, &headers))
}

/// The app's one page.
pub(crate) fn page(policy: &str) -> Response {
    file("index.html", policy).unwrap_or_else(|| {
        let message = "This build of Baleen has no UI. Build it with `cargo xtask build`.";
        ApiError(Fault::new(Code::NotFound, message)).into_response()
    })
}

fn file(path: &str, policy: &str) -> Option<Response> {
    let file = Assets::get(path)?;
    // The bundler puts a hash of the content in each asset's name.
    let caching =
        if path.starts_with("assets/") { "private, max-age=31536000, immutable" } else { "no-cache" };
    let headers = [
        (header::CONTENT_TYPE, file.metadata.mimetype()),
        (header::CACHE_CONTROL, caching),
        (header::CONTENT_SECURITY_POLICY, policy),
        (header::REFERRER_POLICY, "same-origin"),
    ];
    Some((headers, file.data).into_response())
}
