//! The built-in bots that bring a contest's leagues up to size. docs/fairness.md says how they were chosen.

use std::ops::Range;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Takes the seat of a missing classmate in a short group.
pub const FILLER: &str = "average:window=2,noise=0.2";

/// The specs of `count` bots that follow G in a plain way. Their options are drawn, so that no bot can be tuned to them.
pub fn steady_bots(count: usize, seed: u64) -> Vec<String> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut bots = Vec::new();
    for seat in 0..count {
        let noise = f64::from(draw(&mut rng, 5..21)) / 100.0;
        bots.push(match seat % 8 {
            1 | 5 => format!("last:noise={noise}"),
            3 => format!("spiker:chance={},noise={noise}", f64::from(draw(&mut rng, 2..6)) / 100.0),
            _ => format!("average:window={},noise={noise}", draw(&mut rng, 2..11)),
        });
    }
    bots
}

/// `rand` may change how it picks from a range, and a league must be the same when it is played again for an appeal.
fn draw(rng: &mut ChaCha8Rng, range: Range<u32>) -> u32 {
    range.start + rng.next_u32() % (range.end - range.start)
}
