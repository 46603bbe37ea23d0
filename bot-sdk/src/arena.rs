//! Leagues played offline, by the server's own rules.

use std::{
    panic, thread,
    time::{Duration, Instant},
};

use gnumber_engine::{Standings, draw_wildcard, settle};
use gnumber_protocol::{Name, Numbers, Refusal, RoundResult, Settings};

use crate::{Fault, Report, Rng, Strategy, Window, seeded_rng, sparring};

/// Seats draw from the streams counted up from 0.
const WILDCARD_STREAM: u64 = u64::MAX;
/// Seats that answer within this are asked one after another, since starting a thread would cost more than it saves.
const QUICK_ANSWER: Duration = Duration::from_millis(2);

/// A league without a server. The same seed and the same strategies give the same league.
///
/// ```
/// # use gnumber_sdk::{Arena, History, Move, Rng, Strategy};
/// # struct MyBot;
/// # impl Strategy for MyBot {
/// #     fn choose(&mut self, history: &History, _rng: &mut Rng) -> Move {
/// #         Move::One(history.last_g().unwrap_or(20.0))
/// #     }
/// # }
/// let report = Arena::sparring(1).with("mine", MyBot).play();
/// assert!(report.of("mine").rank <= 5, "{report}");
/// ```
pub struct Arena {
    settings: Settings,
    seed: u64,
    seats: Vec<Seat>,
    window: Window,
    standings: Standings,
    wildcard_rng: Rng,
}

struct Seat {
    name: Name,
    strategy: Box<dyn Strategy>,
    rng: Rng,
    /// Whether it spends its time waiting, as for another program.
    waits: bool,
    has_own_thread: bool,
    refused: u64,
    first_refusal: Option<(u64, Refusal)>,
}

impl Seat {
    #[inline]
    fn play(&mut self, seat: usize, seats: usize, window: &Window, settings: &Settings) -> Option<Numbers> {
        let history = window.seen_by(seat, seats, settings);
        let asked = self.waits.then(Instant::now);
        let chosen = self.strategy.choose(&history, &mut self.rng);
        self.has_own_thread = asked.is_some_and(|asked| asked.elapsed() > QUICK_ANSWER);
        chosen.numbers(settings).unwrap_or_else(|refusal| {
            self.refused += 1;
            self.first_refusal.get_or_insert((history.round(), refusal));
            None
        })
    }
}

impl Arena {
    /// An arena with no seats yet.
    pub fn new(settings: Settings, seed: u64) -> Self {
        let window = Window::default();
        let standings = Standings::default();
        let wildcard_rng = Self::wildcard_rng(seed);
        Self { settings, seed, seats: Vec::new(), window, standings, wildcard_rng }
    }

    /// What an arena with this seed draws its wildcards from, so that a server can play the same league.
    #[doc(hidden)]
    pub fn wildcard_rng(seed: u64) -> Rng {
        seeded_rng(seed, WILDCARD_STREAM)
    }

    /// The default league, with ten simple opponents seated. The crate `gnumber-bots` has stronger ones.
    pub fn sparring(seed: u64) -> Self {
        Self::new(Settings::default(), seed).with_sparring_partners()
    }

    /// Seats the ten opponents of [`Arena::sparring`].
    #[must_use]
    pub fn with_sparring_partners(mut self) -> Self {
        for (name, partner) in sparring::PARTNERS {
            self = self.with(name, partner);
        }
        self
    }

    /// Gives `strategy` the next seat.
    #[must_use]
    pub fn with(self, name: &str, strategy: impl Strategy + 'static) -> Self {
        self.with_boxed(name, Box::new(strategy), false)
    }

    /// Gives the next seat to a strategy that spends its time waiting, as for another program. Those that took long
    /// in the last round choose side by side in the next, and all of them do in the first.
    #[must_use]
    pub fn with_slow(self, name: &str, strategy: impl Strategy + 'static) -> Self {
        self.with_boxed(name, Box::new(strategy), true)
    }

    fn with_boxed(mut self, name: &str, strategy: Box<dyn Strategy>, waits: bool) -> Self {
        let name = Name::lossy(name);
        let rng = seeded_rng(self.seed, self.seats.len() as u64);
        self.seats.push(Seat { name, strategy, rng, waits, has_own_thread: waits, refused: 0, first_refusal: None });
        self
    }

    /// Plays as many rounds as the settings say. An endless league has to be played by [`Arena::play_round`].
    pub fn play(mut self) -> Report {
        for _ in 0..self.settings.rounds {
            self.play_round();
        }
        self.report()
    }

