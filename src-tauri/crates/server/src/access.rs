//! Who may come in.

use std::sync::Arc;

use axum::extract::Request;
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use baleen_runtime::lan::Paired;
use baleen_runtime::{Caller, Runtime, Scope, Via};
use baleen_store::{Code, Fault};
use tokio_util::sync::CancellationToken;

use crate::cookies::{Cookie, stand_in};
use crate::site::{Arrival, Site, text};
use crate::{errors, pages, pairing, ui};

const OPEN_PATHS: &[&str] = &["/healthz", "/readyz", pairing::PAGE, pairing::AUTHORITY];

pub(crate) struct Admitted {
    pub caller: Caller,
    pub site: Site,
    pub device: Option<Arc<Paired>>,
    /// For a device or an extra key on `/api`, whose streams would go on showing the workspace.
    pub revoked: Option<CancellationToken>,
}

/// The caller, or the response to give in place of the route's.
pub(crate) fn admit(
    runtime: &Runtime,
    arrival: Arrival,
    request: &Request,
) -> Result<Admitted, Box<Response>> {
    let (settings, headers, path) = (runtime.settings.get(), request.headers(), request.uri().path());
    let refusal = |fault| Box::new(errors::refusal(path, headers, fault));
    runtime.models.check_not_own(headers).map_err(refusal)?;
    let site = Site::checked(&settings, arrival, headers).map_err(refusal)?;
    let (token, local) = (runtime.token.expose(), site.local);

    if (request.method(), path) == (&Method::GET, "/")
        && let Some((_, given)) =
            url::form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes())
                .find(|(name, _)| name == "token")
    {
        if !same(&given, token) {
            return Err(Box::new(pages::sign_in(&site, true, None)));
        }
        let cookie = Cookie::for_token(&site).set(&stand_in(token, &site));
        let headers = [(header::LOCATION, "/".into()), (header::SET_COOKIE, cookie)];
        return Err(Box::new((StatusCode::SEE_OTHER, headers).into_response()));
    }
    let bearer = text(headers, "authorization")
        .and_then(|value| value.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let admitted =
        |via, key, site| Admitted { caller: Caller { via, local, key }, site, device: None, revoked: None };
    let mut lacks_scope = false;
    for given in [bearer.map(|(_, given)| given), text(headers, "x-api-key")].into_iter().flatten() {
        if same(given, token) {
            return Ok(admitted(Via::Program, None, site));
        }
        match runtime.keys.find(given.trim()) {
            Some(grant) if grant.allows(scope_of(path)) => {
                let revoked = path.starts_with("/api/").then(|| grant.revoked.clone());
                return Ok(Admitted { revoked, ..admitted(Via::Program, Some(grant.id.clone()), site) });
            }
            Some(_) => lacks_scope = true,
            None => {}
        }
    }
    if OPEN_PATHS.contains(&path) || ui::is_public(path) || path == "/metrics" && local {
        return Ok(admitted(Via::Browser, None, site));
    }
    if lacks_scope {
        let message = "This key's scopes do not cover that. Make one with the scope that it needs.";
        return Err(refusal(Fault::new(Code::Forbidden, message)));
    }
    if settings.auth_disabled && local || is_signed_in(token, &site, headers) {
        return Ok(admitted(Via::Browser, None, site));
    }
    if let Some(device) = paired_device(runtime, &site, headers) {
        if path.starts_with("/v1/") {
            return Err(refusal(Fault::new(
                Code::Forbidden,
                "A paired device uses the app. /v1 takes a key.",
            )));
        }
        let caller = Caller { via: Via::Device, local: false, key: None };
        return Ok(Admitted { caller, site, revoked: Some(device.revoked.clone()), device: Some(device) });
    }
    if path == "/" {
        // A link from another site arrives without the cookie. Loading the page again from itself brings it.
        let again = (text(headers, "sec-fetch-site") == Some("cross-site")).then_some("/");
        return Err(Box::new(pages::sign_in(&site, false, again.or(site.secure.then_some(pairing::PAGE)))));
    }
    let message = "The key is missing, wrong or revoked. Send one from the app's API screen, or the token from `baleen call access.token`, as a bearer.";
    Err(refusal(Fault::new(Code::Unauthorized, message)))
}

/// A path that no scope names is open only to a key for everything.
fn scope_of(path: &str) -> Scope {
    if path.starts_with("/v1/") { Scope::Models } else { Scope::Everything }
}

fn is_signed_in(token: &str, site: &Site, headers: &HeaderMap) -> bool {
    Cookie::for_token(site).values(headers).any(|given| same(given, &stand_in(token, site)))
}

/// A device's credential counts only over HTTPS.
fn paired_device(runtime: &Runtime, site: &Site, headers: &HeaderMap) -> Option<Arc<Paired>> {
    let cookie = site.secure.then(|| Cookie::for_device(site))?;
    cookie.values(headers).find_map(|secret| runtime.devices.recognise(secret, site.authority()))
}

/// Hashes compare in constant time.
fn same(given: &str, token: &str) -> bool {
    let hash = |text: &str| blake3::hash(text.trim().as_bytes());
    hash(given) == hash(token)
}
