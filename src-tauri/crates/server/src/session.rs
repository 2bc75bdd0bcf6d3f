//! How long a browser stays in: a device's cookie is renewed, and any browser can leave.

use axum::Json;
use axum::extract::Request;
use axum::http::{HeaderValue, header};
use axum::response::{IntoResponse, Response};
use baleen_runtime::Runtime;
use serde_json::json;

use crate::access::Admitted;
use crate::cookies::Cookie;
use crate::errors::ApiError;
use crate::site::Site;

pub(crate) const PATH: &str = "/api/session";

/// Not a route, since revoking the device would cut a route's answer short.
pub(crate) async fn end(runtime: &Runtime, Admitted { site, device, .. }: Admitted) -> Response {
    if let Some(device) = device
        && let Err(fault) = runtime.devices.revoke(&device.id).await
    {
        return ApiError(fault).into_response();
    }
    ([(header::SET_COOKIE, Cookie::for_token(&site).clear())], Json(json!({}))).into_response()
}

/// Browsers let a cookie expire, so each visit sets a device's anew.
pub(crate) fn renewal(site: &Site, request: &Request) -> Option<HeaderValue> {
    let cookie = (request.uri().path() == "/api/events").then(|| Cookie::for_device(site))?;
    HeaderValue::try_from(cookie.set(cookie.values(request.headers()).next()?)).ok()
}
