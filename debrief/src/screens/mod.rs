//! The screens that a teacher steps through: each a chart, and one sentence worked out from the data.

mod first_rounds;
mod long_league;
mod published;
mod screen;

pub use screen::Screen;

use crate::league::Debrief;

/// With fewer rounds, scores and spikes are mostly luck, and their screens are left out.
const FEWEST_ROUNDS_FOR_SCORES: usize = 20;

/// Every screen for which there are data. Before the first round there is none.
pub fn screens(debrief: &Debrief) -> Vec<Screen> {
    let mut screens = Vec::new();
    screens.extend(first_rounds::opening(debrief));
    screens.extend(published::comparison(debrief));
    screens.extend(first_rounds::learning(debrief));
    if debrief.rounds.len() >= FEWEST_ROUNDS_FOR_SCORES && !debrief.players.is_empty() {
        screens.push(long_league::spikes(debrief));
        screens.extend(long_league::depth_and_score(debrief));
        screens.extend(long_league::who_won(debrief));
        if !debrief.is_by_hand {
            screens.extend(long_league::two_stage(debrief));
        }
    }
    screens
}
