//! Large bodies. Only so many bytes of them are in memory at once, and they are worked on a few at a time.

use std::sync::Arc;

use axum::{
    body::HttpBody,
    extract::{FromRequest, Request},
};
use bytes::Bytes;
use gnumber_protocol::{ErrorCode, Refusal, text};
use tokio_util::sync::CancellationToken;

use super::{Answer, body::Body};
use crate::{
    league::Services,
    net::{Claim, MemoryBudget, Permit},
};

pub(crate) struct Uploads(Arc<MemoryBudget>);

pub(super) struct Received {
    pub(super) bytes: Bytes,
    /// Take it along to the work, which goes on even if the sender hangs up.
    pub(super) permit: Permit,
    /// The body counts against the budget for as long as this is kept.
    pub(super) claim: Claim,
    /// Cancelled if newer uploads need the room.
    pub(super) pushed_out: CancellationToken,
}

pub(super) fn busy() -> Refusal {
    Refusal::new(ErrorCode::RateLimited, text!("The server is reading other files. Try again in a moment."))
}

impl Uploads {
    pub(crate) fn new(most_bytes: usize) -> Self {
        Self(MemoryBudget::new(most_bytes))
    }

    pub(super) async fn receive<const LIMIT: usize>(&self, services: &Services, request: Request) -> Answer<Received> {
        let size = request.body().size_hint().upper().unwrap_or(u64::MAX).min(LIMIT as u64);
        let pushed_out = CancellationToken::new();
        let mut claim = self.0.claim(pushed_out.clone());
        claim.set(size as usize);
        let upload = Body::<LIMIT>::from_request(request, &());
        let Body(bytes) = pushed_out.run_until_cancelled(upload).await.ok_or_else(busy)??;
        let permit = pushed_out.run_until_cancelled(services.cpu.bulk.permit()).await.ok_or_else(busy)?;
        Ok(Received { bytes, permit, claim, pushed_out })
    }
}
