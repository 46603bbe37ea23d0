//! When to give up a round for a spike.
//!
//! With one number, a spike cannot win. But where everyone has settled on G, rounds are ties or lotteries, and a spike
//! scatters the others for a while. Whether that pays is learnt by trying: the league is cut into spells that do or do
//! not begin with a spike, and the kind that has been winning more is chosen.

use gnumber_sdk::History;

use crate::strategies::pull;

const SPELL: u64 = 10;
/// The opponents have to be known first.
const FIRST_ROUND: u64 = 3 * SPELL;
/// How much of the earlier spells is kept with each new one.
const KEEP: f64 = 0.97;
/// The share of wins that is added to a kind of spell tried only once.
const CURIOSITY: f64 = 0.1;
pub(super) const SPIKE: f64 = 99.0;

#[derive(Default)]
pub(super) struct Stirring {
    /// The spells without and with a spike: how many there were, and the sum of their shares of wins. Both fade.
    spells: [(f64, f64); 2],
    has_spiked: bool,
}

impl Stirring {
    pub(super) fn is_due(&mut self, history: &History) -> bool {
        if history.settings().numbers != 1 || history.round() < FIRST_ROUND || !history.round().is_multiple_of(SPELL) {
            return false;
        }
        let spell = || history.results().rev().take(SPELL as usize);
        let had_spiked = std::mem::take(&mut self.has_spiked);
        // In a backtest its numbers never reach the history, and nobody can be stirred.
        if spell().all(|result| result.numbers_of(history.seat()).is_none()) {
            return false;
        }
        let won = spell().filter(|result| result.winners.contains(&history.seat()));
        let share = won.map(|result| 1.0 / result.winners.len() as f64).sum::<f64>() / SPELL as f64;
        self.spells = self.spells.map(|(count, shares)| (KEEP * count, KEEP * shares));
        let (count, shares) = &mut self.spells[usize::from(had_spiked)];
        (*count, *shares) = (*count + 1.0, *shares + share);

        // A kind of spell that has seldom been tried gets the benefit of the doubt.
        let [calm, stirred] =
            self.spells.map(|(count, shares)| shares / (count + 1e-9) + CURIOSITY / (count + 1e-9).sqrt());
        let moves = spell().zip(spell().skip(1)).take(4).map(|(result, before)| (result.g - before.g).abs());
        let would_stand_out = SPIKE * pull(history) > moves.sum::<f64>();
        self.has_spiked = would_stand_out && stirred.min(1.0 - 1.0 / SPELL as f64) > calm;
        self.has_spiked
    }
}
