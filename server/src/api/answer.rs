//! Answers that every route shares.

use axum::{
    Extension,
    body::Body,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use gnumber_protocol::{Refusal, ServerMessage};
use serde::Serialize;

use super::Json;
use crate::model::wire::{self, to_json};

pub(super) const CSV: &str = "text/csv; charset=utf-8";

pub(crate) type Answer<T> = Result<T, ApiError>;

/// A refusal, as an HTTP answer. It is also left in the answer's extensions, for the connection to count and throttle.
pub(crate) struct ApiError(Refusal);

impl<E: Into<Refusal>> From<E> for ApiError {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

fn status_of(refusal: &Refusal) -> StatusCode {
    StatusCode::from_u16(refusal.code.http_status()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let status = status_of(&self.0);
        let mut response = (status, Extension(self.0.clone()), Json(ServerMessage::Error(self.0))).into_response();
        let (name, value) = match status {
            StatusCode::UNAUTHORIZED => (header::WWW_AUTHENTICATE, "Bearer"),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => (header::RETRY_AFTER, "1"),
            _ => return response,
        };
        response.headers_mut().insert(name, HeaderValue::from_static(value));
        response
    }
}

/// A whole HTTP answer, for a connection that the router never sees.
pub(crate) fn http_refusal(refusal: Refusal) -> Vec<u8> {
    let status = status_of(&refusal);
    let body = wire::line(&ServerMessage::Error(refusal));
    let head = format!(
        "HTTP/1.1 {status}\r\ncontent-type: application/json\r\ncontent-length: {}\r\nconnection: close\r\n\r\n",
        body.len()
    );
    [head.as_bytes(), &body].concat()
}

/// An `error` line, for a connection that is not served.
pub(crate) fn line_refusal(refusal: Refusal) -> Vec<u8> {
    wire::line(&ServerMessage::Error(refusal)).into()
}

/// A file to save. `name` must need no escaping, as an id does not.
pub(super) fn attachment(name: &str, media_type: &str, body: impl Into<Body>) -> Response {
    let disposition = format!("attachment; filename=\"{name}\"");
    ([(header::CONTENT_TYPE, media_type), (header::CONTENT_DISPOSITION, &disposition)], body.into()).into_response()
}

/// An empty object.
#[derive(Serialize, utoipa::ToSchema)]
pub(crate) struct Done {}

/// An answer whose empty list of `results` is filled with lines that are already encoded.
pub(super) fn with_results(answer: &impl Serialize, lines: &[Bytes]) -> Response {
    const LIST: &str = r#""results":["#;
    let empty = to_json(answer);
    let (head, tail) = empty.split_at(empty.find(LIST).expect("the answer has results") + LIST.len());
    let mut body = Vec::with_capacity(empty.len() + lines.iter().map(Bytes::len).sum::<usize>());
    body.extend(head.as_bytes());
    for line in lines {
        body.extend(line.trim_ascii_end());
        body.push(b',');
    }
    body.pop_if(|last| *last == b',');
    body.extend(tail.as_bytes());
    ([(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))], body).into_response()
}
