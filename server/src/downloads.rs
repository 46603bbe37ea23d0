//! Reading whole leagues, at a pace that the leagues in play do not feel.

use std::{
    io,
    net::IpAddr,
    sync::{Arc, Weak},
};

use bytes::Bytes;
use futures_util::{Stream, stream};
use gnumber_engine::record::{Exporter, Format};
use gnumber_protocol::{Detail, ErrorCode, Refusal, RoundResult};
use tokio::{
    sync::{Mutex, mpsc},
    task::spawn_blocking,
    time::{Instant, sleep},
};

use crate::{
    class::grades::Closeness,
    hub::Hub,
    league::{LeagueHandle, Reader, Span, View},
    limits,
    store::StoreError,
};

/// A download holds a few pages at most, so they are small.
const PAGE_BYTES: usize = 64 * 1024;

pub(crate) struct Downloads {
    /// Who is downloading. A place is free again once its `Arc` is dropped.
    places: parking_lot::Mutex<Vec<Weak<IpAddr>>>,
    /// All exports take turns, a page each, so together they use one of the store's readers and half a core.
    turn: Mutex<()>,
}

impl Downloads {
    pub(crate) fn new() -> Self {
        Self { places: parking_lot::Mutex::default(), turn: Mutex::default() }
    }

    fn take_place(&self, peer: IpAddr) -> Result<Arc<IpAddr>, Refusal> {
        let mut places = self.places.lock();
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
pub(crate) fn export(
    hub: &Arc<Hub>,
    league: LeagueHandle,
    format: Format,
    peer: IpAddr,
) -> Result<impl Stream<Item = io::Result<Bytes>> + use<>, Refusal> {
    let place = hub.downloads.take_place(peer)?;
    let view = league.view();
    let exporter = Arc::new(Exporter::new(format, view.info.clone(), view.rankings())?);
    let (pieces, mut received) = mpsc::channel(1);
    let export = Export { hub: Arc::clone(hub), league, view, format, exporter, pieces };
    // A task of its own, because nothing would poll the stream of a client that has stopped reading.
    hub.services.tasks.spawn(async move {
        export.hub.services.stopping.run_until_cancelled(export.run()).await;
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
    hub: Arc<Hub>,
    league: LeagueHandle,
    view: Arc<View>,
    format: Format,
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
        let _turn = self.hub.downloads.turn.lock().await;
        let began = Instant::now();
        let span = Span { bytes: PAGE_BYTES, ..Span::after(after, Detail::Full).by(Reader::Server) };
        let lines = self.league.result_lines(&self.view, span).await?;
        let rounds = lines.len() as u64;
        let page = if self.format == Format::Jsonl {
            // Rounds are stored as these very lines.
            lines.concat()
        } else {
            let exporter = Arc::clone(&self.exporter);
            fold(lines, Vec::new(), move |out, result| exporter.round(out, result)).await?
        };
        sleep(began.elapsed()).await;
        Ok((rounds, page.into()))
    }
}

/// Goes through every round of `view`. Only the organiser asks for it, so it need not take turns.
pub(crate) async fn closeness(league: &LeagueHandle, view: &View) -> Result<Closeness, Refusal> {
    let (mut closeness, mut after) = (Closeness::default(), 0);
    while after < view.info.played {
        let lines = league.result_lines(view, Span::after(after, Detail::Full).by(Reader::Server)).await?;
        after += lines.len() as u64;
        closeness = fold(lines, closeness, Closeness::record).await?;
    }
    Ok(closeness)
}

/// Parses `result` lines and adds each to `total`, off the async threads.
async fn fold<T: Send + 'static>(
    lines: Vec<Bytes>,
    mut total: T,
    add: impl Fn(&mut T, &RoundResult) + Send + 'static,
) -> Result<T, Refusal> {
    off_thread(move || {
        for line in lines {
            add(&mut total, &serde_json::from_slice(&line).map_err(|error| StoreError::Damaged(error.to_string()))?);
        }
        Ok(total)
    })
    .await
}

/// Runs work that would hold up an async thread.
pub(crate) async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    spawn_blocking(work).await.map_err(|_| StoreError::Closed)?
}

#[cfg(test)]
mod tests {
    use futures_util::{StreamExt, TryStreamExt};
    use gnumber_protocol::{Settings, Token};
    use tempfile::TempDir;

    use super::*;
    use crate::{Addresses, Config, Database};

    async fn hub_with(settings: Settings) -> (Arc<Hub>, LeagueHandle, TempDir) {
        let folder = TempDir::new().unwrap();
        let config = Config::new(Database::Sqlite(folder.path().join("leagues.db")), Token::new("organiser"));
        let hub = Hub::open(&config, Addresses::new(config.http, config.tcp, None)).await.unwrap();
        let league = hub.create(settings, Vec::new()).await.unwrap();
        (hub, league, folder)
    }

    #[tokio::test]
    async fn clients_that_stop_reading_lose_their_place_and_get_no_clean_end() {
        let (hub, league, _folder) = hub_with(Settings::new("class".parse().unwrap())).await;
        let from = |host: u8| export(&hub, league.clone(), Format::Jsonl, [10, 0, 0, host].into());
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
        let (hub, league, _folder) = hub_with(settings).await;
        league.subscribe().wait_for(|view| view.is_finished()).await.unwrap();
        let mut download = export(&hub, league.clone(), Format::Csv, [10, 0, 0, 1].into()).unwrap();
        download.next().await.unwrap().unwrap();
        hub.delete(league, crate::league::Actor::Organiser).await.unwrap();
        assert!(download.try_collect::<Vec<_>>().await.is_err());
    }
}
