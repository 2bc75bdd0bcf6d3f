//! Revoking a key or a device ends the uploads, downloads and streams that it has open.

use axum::Router;
use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use baleen_store::{Code, Fault};
use futures_util::StreamExt;
use tokio_util::sync::CancellationToken;
use tower_service::Service;

use crate::errors::ApiError;

pub(crate) async fn answer_until(
    revoked: CancellationToken,
    mut router: Router,
    request: Request,
) -> Response {
    let Some(Ok(response)) = revoked.run_until_cancelled(router.call(request)).await else {
        return ApiError(Fault::new(Code::Unauthorized, "This key or device was revoked.")).into_response();
    };
    response.map(|body| match body.size_hint().exact() {
        Some(_) => body,
        None => Body::from_stream(body.into_data_stream().take_until(revoked.cancelled_owned())),
    })
}
