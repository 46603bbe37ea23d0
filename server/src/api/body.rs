//! A request's body, within a limit on its size and on its time.

use std::time::Duration;

use axum::{
    body::{HttpBody, to_bytes},
    extract::{FromRequest, Request},
};
use bytes::Bytes;
use futures_util::TryStreamExt;
use gnumber_protocol::{ErrorCode, Refusal, limits::MESSAGE_BYTES, parse_object, text};
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use super::{Answer, ApiError};
use crate::model::limits;

const DRAIN_FOR: Duration = Duration::from_secs(1);

/// A body of at most `LIMIT` bytes, whatever its `Content-Type` says.
pub(crate) struct Body<const LIMIT: usize = MESSAGE_BYTES>(pub(crate) Bytes);

/// A body that is a JSON object.
pub(crate) struct JsonBody<T>(pub(crate) T);

/// How long a body of this size may take to arrive.
pub(super) fn time_for(bytes: u64) -> Duration {
    limits::STALL + limits::TIME_A_MEBIBYTE * (bytes >> 20) as u32
}

/// Throws a refused request's body away, because most clients read no answer until they have sent it.
pub(super) async fn drain(request: Request, at_most: Duration) {
    let rest = request.into_body().into_data_stream().try_for_each(|_| std::future::ready(Ok(())));
    timeout(at_most, rest).await.ok();
}

impl<const LIMIT: usize, S: Sync> FromRequest<S> for Body<LIMIT> {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &S) -> Answer<Self> {
        let too_large = || {
            let message = match LIMIT >> 20 {
                0 => text!("The body may have {most} bytes. Send less.", most = LIMIT),
                most => text!("The file is larger than {most} MiB, the limit. Leave out what is not needed.", most),
            };
            Refusal::new(ErrorCode::TooLarge, message)
        };
        let size = request.body().size_hint().lower();
        if size > LIMIT as u64 {
            tokio::spawn(drain(request, DRAIN_FOR));
            return Err(too_large().into());
        }
        match timeout(time_for(size), to_bytes(request.into_body(), LIMIT)).await {
            Ok(bytes) => Ok(Self(bytes.map_err(|_| too_large())?)),
            Err(_) => {
                Err(Refusal::bad_request(text!("The body never arrived. Is Content-Length its size in bytes?")).into())
            }
        }
    }
}

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for JsonBody<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> Answer<Self> {
        let Body(bytes): Body = Body::from_request(request, state).await?;
        Ok(Self(parse_object(&bytes)?))
    }
}
