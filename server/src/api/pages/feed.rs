//! One task for each league that is being watched. It looks at the league a few times a second, however fast the
//! league runs, and encodes each change once for all its spectators.

use std::{collections::HashMap, sync::Arc, time::Duration};

use axum::extract::ws::Utf8Bytes;
use parking_lot::Mutex;
use tokio::{
    sync::watch,
    time::{Instant, sleep},
};

use super::{
    chart_points,
    frame::{Frame, RecentPoints, encode},
};
use crate::league::{LeagueHandle, Reader, View};

const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// What one spectator, and all of a league's together, should be sent each second. They share the bots' Wi-Fi.
const BYTES_EACH: usize = 100_000;
const BYTES_IN_ALL: usize = 2_000_000;
/// A feed outlives its last spectator by this long, so that a reload need not read the store again.
const LINGER: Duration = Duration::from_secs(10);
/// A new spectator gets the chart points of this many rounds, and of fewer if rounds times seats would pass the second.
const RECENT_ROUNDS: usize = 5000;
const RECENT_NUMBERS: usize = 1_000_000;

/// None until the feed has read the league's past.
pub(super) type Editions = watch::Receiver<Option<Arc<Edition>>>;

/// A frame, with the messages that lead to it from the one before.
pub(super) struct Edition {
    number: u64,
    frame: Frame,
    /// Without and with chart points. The first edition has none.
    steps: Option<[Utf8Bytes; 2]>,
}

impl Edition {
    /// A spectator who kept up shares its message with all the others. One who fell behind gets its own, and misses
    /// no chart point that is still held.
    pub(super) fn since(&self, seen: Option<&Self>, with_points: bool) -> Utf8Bytes {
        match (seen, &self.steps) {
            (Some(seen), Some(steps)) if seen.number + 1 == self.number => steps[usize::from(with_points)].clone(),
            _ => self.frame.since(seen.map(|seen| &seen.frame), with_points),
        }
    }
}

/// The running feeds, by their league's uid.
#[derive(Default)]
pub(super) struct Feeds(Mutex<HashMap<String, watch::Sender<Option<Arc<Edition>>>>>);

impl Feeds {
    /// The channel closes when the league is gone.
    pub(super) fn subscribe(self: &Arc<Self>, league: &LeagueHandle) -> Editions {
        let mut feeds = self.0.lock();
        let sender = feeds.entry(league.view().info.uid.clone()).or_insert_with(|| {
            let sender = watch::Sender::new(None);
            tokio::spawn(Arc::clone(self).run(league.clone(), sender.clone()));
            sender
        });
        let mut editions = sender.subscribe();
        editions.mark_changed();
        editions
    }

    async fn run(self: Arc<Self>, league: LeagueHandle, sender: watch::Sender<Option<Arc<Edition>>>) {
        let uid = league.view().info.uid.clone();
        let mut recent = RecentPoints::default();
        let mut last_watched = Instant::now();
        loop {
            let permit = league.services().cpu.spectating.permit().await;
            let view = league.view();
            extend(&mut recent, &league, &view).await;
            let bytes = publish(&sender, Frame::new(&view, recent.clone()));
            drop(permit);
            sleep(pause(bytes, sender.receiver_count())).await;

            // Under the lock, so that nobody subscribes to a feed that is ending.
            let mut feeds = self.0.lock();
            if sender.receiver_count() > 0 {
                last_watched = Instant::now();
            }
            if league.is_gone() || last_watched.elapsed() > LINGER {
                feeds.remove(&uid);
                return;
            }
        }
    }
}

/// Brings the points up to the view. If the store cannot be read, the board goes on and its charts catch up later.
async fn extend(recent: &mut RecentPoints, league: &LeagueHandle, view: &View) {
    let length = RECENT_ROUNDS.min(RECENT_NUMBERS / view.info.seats.max(1));
    let before_oldest = view.info.played.saturating_sub(length as u64);
    if recent.last < before_oldest {
        *recent = RecentPoints { last: before_oldest, ..RecentPoints::default() };
    }
    while let Ok(page) = chart_points::read(league, view, recent.last, chart_points::PAGE, None, Reader::Server).await
        && let Some(last) = page.last()
    {
        recent.last = last.round;
        recent.points.extend(page.iter().map(encode));
    }
    recent.points.drain(..recent.points.len().saturating_sub(length));
}

/// Publishes the frame unless nothing has changed, and returns the size of its message.
fn publish(sender: &watch::Sender<Option<Arc<Edition>>>, frame: Frame) -> usize {
    let earlier = sender.borrow().clone();
    if earlier.as_ref().is_some_and(|earlier| earlier.frame.is_like(&frame)) {
        return 0;
    }
    let steps = earlier.as_ref().map(|earlier| [false, true].map(|marks| frame.since(Some(&earlier.frame), marks)));
    let bytes = steps.as_ref().map_or(0, |[_, with_points]| with_points.len());
    let number = earlier.map_or(0, |earlier| earlier.number + 1);
    sender.send_replace(Some(Arc::new(Edition { number, frame, steps })));
    bytes
}

fn pause(bytes: usize, spectators: usize) -> Duration {
    let seconds = (bytes as f64 / BYTES_EACH as f64).max((bytes * spectators) as f64 / BYTES_IN_ALL as f64);
    Duration::from_secs_f64(seconds).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn updates_slow_down_with_their_size_and_their_audience() {
        let ms = |bytes, spectators| pause(bytes, spectators).as_millis();
        assert_eq!(ms(1000, 1), 100);
        assert_eq!(ms(25_000, 1), 250);
        assert_eq!(ms(5000, 200), 500);
        assert_eq!(ms(500_000, 2000), 2000);
    }
}
