//! Plays a [`Strategy`] on a server, over TCP or HTTP(S).
//!
//! The client saves its token before it joins, reconnects after a drop, a silent link or a restart, fetches the rounds
//! that it missed and skips those that closed meanwhile. Given the id of a contest, it plays every heat. It ends when
//! the league or contest has finished, or with an [`Error`] where retrying cannot help.
//!
//! ```no_run
//! # use gnumber_sdk::{History, Move, Rng, Strategy};
//! # struct MyBot;
//! # impl Strategy for MyBot { fn choose(&mut self, _: &History, _: &mut Rng) -> Move { Move::One(12.5) } }
//! use gnumber_sdk::client::Client;
//!
//! let client = Client::new("tcp://127.0.0.1:6181".parse()?).league("main").name("ada");
//! let finish = client.show_progress().play(MyBot)?;
//! println!("{finish}");
//! # Ok::<(), gnumber_sdk::client::Error>(())
//! ```

mod address;
mod console;
mod error;
mod events;
mod finish;
mod http;
mod lines;
mod past;
mod session;
mod tokens;
mod web;

use std::{io, path::PathBuf, process::ExitCode};

use gnumber_protocol::{Join, LeagueId, Name, PRACTICE_DOOR, PROTOCOL, Token};
use tokio::io::{AsyncRead, AsyncWrite};

pub use self::{
    address::Address,
    error::Error,
    events::{Event, Events},
    finish::Finish,
    tokens::home,
};
use self::{events::Watchers, session::Session, tokens::SavedToken};
use crate::{Strategy, stdio};

