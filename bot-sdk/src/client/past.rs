use gnumber_protocol::RoundResult;

use crate::Window;

/// What a bot has heard of the closed rounds.
#[derive(Default)]
pub(super) struct Past {
    window: Window,
    /// The rounds at the start that were too old to fetch.
    unheard: u64,
    scores: Vec<i64>,
}

impl Past {
    /// A past that begins with the rounds a strategy can see, in a league that has played this many.
    pub(super) fn leading_up_to(played: u64) -> Self {
        Self { unheard: played.saturating_sub(Window::ROUNDS as u64), ..Self::default() }
    }

    /// Whether it is better to start afresh than to go on from here: the gap is far more than a strategy can see, or
    /// the server has gone back to a backup.
    pub(super) fn is_useless_at(&self, played: u64) -> bool {
        played.checked_sub(self.latest()).is_none_or(|gap| gap > 2 * Window::ROUNDS as u64)
    }

    /// The next result must be of the round after this.
    pub(super) fn latest(&self) -> u64 {
        self.window.played().max(self.unheard)
    }

    pub(super) fn window(&self) -> &Window {
        &self.window
    }

    pub(super) fn push(&mut self, result: RoundResult) {
        self.scores.resize(self.scores.len().max(result.points.len()), 0);
        for (score, &points) in self.scores.iter_mut().zip(&result.points) {
            *score += i64::from(points);
        }
        self.window.push(result);
    }

    pub(super) fn rank(&self, seat: usize) -> Option<usize> {
        let ranks = gnumber_engine::ranked(self.scores.iter().enumerate(), |row| *row.1);
        ranks.into_iter().find(|(_, row)| row.0 == seat && self.unheard == 0).map(|(rank, _)| rank)
    }
}
