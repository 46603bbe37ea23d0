//! Opponents for a first test, which need no other crate.

use crate::{Guess, History, Move, Rng, RngExt, Strategy};

#[derive(Clone, Copy)]
pub(crate) enum Partner {
    /// Plays anything up to this.
    Wild(f64),
    /// Plays about the last G, multiplied by the factor this many times.
    Level(u32),
}

pub(crate) const PARTNERS: [(&str, Partner); 10] = [
    ("wild-100", Partner::Wild(100.0)),
    ("wild-60", Partner::Wild(60.0)),
    ("wild-30", Partner::Wild(30.0)),
    ("level-0-a", Partner::Level(0)),
    ("level-0-b", Partner::Level(0)),
    ("level-1-a", Partner::Level(1)),
    ("level-1-b", Partner::Level(1)),
    ("level-2-a", Partner::Level(2)),
    ("level-2-b", Partner::Level(2)),
    ("level-3", Partner::Level(3)),
];

impl Strategy for Partner {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        let range = match *self {
            Self::Wild(highest) => 0.0..highest,
            Self::Level(level) => {
                let target = (0..level).fold(history.last_g().unwrap_or(50.0), |g, _| g * history.factor());
                0.8 * target..1.2 * target
            }
        };
        let mut draw = || Guess::nearest(range.start + (range.end - range.start) * rng.random::<f64>()).get();
        Move::Two(draw(), draw())
    }
}
