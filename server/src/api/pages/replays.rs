//! Record files for the replay page, read by the one reader that there is. Nothing is kept.

use std::sync::Arc;

use axum::{
    Extension,
    body::HttpBody,
    extract::{FromRequest, Request, State},
    http::header,
    response::IntoResponse,
};
use gnumber_engine::record::Record;
use gnumber_protocol::{ErrorCode, Name, Refusal, RoundResult};
use governor::DefaultDirectRateLimiter;
use serde::Serialize;
use tokio_util::sync::CancellationToken;
use utoipa::ToSchema;

use super::chart_points::ChartPoint;
use crate::{
    api::{Answer, extract::Body},
    league::Services,
    model::{limits, wire::to_json},
    net::{MemoryBudget, off_thread},
};

/// Anyone may send a record, so few are held at once, and few are read in a row.
pub(super) struct Gate {
    uploads: Arc<MemoryBudget>,
    rate: DefaultDirectRateLimiter,
}

impl Gate {
    pub(super) fn new() -> Self {
        Self { uploads: MemoryBudget::new(limits::REPLAY_UPLOAD_BYTES), rate: limits::REPLAY_RATE.limiter() }
    }
}

#[derive(Serialize, ToSchema)]
struct Replay {
    /// By seat.
    names: Vec<Name>,
    /// The league's setting.
    wildcard: f64,
    marks: Vec<ChartPoint>,
    results: Vec<RoundResult>,
}

/// Read a record file, for the replay page
///
/// The body is a JSON Lines export or a classic table, of at most 32 MiB and 100,000 lines. The server keeps nothing.
#[utoipa::path(post, path = "/v1/replays", tag = "pages", request_body(content = String, content_type = "text/plain"),
    responses((status = OK, body = Replay)))]
pub(super) async fn read_record(
    State(services): State<Arc<Services>>,
    Extension(gate): Extension<Arc<Gate>>,
    request: Request,
) -> Answer<impl IntoResponse> {
    let busy = || Refusal::new(ErrorCode::RateLimited, "The server is reading other records. Try again in a moment.");
    gate.rate.check().map_err(|_| busy())?;
    let size = request.body().size_hint().upper().unwrap_or(u64::MAX).min(limits::REPLAY_BYTES as u64);
    let pushed_out = CancellationToken::new();
    let mut claim = gate.uploads.claim(pushed_out.clone());
    claim.set(size as usize);
    let upload = Body::<{ limits::REPLAY_BYTES }>::from_request(request, &());
    let Body(bytes) = pushed_out.run_until_cancelled(upload).await.ok_or_else(busy)??;
    let permit = pushed_out.run_until_cancelled(services.cpu.bulk.permit()).await.ok_or_else(busy)?;
    drop(claim);
    // The permit goes along, since the work does not stop when its sender hangs up.
    let (json, _permit) = off_thread(move || Ok((replay_of(&bytes), permit))).await?;
    Ok(([(header::CONTENT_TYPE, "application/json")], json?))
}

fn replay_of(bytes: &[u8]) -> Result<String, Refusal> {
    // Counted first, because a very short round takes a hundred times its size in memory.
    let count = |end| bytes.iter().filter(|&&byte| byte == end).count();
    if count(b'\n').max(count(b'\r')) > limits::REPLAY_LINES {
        let message =
            format!("The replay page opens records of up to {} lines. Use a shorter one.", limits::REPLAY_LINES);
        return Err(Refusal::new(ErrorCode::TooLarge, message));
    }
    let Record { names, settings, results, .. } =
        Record::parse(bytes).map_err(|error| Refusal::bad_request(error.to_string()))?;
    let marks = results.iter().map(|result| ChartPoint::new(result, None)).collect();
    Ok(to_json(&Replay { names, wildcard: settings.wildcard, marks, results }))
}