/// Plays a whole league as a small program's `main` would: it shows the progress, then the standing or the error.
/// Started as a `cmd:` bot, the program [plays that way](crate::stdio) instead.
///
/// ```no_run
/// # use gnumber_sdk::{History, Move, Rng, Strategy};
/// # struct MyBot;
/// # impl Strategy for MyBot { fn choose(&mut self, _: &History, _: &mut Rng) -> Move { Move::One(12.5) } }
/// fn main() -> std::process::ExitCode {
///     gnumber_sdk::play("http://127.0.0.1:6180", "practice", "ada", MyBot)
/// }
/// ```
pub fn play(server: &str, league: &str, name: &str, strategy: impl Strategy) -> ExitCode {
    let outcome = if stdio::is_wanted() {
        stdio::serve(strategy).map_err(|error| error.to_string())
    } else {
        let client = server.parse().map(|server| Client::new(server).league(league).name(name).show_progress());
        let finish = client.and_then(|client| client.play(strategy));
        finish.map(|finish| console::write_line(io::stdout(), &finish.to_string())).map_err(|error| error.to_string())
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::write_line(io::stderr(), &format!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}

/// Where and as whom to play.
#[derive(Debug)]
#[must_use]
pub struct Client {
    server: Address,
    league: String,
    level: Option<String>,
    name: Option<String>,
    token: Option<Token>,
    code: Option<String>,
    lang: Option<String>,
    seed: Option<u64>,
    saves_token: bool,
    home: Option<PathBuf>,
    shows_progress: bool,
    watchers: Watchers,
}

impl Client {
    /// A client for a practice league on `server`. It still needs a [`name`](Self::name) or a [`token`](Self::token).
    pub fn new(server: Address) -> Self {
        Self {
            server,
            league: PRACTICE_DOOR.to_owned(),
            level: None,
            name: None,
            token: None,
            code: None,
            lang: None,
            seed: None,
            saves_token: true,
            home: None,
            shows_progress: false,
            watchers: Watchers::default(),
        }
    }

    /// Plays in the league, or in every heat of the contest, with this id.
    pub fn league(self, id: impl Into<String>) -> Self {
        Self { league: id.into(), ..self }
    }

    /// Plays a practice league at this level, whatever [`league`](Self::league) says: `gentle`, `class` or `champion`.
    pub fn level(self, level: impl Into<String>) -> Self {
        Self { level: Some(level.into()), ..self }
    }

    /// The name in the rankings. A bot that is started again under the same name returns to its seat.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Takes the seat that has this token, such as one from the organiser. The token is not saved.
    ///
    /// In practice, it brings the rules of that seat's league or contest.
    pub fn token(self, token: impl AsRef<str>) -> Self {
        Self { token: Some(Token::new(token.as_ref().trim())), ..self }
    }

    /// The language of the server's refusals and of the debrief, such as `zh`. The client's own lines stay English.
    pub fn lang(self, tag: impl Into<String>) -> Self {
        Self { lang: Some(tag.into()), ..self }
    }

    /// The league's join code.
    pub fn code(self, code: impl Into<String>) -> Self {
        Self { code: Some(code.into()), ..self }
    }

    /// Seeds the strategy's generator, which otherwise differs from run to run.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Keeps the token under this folder instead of [`home`].
    pub fn home(self, folder: impl Into<PathBuf>) -> Self {
        Self { home: Some(folder.into()), ..self }
    }

    /// Writes no file. The bot still reconnects, but its seat cannot be taken up again once it has ended.
    pub fn save_nothing(self) -> Self {
        Self { saves_token: false, ..self }
    }

    /// Says on stderr what the bot is waiting for, how it is doing, and at the end what to try next. A blocked stderr
    /// does not hold up play.
    pub fn show_progress(self) -> Self {
        Self { shows_progress: true, ..self }
    }

    /// What happens once play begins. Play never waits for the reader: one that falls far behind misses events.
    pub fn events(&mut self) -> Events {
        self.watchers.add()
    }

    /// Plays until the league or contest has finished, blocking this thread.
    ///
    /// # Errors
    /// Only where retrying cannot help.
    ///
    /// # Panics
    /// Inside an async runtime: use [`play_async`](Self::play_async) there.
    pub fn play(self, strategy: impl Strategy) -> Result<Finish, Error> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime.map_err(Error::System)?.block_on(self.play_async(strategy))
    }

    /// Plays until the league or contest has finished.
    ///
    /// The strategy runs on the calling task, so a slow one needs its own thread.
    ///
    /// # Errors
    /// Only where retrying cannot help.
    pub async fn play_async(self, strategy: impl Strategy) -> Result<Finish, Error> {
        let server = self.server.clone();
        if server.is_tcp() {
            return self.play_over(strategy, || lines::connect(&server)).await;
        }
        let link = http::Link::new(&server)?;
        self.seated(strategy, async |session| link.play(session).await).await
    }

    /// Speaks the TCP protocol over the streams that `connect` opens: a tunnel, say, or a simulated network.
    ///
    /// # Errors
    /// Only where retrying cannot help.
    pub async fn play_over<Stream, Connecting>(
        self,
        strategy: impl Strategy,
        connect: impl FnMut() -> Connecting,
    ) -> Result<Finish, Error>
    where
        Stream: AsyncRead + AsyncWrite + Unpin,
        Connecting: Future<Output = io::Result<Stream>>,
    {
        self.seated(strategy, async |session| lines::play(session, connect).await).await
    }

    /// Runs `transport` with this bot's claim on its token, and its console, alive around it.
    async fn seated<S: Strategy>(
        mut self,
        strategy: S,
        transport: impl AsyncFnOnce(Session<S>) -> Result<Finish, Error>,
    ) -> Result<Finish, Error> {
        let league: LeagueId = if self.level.is_some() { PRACTICE_DOOR } else { &self.league }.parse()?;
        let name = self.name.as_deref().map(str::parse::<Name>).transpose()?;
        let (token, _claim) = match (self.token.take(), &self.name) {
            (Some(token), _) => (token, None),
            (None, None) => return Err(Error::Setup("The bot needs a name, or the token of its seat.".to_owned())),
            // Each join to `practice` makes a new league, so there is no seat to come back to.
            (None, Some(name)) if self.saves_token && &*league != PRACTICE_DOOR => {
                let home = self.home.take().map_or_else(home, Ok)?;
                let SavedToken { token, claim } = SavedToken::claim(&home, &self.server, &league, name)?;
                (token, Some(claim))
            }
            (None, Some(_)) => (tokens::fresh()?, None),
        };
        let join = Join {
            league: Some(league.to_string()),
            name: name.map(|name| name.to_string()),
            token: Some(token),
            code: self.code.take(),
            level: self.level.take(),
            lang: self.lang.take(),
            protocol: Some(PROTOCOL),
            debrief: self.shows_progress,
            ..Join::default()
        };
        let run = tokens::fresh()?;
        let seed = self.seed.map_or_else(getrandom::u64, Ok).map_err(tokens::no_randomness)?;

        let console = self.shows_progress.then(|| console::show(self.watchers.add())).transpose()?;
        let outcome = transport(Session::new(strategy, seed, self.server, join, run.expose(), self.watchers)).await;
        if let Some(console) = console {
            console.finish().await;
        }
        outcome
    }
}
