//! The record of a league or of a contest, to download.

use std::{
    io,
    net::IpAddr,
    sync::{Arc, Weak},
};

use axum::{Extension, body::Body, extract::State, response::Response};
use bytes::Bytes;
use futures_util::stream::{self, BoxStream};
use gnumber_engine::{
    contest::file::{self, Line},
    record::{Exporter, Format},
};
use gnumber_protocol::{Detail, ErrorCode, Refusal, text};
use parking_lot::Mutex;
use serde::Deserialize;
use tokio::sync::mpsc;
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::{
    api::{
        Answer, Routes,
        answer::{CSV, attachment},
        extract::{LeaguePath, Query},
    },
    contest::Contest,
    league::{LeagueHandle, Reader, Services, Span, View},
    model::limits,
    net::Slot,
    registry::Registry,
};

/// A download holds a few pages at most, so they are small.
const PAGE_BYTES: usize = 64 * 1024;
const JSON_LINES: &str = "application/x-ndjson";

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(export))
        .routes(routes!(export_contest))
        .layer(Extension(Arc::new(Downloads::default())))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ExportQuery {
    /// `jsonl` (the default), `csv` or `classic`.
    format: Option<String>,
}

/// A league's record
///
/// Every round that has closed so far. `jsonl` has a `league` line, each `result` and a `rankings` line. `csv` has a
/// row for each seat that played each round. `classic` is the table of the classic offline game, and is refused for a
/// league with a wildcard or another factor than 0.618.
#[utoipa::path(get, path = "/v1/leagues/{id}/export", tag = "read", params(LeaguePath, ExportQuery),
    responses((status = OK, description = "The record.",
        content((String = "application/x-ndjson"), (String = "text/csv"), (String = "text/plain")))))]
async fn export(
    Extension(downloads): Extension<Arc<Downloads>>,
    Extension(slot): Extension<Arc<Slot>>,
    league: LeagueHandle,
    Query(query): Query<ExportQuery>,
) -> Answer<Response> {
    let format = query.format.map_or(Ok(Format::Jsonl), |format| format.parse())?;
    let media_type = match format {
        Format::Jsonl => JSON_LINES,
        Format::Csv => CSV,
        _ => "text/plain; charset=utf-8",
    };
    league.check_whole(&league.view()).await?;
    let name = format!("{}.{}", league.view().info.settings.id, format.extension());
    Ok(attachment(
        &name,
        media_type,
        Body::from_stream(start_league(downloads.take_place(slot.peer)?, &league, format)?),
    ))
}

/// The groups whose leagues' records follow a line of a contest's file.
fn leagues_after(line: &Line) -> &[file::Group] {
    if let Line::Heat(heat) = line { &heat.leagues } else { &[] }
}

/// A contest's record
///
/// One file of JSON Lines, from which `gnumber verify` recomputes every league, the deal and the standings.
#[utoipa::path(get, path = "/v1/contests/{id}/export", tag = "read", params(LeaguePath),
    responses((status = OK, description = "The record.", body = String, content_type = "application/x-ndjson")))]
async fn export_contest(
    State(leagues): State<Arc<Registry>>,
    Extension(downloads): Extension<Arc<Downloads>>,
    Extension(slot): Extension<Arc<Slot>>,
    contest: Arc<Contest>,
) -> Answer<Response> {
    let place = downloads.take_place(slot.peer)?;
    let services = &contest.services;
    let view = contest.view();
    let lines = view.file_lines();
    for group in lines.iter().flat_map(leagues_after) {
        let _permit = services.cpu.bulk.permit().await;
        let league = leagues.league(&group.id).await?;
        league.check_whole(&league.view()).await?;
    }
    let write = |output: Output| async move {
        for line in &lines {
            output.write(|out| line.write(out)).await?;
            for group in leagues_after(line) {
                output.league(&Export::new(leagues.league(&group.id).await.ok()?, Format::Jsonl).ok()?).await?;
            }
        }
        Some(output)
    };
    let name = format!("{}.jsonl", view.settings().id);
    Ok(attachment(&name, JSON_LINES, Body::from_stream(start(services, place, write))))
}

/// Who is downloading. A place is free again once its `Arc` is dropped.
#[derive(Default)]
struct Downloads(Mutex<Vec<Weak<IpAddr>>>);

impl Downloads {
    fn take_place(&self, peer: IpAddr) -> Result<Arc<IpAddr>, Refusal> {
        let mut places = self.0.lock();
        places.retain(|place| place.strong_count() > 0);
        let own = places.iter().filter_map(Weak::upgrade).filter(|holder| **holder == peer).count();
        if places.len() >= limits::EXPORTS || own >= limits::EXPORTS_PER_ADDRESS {
            let message = text!(
                "Too many exports are being downloaded: the limit is {most}, and {most_per_address} from one \
                 address. Try again in a moment.",
                most = limits::EXPORTS,
                most_per_address = limits::EXPORTS_PER_ADDRESS
            );
            return Err(Refusal::new(ErrorCode::RateLimited, message));
        }
        let place = Arc::new(peer);
        places.push(Arc::downgrade(&place));
        Ok(place)
    }
}

enum Piece {
    Bytes(Bytes),
    End,
}

/// Where an export is written. It gives up when the client has gone or stalled.
struct Output(mpsc::Sender<Piece>);

