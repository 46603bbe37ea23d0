use gnumber_protocol::{Heat, LeagueInfo, Name, Refusal, State};
use tokio::sync::mpsc;

use super::finish::Finish;

/// How many events a reader may fall behind before it misses some.
const BACKLOG: usize = 4096;

/// Something that happened to a playing bot.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// It has a seat: for the first time, in the next heat of a contest, or again after a lost connection.
    Joined {
        /// The seat's name.
        name: Name,
        /// The league.
        league: Box<LeagueInfo>,
        /// The league's page.
        url: Option<String>,
    },
    /// The league is now in this state.
    State(State),
    /// A round has closed.
    Round {
        /// Counted from 1.
        round: u64,
        /// Its G.
        g: f64,
        /// The bot's rank, unless it joined too late to have seen every round.
        rank: Option<usize>,
        /// How many seats the league has.
        seats: usize,
    },
    /// The server is out of reach or busy, and the bot keeps trying.
    Retrying {
        /// The server, and what went wrong.
        cause: String,
    },
    /// The bot's numbers did not count: they were late, or not legal.
    Refused(Refusal),
    /// The strategy panicked, and sits this round out.
    Panicked {
        /// Counted from 1.
        round: u64,
    },
    /// A contest has no league for the bot yet, and the bot keeps asking.
    AwaitingHeat {
        /// The server's words.
        waiting_for: String,
    },
    /// The bot's league in a contest has ended.
    HeatFinished {
        /// Which heat it was.
        heat: Heat,
        /// How the league ended.
        finish: Box<Finish>,
    },
    /// What the bot's author can learn from the league. Only a client that shows its progress asks for this.
    Debrief {
        /// Plain sentences.
        lines: Vec<String>,
    },
}

/// A bot's events, which end when it does. Outside async code, read them as an iterator.
#[derive(Debug)]
pub struct Events(mpsc::Receiver<Event>);

impl Events {
    /// The next event, or none once the bot has ended.
    pub async fn recv(&mut self) -> Option<Event> {
        self.0.recv().await
    }
}

impl Iterator for Events {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        self.0.blocking_recv()
    }
}

#[derive(Debug, Default)]
pub(super) struct Watchers(Vec<mpsc::Sender<Event>>);

impl Watchers {
    pub(super) fn add(&mut self) -> Events {
        let (sender, receiver) = mpsc::channel(BACKLOG);
        self.0.push(sender);
        Events(receiver)
    }

    /// Never waits, and makes the event only for a reader that has room for it.
    pub(super) fn tell(&self, event: impl Fn() -> Event) {
        for room in self.0.iter().filter_map(|watcher| watcher.try_reserve().ok()) {
            room.send(event());
        }
    }
}
