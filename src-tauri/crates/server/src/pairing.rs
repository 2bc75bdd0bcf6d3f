//! What a device meets before it is paired.

use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderValue, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use baleen_runtime::Runtime;
use baleen_store::{Code, Fault, from_json};
use serde::Deserialize;
use serde_json::json;

use crate::body::read_json;
use crate::cookies::Cookie;
use crate::errors::ApiError;
use crate::site::Site;
use crate::{RESOURCE_POLICY, ui};

pub(crate) const PAGE: &str = "/pair";
pub(crate) const AUTHORITY: &str = "/pair/baleen-ca.crt";
const MAX_CLAIM_BYTES: usize = 1 << 20;

pub(crate) fn routes() -> Router<Runtime> {
    Router::new().route(PAGE, get(page).post(pair)).route(AUTHORITY, get(authority))
}

/// The guide, on plain HTTP, learns that the certificate is trusted by fetching this over HTTPS.
async fn page(Extension(site): Extension<Site>) -> Response {
    let mut response = ui::page(&format!("{}; connect-src 'self' https://{}", ui::POLICY, site.authority()));
    response.headers_mut().insert(RESOURCE_POLICY, HeaderValue::from_static("cross-origin"));
    response
}

async fn authority(
    State(runtime): State<Runtime>,
    Extension(site): Extension<Site>,
) -> Result<Response, ApiError> {
    let serves_https = !runtime.settings.get().bind_address().is_loopback();
    let certificate = match site.url.host().filter(|_| serves_https) {
        Some(host) => runtime.certificates.to_trust(host.to_owned()).await?,
        None => None,
    };
    let none = || Fault::new(Code::NotFound, "Baleen uses no authority of its own at this address.");
    // Safari offers to install what has this type.
    Ok(([(header::CONTENT_TYPE, "application/x-x509-ca-cert")], certificate.ok_or_else(none)?.to_vec())
        .into_response())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Claim {
    code: String,
    name: String,
}

async fn pair(
    State(runtime): State<Runtime>,
    Extension(site): Extension<Site>,
    body: Body,
) -> Result<Response, ApiError> {
    let Claim { code, name } = from_json(read_json(body, MAX_CLAIM_BYTES).await?)?;
    let from = site.arrival.peer.ip();
    if !site.secure {
        // Whoever was listening has the code now.
        runtime.devices.spend(&code, from);
        let message = "Pairing needs HTTPS. Make a new code, and open its link. A reverse proxy must send X-Forwarded-Proto.";
        return Err(Fault::new(Code::Forbidden, message).into());
    }
    let secret = runtime.devices.pair(&code, &name, site.authority(), from).await?;
    Ok(([(header::SET_COOKIE, Cookie::for_device(&site).set(secret.expose()))], Json(json!({})))
        .into_response())
}