/// The stream fails unless `write` finishes, so that a client never takes a part for the whole.
fn start<F: Future<Output = Option<Output>> + Send + 'static>(
    services: &Services,
    place: Arc<IpAddr>,
    write: impl FnOnce(Output) -> F,
) -> BoxStream<'static, io::Result<Bytes>> {
    let (pieces, mut received) = mpsc::channel(1);
    let writing = write(Output(pieces));
    // A task of its own, because nothing would poll the stream of a client that has stopped reading.
    services.tasks.spawn(services.stopping.clone().run_until_cancelled_owned(async move {
        let _place = place;
        writing.await?.send(Piece::End).await
    }));
    Box::pin(stream::poll_fn(move |context| {
        received.poll_recv(context).map(|piece| match piece {
            Some(Piece::Bytes(bytes)) => Some(Ok(bytes)),
            Some(Piece::End) => None,
            None => Some(Err(io::Error::other("the export was abandoned"))),
        })
    }))
}

/// The league as it is now.
fn start_league(
    place: Arc<IpAddr>,
    league: &LeagueHandle,
    format: Format,
) -> Result<BoxStream<'static, io::Result<Bytes>>, Refusal> {
    let export = Export::new(league.clone(), format)?;
    let services = league.services();
    Ok(start(services, place, |output| async move { output.league(&export).await.map(|()| output) }))
}

impl Output {
    async fn send(&self, piece: Piece) -> Option<()> {
        self.0.send_timeout(piece, limits::STALL).await.ok()
    }

    async fn write(&self, write: impl FnOnce(&mut Vec<u8>)) -> Option<()> {
        let mut out = Vec::new();
        write(&mut out);
        self.send(Piece::Bytes(out.into())).await
    }

    async fn league(&self, export: &Export) -> Option<()> {
        self.write(|out| export.exporter.begin(out)).await?;
        let mut after = 0;
        while after < export.view.info.played {
            let page = export.page(after).await;
            let (rounds, bytes) = page.inspect_err(|error| tracing::warn!(%error, "an export was cut off")).ok()?;
            self.send(Piece::Bytes(bytes)).await?;
            after += rounds;
        }
        self.write(|out| export.exporter.end(out)).await
    }
}

struct Export {
    league: LeagueHandle,
    view: Arc<View>,
    exporter: Arc<Exporter>,
}

impl Export {
    fn new(league: LeagueHandle, format: Format) -> Result<Self, Refusal> {
        let view = league.view();
        let exporter = Arc::new(Exporter::new(format, view.info.clone(), view.rankings())?);
        Ok(Self { league, view, exporter })
    }

    async fn page(&self, after: u64) -> Result<(u64, Bytes), Refusal> {
        let _permit = self.league.services().cpu.bulk.permit().await;
        let span = Span { bytes: PAGE_BYTES, ..Span::after(after, Detail::Full).by(Reader::Server) };
        let lines = self.league.result_lines(&self.view, span).await?;
        let rounds = lines.len() as u64;
        let exporter = Arc::clone(&self.exporter);
        let page = self.league.fold_lines(lines, Vec::new(), move |out, result| exporter.round(out, result)).await?;
        Ok((rounds, page.into()))
    }
}

#[cfg(test)]
mod tests {
    use futures_util::{StreamExt, TryStreamExt};
    use gnumber_protocol::Settings;
    use tempfile::TempDir;
    use tokio::time::sleep;

    use super::*;
    use crate::{
        model::{Actor, config::Database, metrics::Metrics},
        store::Store,
    };

    async fn registry_with(settings: Settings) -> (Arc<Registry>, LeagueHandle, TempDir) {
        let folder = TempDir::new().unwrap();
        let metrics = Arc::new(Metrics::new());
        let store = Store::open(&Database::Sqlite(folder.path().join("leagues.db")), Arc::clone(&metrics)).await;
        let registry = Registry::open(&Services::new(store.unwrap(), metrics)).await.unwrap();
        let league = registry.create(settings, None, &Actor::Organiser).await.unwrap();
        (registry, league, folder)
    }

    #[tokio::test]
    async fn clients_that_stop_reading_lose_their_place_and_get_no_clean_end() {
        let (_registry, league, _folder) = registry_with(Settings::new("class".parse().unwrap())).await;
        let downloads = Downloads::default();
        let from = |host: u8| start_league(downloads.take_place([10, 0, 0, host].into())?, &league, Format::Jsonl);
        let mut stalled: Vec<_> = (0..limits::EXPORTS_PER_ADDRESS).map(|_| from(1).unwrap()).collect();
        assert_eq!(from(1).err().unwrap().code, ErrorCode::RateLimited, "one address leaves room for others");
        stalled.extend((limits::EXPORTS_PER_ADDRESS..limits::EXPORTS).map(|_| from(2).unwrap()));
        assert_eq!(from(3).err().unwrap().code, ErrorCode::RateLimited);

        tokio::time::pause();
        sleep(2 * limits::STALL).await;
        tokio::time::resume();
        assert!(stalled.remove(0).try_collect::<Vec<_>>().await.is_err());
        assert_eq!(from(1).unwrap().try_collect::<Vec<_>>().await.unwrap().concat().split(|&b| b == b'\n').count(), 3);
    }

    #[tokio::test]
    async fn an_export_fails_if_its_league_is_deleted_meanwhile() {
        let mut settings = Settings::new("class".parse().unwrap());
        settings.rounds = 400;
        settings.pace_ms = 0;
        settings.start_when_players = Some(0);
        settings.bots = vec!["random:count=50".to_owned()];
        let (registry, league, _folder) = registry_with(settings).await;
        league.subscribe().wait_for(|view| view.is_finished()).await.unwrap();
        let mut download = start_league(Arc::new([10, 0, 0, 1].into()), &league, Format::Csv).unwrap();
        download.next().await.unwrap().unwrap();
        registry.delete_league(&league, Actor::Organiser).await.unwrap();
        assert!(download.try_collect::<Vec<_>>().await.is_err());
    }
}
