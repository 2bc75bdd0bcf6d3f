//! Pages for a browser that the app cannot serve. They have no script, and speak both languages.

use axum::body::Body;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};

use crate::body::read_body;
use crate::site::Site;

/// The manifest's share target.
pub(crate) const SHARE_TARGET: &str = "/share";

pub(crate) fn sign_in(site: &Site, wrong_token: bool, go_to: Option<&str>) -> Response {
    let hidden_unless = |shown| if shown { "" } else { "hidden" };
    let refresh = go_to.map(|path| format!(r#"<meta http-equiv="refresh" content="0; url={path}">"#));
    let body = include_str!("pages/sign-in.html")
        .replace("{wrong}", hidden_unless(wrong_token))
        .replace("{pairing}", hidden_unless(site.secure || !site.is_private()));
    page(StatusCode::UNAUTHORIZED, &refresh.unwrap_or_default(), &body)
}

/// Shares are the service worker's to hold. One that gets this far may come from any site, so it is
/// never kept, whoever sent it. The user is told so.
pub(crate) async fn share_missed(share: Body) -> Response {
    drop(read_body(share, 0).await);
    page(StatusCode::FORBIDDEN, "", include_str!("pages/share-missed.html"))
}

fn page(status: StatusCode, head: &str, body: &str) -> Response {
    const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'";
    let page = include_str!("pages/frame.html").replace("{head}", head).replace("{body}", body);
    (status, [(header::CONTENT_SECURITY_POLICY, POLICY)], Html(page)).into_response()
}
