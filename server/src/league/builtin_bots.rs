//! A league's built-in bots. They read the same views as any connection, and think on a blocking thread.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::Duration,
};

use gnumber_bots::{Entrant, Spec};
use gnumber_protocol::{Detail, Numbers, Refusal, Settings, Text, ToText, quoted, text};
use gnumber_sdk::{Rng, Strategy, Window, seeded_rng};
use tokio::{task::spawn_blocking, time::timeout};

use super::{LeagueHandle, Reader, Span, View, command::Command};
use crate::model::{LeagueKind, secret};

/// A league that stands still for this long gives its history's memory back; the store still has it.
const FORGET_AFTER: Duration = Duration::from_secs(30);
const RETRY_AFTER: Duration = Duration::from_millis(500);

/// The bots that the `bots` setting seats, in order of seat.
pub(crate) fn builtin_entrants(settings: &Settings) -> Result<Vec<Entrant>, Refusal> {
    let bad = |cause: Text| Refusal::bad_request(text!("In `bots`: {cause}", cause));
    let parse = |text: &String| match text.parse::<Spec>() {
        Ok(spec) if spec.is_builtin() => Ok(spec),
        Ok(_) => {
            Err(bad(text!("a server seats only built-in bots. Run {text} with `gnumber bot`.", text = quoted(text))))
        }
        Err(error) => Err(bad(error.to_text())),
    };
    let specs = settings.bots.iter().map(parse).collect::<Result<Vec<_>, _>>()?;
    gnumber_bots::lineup(&specs).map_err(|error| bad(error.to_text()))
}

struct Bot {
    /// None once it has panicked.
    strategy: Option<Box<dyn Strategy>>,
    rng: Rng,
}

struct BuiltinBots {
    /// Built-in bots sit first.
    by_seat: Vec<Bot>,
    window: Window,
}

/// Plays every built-in seat until the league ends.
pub(super) async fn play(league: LeagueHandle) {
    let mut views = league.subscribe();
    let Some(mut bots) = BuiltinBots::for_league(&league.view()) else { return };
    loop {
        let view = views.borrow_and_update().clone();
        if view.is_finished() {
            return;
        }
        if bots.seats_to_play(&view).next().is_some() {
            let round = view.info.played + 1;
            let _turn = match view.record.kind {
                LeagueKind::Practice => league.services().practice_turns.acquire().await.ok(),
                _ => None,
            };
            if bots.catch_up(&league, &view).await.is_err() {
                match timeout(RETRY_AFTER, views.changed()).await {
                    Ok(Err(_)) => return,
                    _ => continue,
                }
            }
            let Ok((moves, same_bots)) = spawn_blocking(move || (bots.choose(&view), bots)).await else { return };
            bots = same_bots;
            // If this fails, the league asks again when it can.
            league.send(Command::BuiltinMoves { round, moves }).await.ok();
        }
        let changed = match timeout(FORGET_AFTER, views.changed()).await {
            Ok(changed) => changed,
            Err(_) => {
                bots.window = Window::default();
                views.changed().await
            }
        };
        if changed.is_err() {
            return;
        }
    }
}

impl BuiltinBots {
    fn for_league(view: &View) -> Option<Self> {
        let entrants = builtin_entrants(&view.info.settings)
            .inspect_err(|error| tracing::error!(league = %view.info.settings.id, %error, "its bots cannot play"));
        let seed = view.record.seed.unwrap_or_else(|| u64::from_le_bytes(secret::random_bytes()));
        let bot =
            |(entrant, seat): (Entrant, u64)| Bot { strategy: entrant.strategy().ok(), rng: seeded_rng(seed, seat) };
        let bots: Vec<Bot> = entrants.ok()?.into_iter().zip(0..).map(bot).collect();
        (!bots.is_empty()).then(|| Self { by_seat: bots, window: Window::default() })
    }

    fn seats_to_play<'a>(&self, view: &'a View) -> impl Iterator<Item = usize> + use<'a> {
        let seats = view.seats.all().iter().take(self.by_seat.len()).enumerate();
        let playing = seats.filter(|(_, seat)| seat.is_builtin() && !seat.record.seat.removed);
        playing.map(|(seat, _)| seat).filter(|&seat| view.asks(seat))
    }

    async fn catch_up(&mut self, league: &LeagueHandle, view: &View) -> Result<(), Refusal> {
        while self.window.played() < view.info.played {
            let after = self.window.played().max(view.info.played.saturating_sub(Window::ROUNDS as u64));
            for result in league.results(view, Span::after(after, Detail::Full).by(Reader::Server)).await? {
                self.window.push(result);
            }
        }
        Ok(())
    }

    fn choose(&mut self, view: &View) -> Vec<(usize, Option<Numbers>)> {
        let settings = &view.info.settings;
        let seats = self.seats_to_play(view);
        let mut choose = |seat: usize| {
            let history = self.window.seen_by(seat, view.info.seats, settings);
            let bot = &mut self.by_seat[seat];
            let strategy = bot.strategy.as_mut()?;
            let chosen = catch_unwind(AssertUnwindSafe(|| strategy.choose(&history, &mut bot.rng)));
            if chosen.is_err() {
                tracing::error!(league = %settings.id, seat, "a built-in bot panicked, and passes from now on");
                bot.strategy = None;
            }
            chosen.ok()?.numbers(settings).ok()?
        };
        seats.map(|seat| (seat, choose(seat))).collect()
    }
}

#[cfg(test)]
mod tests {
    use gnumber_engine::league::Order;
    use gnumber_protocol::Name;
    use gnumber_sdk::{History, Move};
    use tokio::time::Instant;

    use super::*;
    use crate::{
        league::{Change, Enrolment, LeagueState},
        model::Actor,
    };

    struct Plays(Option<f64>);

    impl Strategy for Plays {
        fn choose(&mut self, _: &History, _: &mut Rng) -> Move {
            Move::One(self.0.expect("this bot is meant to panic"))
        }
    }

    #[test]
    fn a_panicking_bot_passes_and_the_round_closes_without_it() {
        let seats = ["broken", "sound"].map(|name| Enrolment::builtin(Name::lossy(name)));
        let mut settings = Settings::default();
        settings.pace_ms = 0;
        let mut state =
            LeagueState::create(settings, LeagueKind::Ordinary, None, seats.into(), &Actor::Server).unwrap();
        let now = Instant::now();
        state.apply(Command::Change(Box::new(Change::Order(Order::Start)), Actor::Organiser), now).unwrap();
        let bots =
            [None, Some(5.0)].map(|number| Bot { strategy: Some(Box::new(Plays(number))), rng: seeded_rng(0, 0) });
        let moves = BuiltinBots { by_seat: bots.into(), window: Window::default() }.choose(&state.view(now));
        state.apply(Command::BuiltinMoves { round: 1, moves }, now).unwrap();
        state.tick(now);
        assert_eq!(state.view(now).recent[0].result.numbers, [None, Numbers::try_from(&[5.0][..]).ok()]);
    }
}
