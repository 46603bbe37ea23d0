//! Record files for the replay page, read by the one reader that there is. Nothing is kept.

use std::{convert::Infallible, sync::Arc};

use axum::{
    Extension, body,
    extract::{Request, State},
    http::header,
    response::IntoResponse,
};
use futures_util::{StreamExt, stream};
use gnumber_engine::record::{Format, RecordText};
use gnumber_protocol::{ErrorCode, Name, Refusal, RoundResult, Standing, ToText, text};
use gnumber_sheets::answers::is_table;
use governor::DefaultDirectRateLimiter;
use serde::Serialize;
use tokio::sync::mpsc;
use utoipa::ToSchema;

use super::chart_points::ChartPoint;
use crate::{
    api::{
        Answer, Members, Uploads,
        extract::{Bearer, LeaguePath, OwnTry, SeatPath, TryPath},
        uploads::{Received, busy},
    },
    league::Services,
    model::{limits, wire::to_json},
    net::off_thread,
};

/// The answer can be six times the size of the file, so it is written in pieces, as they are sent.
const PIECE_BYTES: usize = 32 * 1024;

/// Anyone may send a record, so few are held at once, and few are read in a row.
pub(super) struct Records {
    uploads: Uploads,
    rate: DefaultDirectRateLimiter,
}

impl Records {
    pub(super) fn new() -> Self {
        Self { uploads: Uploads::new(limits::REPLAY_UPLOAD_BYTES), rate: limits::REPLAY_RATE.limiter() }
    }

    pub(super) async fn receive<const LIMIT: usize>(&self, services: &Services, request: Request) -> Answer<Received> {
        self.rate.check().map_err(|_| busy())?;
        self.uploads.receive::<LIMIT>(services, request).await
    }
}

#[derive(Serialize, ToSchema)]
struct Head {
    /// By seat.
    names: Vec<Name>,
    /// Whether the file is a classic table, which has no points: those here come from classic scoring.
    table: bool,
    /// The league's settings.
    rounds: u64,
    wildcard: f64,
    /// The sums of the results.
    rankings: Vec<Standing>,
}

/// A record, with its rounds both whole and as the charts want them.
#[derive(Serialize, ToSchema)]
struct Replay {
    #[serde(flatten)]
    head: Head,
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
    State(members): State<Arc<Members>>,
    Extension(records): Extension<Arc<Records>>,
    Bearer(token): Bearer,
    request: Request,
) -> Answer<impl IntoResponse> {
    members.admit(token).await?;
    let upload = records.receive::<{ limits::REPLAY_BYTES }>(&services, request);
    let Received { bytes, permit, claim, pushed_out, .. } = upload.await?;
    let (record, head) = off_thread(move || read(&bytes).inspect(|_| drop(permit))).await?;

    let (sender, mut received) = mpsc::channel(1);
    // A task of its own, because nothing would poll the stream of a client that has stopped reading.
    tokio::spawn(pushed_out.run_until_cancelled_owned(async move {
        let _claim = claim;
        let mut parts = json_parts(&record, &head).peekable();
        while parts.peek().is_some() {
            let mut piece = String::new();
            let permit = services.cpu.bulk.permit().await;
            while piece.len() < PIECE_BYTES
                && let Some(part) = parts.next()
            {
                piece.push_str(&part);
            }
            drop(permit);
            if sender.send_timeout(piece, limits::STALL).await.is_err() {
                return;
            }
        }
    }));
    let pieces = stream::poll_fn(move |context| received.poll_recv(context)).map(Ok::<_, Infallible>);
    Ok(([(header::CONTENT_TYPE, "application/json")], body::Body::from_stream(pieces)))
}

fn read(bytes: &[u8]) -> Result<(RecordText, Head), Refusal> {
    // The page holds every round in the browser's memory.
    let count = |end| bytes.iter().filter(|&&byte| byte == end).count();
    if count(b'\n').max(count(b'\r')) > limits::REPLAY_LINES {
        let message = text!(
            "The replay page opens records of up to {most} lines. Use a shorter one.",
            most = limits::REPLAY_LINES
        );
        return Err(Refusal::new(ErrorCode::TooLarge, message));
    }
    let record = RecordText::parse(bytes).map_err(|error| {
        if is_table(bytes) {
            Refusal::bad_request(text!("This is no record. A table of answers goes to /v1/debriefs.")).because("table")
        } else {
            Refusal::bad_request(error.to_text())
        }
    })?;
    let outline = &record.outline;
    let rankings = record.rankings();
    let names = outline.names.clone();
    let table = outline.format == Format::Classic;
    let head = Head { names, table, rounds: outline.settings.rounds, wildcard: outline.settings.wildcard, rankings };
    Ok((record, head))
}

/// The JSON of a [`Replay`], a round at a time.
fn json_parts(record: &RecordText, head: &Head) -> impl Iterator<Item = String> + Send {
    let mut head = to_json(head);
    head.pop();
    let item = |round, json| if round == 1 { json } else { format!(",{json}") };
    let marks = record.results().map(move |result| item(result.round, to_json(&ChartPoint::new(&result, None))));
    let results = record.results().map(move |result| item(result.round, to_json(&result)));
    let text = |text: &str| [text.to_owned()];
    [head + ",\"marks\":["].into_iter().chain(marks).chain(text("],\"results\":[")).chain(results).chain(text("]}"))
}

/// The first league of a try, for the replay page
#[utoipa::path(get, path = "/v1/contests/{id}/players/{seat}/tries/{uid}/replay", tag = "pages",
    params(LeaguePath, SeatPath, TryPath), security(("player" = []), ("organiser" = [])),
    responses((status = OK, body = Replay)))]
pub(super) async fn replay_try(OwnTry { contest, seat, uid }: OwnTry) -> Answer<impl IntoResponse> {
    let bytes = contest.first_league_of_try(seat, uid).await?.record()?;
    let permit = contest.services.cpu.bulk.permit().await;
    let json = off_thread(move || {
        let _permit = permit;
        let (record, head) = read(&bytes)?;
        Ok(String::from_iter(json_parts(&record, &head)))
    });
    Ok(([(header::CONTENT_TYPE, "application/json")], json.await?))
}
