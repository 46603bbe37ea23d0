//! A league's record, to download.

use std::{
    io,
    net::IpAddr,
    sync::{Arc, Weak},
};

use axum::{Extension, body::Body, response::Response};
use bytes::Bytes;
use futures_util::{Stream, stream};
use gnumber_engine::record::{Exporter, Format};
use gnumber_protocol::{Detail, ErrorCode, Refusal};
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
    league::{LeagueHandle, Reader, Span, View},
    model::limits,
    net::Slot,
};

/// A download holds a few pages at most, so they are small.
const PAGE_BYTES: usize = 64 * 1024;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(export)).layer(Extension(Arc::new(Downloads::default())))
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
        Format::Jsonl => "application/x-ndjson",
        Format::Csv => CSV,
        _ => "text/plain; charset=utf-8",
    };
    league.check_whole(&league.view()).await?;
    let name = format!("{}.{}", league.view().info.settings.id, format.extension());
    Ok(attachment(&name, media_type, Body::from_stream(start(&downloads, league, format, slot.peer)?)))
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
            let message = format!(
                "Too many exports are being downloaded: the limit is {}, and {} from one address. Try again in a moment.",
                limits::EXPORTS,
                limits::EXPORTS_PER_ADDRESS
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

/// The league as it is now. The stream fails if it cannot be finished, so that a client never takes a part for the whole.
fn start(
    downloads: &Downloads,
    league: LeagueHandle,
    format: Format,
    peer: IpAddr,
) -> Result<impl Stream<Item = io::Result<Bytes>> + use<>, Refusal> {
    let place = downloads.take_place(peer)?;
    let view = league.view();
    let exporter = Arc::new(Exporter::new(format, view.info.clone(), view.rankings())?);
    let (pieces, mut received) = mpsc::channel(1);
    let export = Export { league: league.clone(), view, exporter, pieces };
    // A task of its own, because nothing would poll the stream of a client that has stopped reading.
    league.services().tasks.spawn(async move {
        export.league.services().stopping.run_until_cancelled(export.run()).await;
        drop(place);
    });
    Ok(stream::poll_fn(move |context| {
        received.poll_recv(context).map(|piece| match piece {
            Some(Piece::Bytes(bytes)) => Some(Ok(bytes)),
            Some(Piece::End) => None,
            None => Some(Err(io::Error::other("the export was abandoned"))),
        })
    }))
}

struct Export {
    league: LeagueHandle,
    view: Arc<View>,
    exporter: Arc<Exporter>,
    pieces: mpsc::Sender<Piece>,
}

impl Export {
    /// Gives up when the client has gone or stalled, or the league cannot be read.
    async fn run(&self) -> Option<()> {
        let send = async |piece| self.pieces.send_timeout(piece, limits::STALL).await.ok();
        let written = |write: fn(&Exporter, &mut Vec<u8>)| {
            let mut out = Vec::new();
            write(&self.exporter, &mut out);
            Piece::Bytes(out.into())
        };
        send(written(Exporter::begin)).await?;
        let mut after = 0;
        while after < self.view.info.played {
            let page = self.page(after).await;
            let (rounds, bytes) = page.inspect_err(|error| tracing::warn!(%error, "an export was cut off")).ok()?;
            send(Piece::Bytes(bytes)).await?;
            after += rounds;
        }
        send(written(Exporter::end)).await?;
        send(Piece::End).await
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
        league::{Actor, Services},
        model::{config::Database, metrics::Metrics},
        registry::Registry,
        store::Store,
    };

    async fn registry_with(settings: Settings) -> (Arc<Registry>, LeagueHandle, TempDir) {
        let (folder, metrics) = (TempDir::new().unwrap(), Arc::new(Metrics::new()));
        let store = Store::open(&Database::Sqlite(folder.path().join("leagues.db")), Arc::clone(&metrics)).await;
        let registry = Registry::open(&Services::new(store.unwrap(), metrics)).await.unwrap();
        let league = registry.create(settings, Vec::new(), &Actor::Organiser).await.unwrap();
        (registry, league, folder)
    }

    #[tokio::test]
    async fn clients_that_stop_reading_lose_their_place_and_get_no_clean_end() {
        let (_registry, league, _folder) = registry_with(Settings::new("class".parse().unwrap())).await;
        let downloads = Downloads::default();
        let from = |host: u8| start(&downloads, league.clone(), Format::Jsonl, [10, 0, 0, host].into());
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
        (settings.rounds, settings.pace_ms, settings.start_when_players) = (400, 0, Some(0));
        settings.bots = vec!["random:count=50".to_owned()];
        let (registry, league, _folder) = registry_with(settings).await;
        league.subscribe().wait_for(|view| view.is_finished()).await.unwrap();
        let mut download = start(&Downloads::default(), league.clone(), Format::Csv, [10, 0, 0, 1].into()).unwrap();
        download.next().await.unwrap().unwrap();
        registry.delete_league(&league, Actor::Organiser).await.unwrap();
        assert!(download.try_collect::<Vec<_>>().await.is_err());
    }
}
