//! A bot for the G-number game. Run it with: cargo run

mod run;

use gnumber_sdk::{History, Move, Rng, Strategy};

/// Give it fields to remember things between rounds. To forget them between the leagues of a contest, add
/// `fn next_league(&mut self)` beside `choose`.
struct Bot;

impl Strategy for Bot {
    // ======== CHANGE THIS FUNCTION ========
    /// Returns a number above 0 and below 100 (`Move::Two` in a league of two numbers). The one nearest to G wins.
    ///
    /// - `history.gs()`: G of each earlier round, oldest first; empty in round 1
    /// - `history.results()`: the same rounds, with every seat's numbers and points
    /// - `history.settings()`: the league's rules, such as `.factor`
    fn choose(&mut self, history: &History, _rng: &mut Rng) -> Move {
        let Some(last_g) = history.last_g() else {
            return Move::One(20.0);
        };
        // Everyone may aim at the last G, so think one step further.
        Move::One((history.factor() * last_g).max(0.000001))
    }
}

fn main() -> std::process::ExitCode {
    run::main(Bot, "http://127.0.0.1:6180", "practice")
}