    /// Plays one round. A seat with an illegal number misses it, and a round that every seat misses has no result.
    pub fn play_round(&mut self) -> Option<&RoundResult> {
        let numbers = self.ask_everyone();
        let wildcard = draw_wildcard(&self.settings, &mut self.wildcard_rng);
        let result = settle(&self.settings, self.window.played() + 1, numbers, wildcard)?;
        self.standings.record(&result);
        self.window.push(result);
        self.window.seen_by(0, 0, &self.settings).last()
    }

    /// Plays a recorded round again. Seats that played in it keep their numbers, and the others play as their strategies
    /// choose. The result is scored with the new G, but strategies go on to see `recorded`, which is what its players
    /// reacted to.
    pub fn replay_round(&mut self, recorded: &RoundResult) -> Option<RoundResult> {
        self.replay_round_in_seat(recorded, None)
    }

    /// As [`Arena::replay_round`], but what the strategy in the seat `taken` chooses counts in place of its recorded numbers.
    pub fn replay_round_in_seat(&mut self, recorded: &RoundResult, taken: Option<usize>) -> Option<RoundResult> {
        let kept = |seat| recorded.numbers_of(seat).filter(|_| taken != Some(seat));
        let numbers = self.ask_everyone().into_iter().enumerate().map(|(seat, chosen)| kept(seat).or(chosen)).collect();
        self.window.push(recorded.clone());
        let result = settle(&self.settings, recorded.round, numbers, recorded.wildcard)?;
        self.standings.record(&result);
        Some(result)
    }

    fn ask_everyone(&mut self) -> Vec<Option<Numbers>> {
        let count = self.seats.len();
        let window = &self.window;
        let settings = &self.settings;
        let play = move |(index, seat): (usize, &mut Seat)| seat.play(index, count, window, settings);
        if !self.seats.iter().any(|seat| seat.has_own_thread) {
            return self.seats.iter_mut().enumerate().map(play).collect();
        }
        let mut numbers = vec![None; count];
        let (slow, quick): (Vec<_>, Vec<_>) =
            self.seats.iter_mut().enumerate().partition(|(_, seat)| seat.has_own_thread);
        thread::scope(|scope| {
            let threads: Vec<_> = slow.into_iter().map(|seat| (seat.0, scope.spawn(move || play(seat)))).collect();
            for (index, seat) in quick {
                numbers[index] = play((index, seat));
            }
            for (index, thread) in threads {
                numbers[index] = thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
            }
        });
        numbers
    }

    /// How things stand.
    pub fn report(&self) -> Report {
        let mut rankings = self.standings.rankings(self.seats.iter().map(|seat| seat.name.clone()));
        for row in &mut rankings {
            row.refused = self.seats[row.seat].refused;
        }
        let mut faults = Vec::new();
        for (seat, player) in self.seats.iter().enumerate() {
            if let Some((round, refusal)) = player.first_refusal.clone() {
                faults.push(Fault { seat, round, refusal });
            }
        }
        Report { rounds: self.standings.rounds(), rankings, faults }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{History, Move};

    /// Plays these numbers in turn.
    struct Script(&'static [f64]);

    impl Strategy for Script {
        fn choose(&mut self, history: &History, _rng: &mut Rng) -> Move {
            Move::One(self.0[(history.round() as usize - 1) % self.0.len()])
        }
    }

    #[test]
    fn an_illegal_number_costs_one_round_and_is_explained() {
        let report = Arena::sparring(1).with("mine", Script(&[5.0, 5.0, f64::NAN, 5.0])).play();
        assert_eq!((report.of("mine").played, report.of("mine").refused), (1275, 425));
        assert!(report.to_string().contains("first round 3: NaN is not a number"), "{report}");
    }

    #[test]
    fn the_seed_decides_the_league_whichever_thread_a_strategy_has() {
        let mut settings = Settings::default();
        settings.rounds = 100;
        settings.wildcard = 0.5;
        let arena = |seed| Arena::new(settings.clone(), seed).with_sparring_partners();
        let first = arena(1).with("mine", Script(&[9.0])).play();
        assert_eq!(first, arena(1).with_slow("mine", Script(&[9.0])).play());
        assert_ne!(first, arena(2).with("mine", Script(&[9.0])).play());
    }

    #[test]
    fn a_round_that_nobody_plays_has_no_result() {
        let report = Arena::new(Settings::default(), 1).with("mine", Script(&[0.0])).play();
        assert_eq!((report.rounds, report.of("mine").refused), (0, 1700));
    }
}
