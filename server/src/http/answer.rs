//! Answers that every route shares.

use axum::{
    Extension, Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use gnumber_protocol::{Refusal, ServerMessage};
use serde::Serialize;

use crate::wire::{self, to_json};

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
pub(crate) fn raw_refusal(refusal: Refusal) -> Vec<u8> {
    let (status, body) = (status_of(&refusal), wire::line(&ServerMessage::Error(refusal)));
    let head = format!(
        "HTTP/1.1 {status}\r\ncontent-type: application/json\r\ncontent-length: {}\r\nconnection: close\r\n\r\n",
        body.len()
    );
    [head.as_bytes(), &body].concat()
}

/// An empty object.
#[derive(Serialize, utoipa::ToSchema)]
pub(crate) struct Done {}

/// The object `fields` with one more, `results`, made of lines that are already encoded.
pub(super) fn with_results(fields: &impl Serialize, lines: &[Bytes]) -> Response {
    let mut body = to_json(fields).into_bytes();
    body.pop();
    body.reserve(lines.iter().map(Bytes::len).sum::<usize>() + 16);
    body.extend(br#","results":["#);
    for line in lines {
        body.extend(line.trim_ascii_end());
        body.push(b',');
    }
    body.pop_if(|last| *last == b',');
    body.extend(b"]}");
    ([(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))], body).into_response()
}
