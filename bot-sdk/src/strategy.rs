use gnumber_protocol::{Numbers, Range, Refusal, Settings};
use rand::SeedableRng;

use crate::History;

/// The generator that a strategy is handed. The same seed gives the same draws on every machine.
pub type Rng = rand_chacha::ChaCha8Rng;

/// A generator for `seed`. Each `stream`, such as a seat, draws independently of the others.
pub fn seeded_rng(seed: u64, stream: u64) -> Rng {
    let mut rng = Rng::seed_from_u64(seed);
    rng.set_stream(stream);
    rng
}

/// A way of playing.
pub trait Strategy: Send {
    /// Chooses what to play in the round `history.round()`.
    ///
    /// It is not called for every round: a bot may join late, or skip rounds that closed while it was away.
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move;

    /// Called between two leagues of a contest. The next [`History`] starts again from round 1, with other players, so
    /// a strategy that remembers things should forget them here.
    fn next_league(&mut self) {}
}

impl<S: Strategy + ?Sized> Strategy for Box<S> {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        (**self).choose(history, rng)
    }

    fn next_league(&mut self) {
        (**self).next_league();
    }
}

/// What a strategy plays in a round.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Move {
    /// One number. A two-number league gets it twice.
    One(f64),
    /// Two numbers. A one-number league gets the first.
    Two(f64, f64),
    /// Sits the round out.
    Skip,
}

impl Move {
    /// The numbers to submit in a league with these settings; none for a skip. Where numbers are whole, each is
    /// rounded to the nearest.
    ///
    /// # Errors
    /// `invalid_number`, unless each is in the league's range.
    #[inline]
    pub fn numbers(self, settings: &Settings) -> Result<Option<Numbers>, Refusal> {
        let (first, second) = match self {
            Self::One(number) => (number, number),
            Self::Two(first, second) => (first, second),
            Self::Skip => return Ok(None),
        };
        let guess = |number: f64| match settings.range {
            Range::Whole if Range::Closed.contains(number) => Ok(Range::Whole.nearest(number)),
            range => range.check(number),
        };
        let first = guess(first)?;
        Ok(Some(if settings.numbers == 2 { Numbers::two(first, guess(second)?) } else { Numbers::one(first) }))
    }
}

impl From<f64> for Move {
    fn from(number: f64) -> Self {
        Self::One(number)
    }
}
