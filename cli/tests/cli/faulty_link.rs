//! The SDK against the real server and store, through a link that fails as a seed says.
//!
//! The server's store runs on threads that no simulated clock can govern, so only the bot's side is simulated. Its
//! clock stands still while the link works, and jumps to its next timeout while the link is down.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    io,
    net::SocketAddr,
    sync::{Arc, Mutex, mpsc},
    thread,
};

use gnumber_sdk::{History, Move, Rng, RngExt, Strategy, client::Client, seeded_rng};
use serde_json::json;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream},
    net::TcpStream,
};

use crate::support::Served;

const ROUNDS: u64 = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Mishap {
    LostWelcome,
    LostSubmission,
    LostAcknowledgement,
    CutResult,
    /// Both ends stay open, and nothing passes.
    HalfOpen,
    /// The same, and new connections get no answer for a while.
    Partition,
}

impl Mishap {
    const ALL: [Self; 6] = [
        Self::LostWelcome,
        Self::LostSubmission,
        Self::LostAcknowledgement,
        Self::CutResult,
        Self::HalfOpen,
        Self::Partition,
    ];

    /// The type of the message that it strikes.
    fn victim(self) -> &'static str {
        match self {
            Self::LostWelcome => "welcome",
            Self::LostSubmission | Self::Partition => "submit",
            Self::LostAcknowledgement => "accepted",
            Self::CutResult => "result",
            Self::HalfOpen => "round",
        }
    }
}

/// One bot's network.
struct Network {
    server: SocketAddr,
    rng: Rng,
    /// Those to come, last first, each with how many of its victims it spares.
    plan: Vec<(Mishap, u32)>,
    unanswered_connections: u32,
}

impl Network {
    fn new(server: SocketAddr, mut rng: Rng) -> Self {
        let mut plan = BTreeMap::new();
        for mishap in Mishap::ALL.into_iter().chain(Mishap::ALL) {
            // A connection has only one welcome.
            let spared = if mishap == Mishap::LostWelcome { 0 } else { rng.random_range(0..3) };
            plan.insert(rng.random::<u64>(), (mishap, spared));
        }
        Self { server, rng, plan: plan.into_values().collect(), unanswered_connections: 0 }
    }

    fn connect(&mut self) -> Option<DuplexStream> {
        if self.unanswered_connections > 0 {
            self.unanswered_connections -= 1;
            return None;
        }
        let (near, far) = tokio::io::duplex(1 << 16);
        let mishap = self.plan.pop();
        if matches!(mishap, Some((Mishap::Partition, _))) {
            self.unanswered_connections = self.rng.random_range(1..20);
        }
        // A paused clock does not jump while a blocking task runs.
        let (stopped_clock, release) = mpsc::channel::<()>();
        tokio::task::spawn_blocking(move || release.recv());
        tokio::spawn(relay(far, self.server, mishap, stopped_clock));
        Some(near)
    }
}

async fn relay(
    bot: DuplexStream,
    server: SocketAddr,
    mut mishap: Option<(Mishap, u32)>,
    stopped_clock: mpsc::Sender<()>,
) -> io::Result<()> {
    let mut bot = BufReader::new(bot).lines();
    let mut server = BufReader::new(TcpStream::connect(server).await?).lines();
    loop {
        let (line, is_for_bot) = tokio::select! {
            line = bot.next_line() => (line?, false),
            line = server.next_line() => (line?, true),
        };
        let line = line.ok_or(io::ErrorKind::UnexpectedEof)? + "\n";
        match mishap.as_mut().filter(|(kind, _)| line.starts_with(&format!(r#"{{"type":"{}""#, kind.victim()))) {
            Some((Mishap::HalfOpen | Mishap::Partition, 0)) => {
                drop(stopped_clock);
                return std::future::pending().await;
            }
            Some((Mishap::CutResult, 0)) => return bot.get_mut().write_all(&line.as_bytes()[..line.len() / 2]).await,
            Some((_, 0)) => return Ok(()),
            Some((_, spared)) => *spared -= 1,
            None => {}
        }
        if is_for_bot {
            bot.get_mut().write_all(line.as_bytes()).await?;
        } else {
            server.get_mut().write_all(line.as_bytes()).await?;
        }
    }
}

/// Plays a new number each time that it is asked, and notes the round, the history's length and the number.
struct Diarist(Arc<Mutex<Vec<(u64, usize, f64)>>>);

impl Strategy for Diarist {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        let number = rng.random_range(1.0..99.0);
        self.0.lock().expect("no panic").push((history.round(), history.results().len(), number));
        Move::One(number)
    }
}

/// Gives the bot's seat and its diary.
fn play(server: SocketAddr, league: &str, seed: u64, bot: u64) -> (usize, Vec<(u64, usize, f64)>) {
    let network = RefCell::new(Network::new(server, seeded_rng(seed, bot)));
    let diary = Arc::default();
    let connect = || async {
        let connection = network.borrow_mut().connect();
        match connection {
            Some(connection) => Ok(connection),
            None => std::future::pending().await,
        }
    };
    let address = format!("tcp://{server}").parse().expect("an address");
    let client = Client::new(address).league(league).name(format!("bot {bot}")).seed(100 * seed + bot).save_nothing();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().start_paused(true).build();
    let finish = runtime.expect("a runtime").block_on(client.play_over(Diarist(Arc::clone(&diary)), connect));
    assert_eq!(network.borrow().plan, [], "seed {seed}: the league ended before these mishaps");
    let diary = diary.lock().expect("no panic").clone();
    (finish.unwrap_or_else(|error| panic!("seed {seed}: {error}")).seat, diary)
}

#[test]
fn no_mishap_costs_a_round_a_result_or_a_seat() {
    let server = Served::start(&[]);
    for seed in 0..6 {
        let league = &format!("seed-{seed}");
        let tcp = server.tcp;
        server.create(
            json!({"id": league, "rounds": ROUNDS, "start_when_players": 3, "pace_ms": 0, "deadline_ms": 600_000}),
        );
        let bots = thread::scope(|scope| {
            [0, 1, 2].map(|bot| scope.spawn(move || play(tcp, league, seed, bot))).map(|bot| bot.join().unwrap())
        });
        let results = server.get(&format!("/v1/leagues/{league}/rounds"));
        assert_eq!(server.get(&format!("/v1/leagues/{league}"))["seats"], 3, "seed {seed}");
        assert_eq!(bots.iter().map(|bot| bot.0).collect::<BTreeSet<_>>().len(), 3, "seed {seed}");
        for (seat, diary) in bots {
            let stored = |past: usize| results["results"][past]["numbers"][seat][0].as_f64().unwrap_or(f64::NAN);
            let expected: Vec<_> = (0..ROUNDS as usize).map(|past| (past as u64 + 1, past, stored(past))).collect();
            assert_eq!(diary, expected, "seed {seed}");
        }
    }
}
