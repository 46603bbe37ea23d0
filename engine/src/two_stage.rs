//! Stage one of Dongliang He's two-stage strategy: the model of a player that the bot plays by, and the debrief tests.

/// The levels 0 to 3 of the last round, and of the next.
#[derive(Clone, Copy, Debug)]
pub struct Levels {
    last: [f64; 4],
    next: [f64; 4],
}

impl Levels {
    /// The last round was played knowing `g_before`, and gave `last_g`.
    pub fn new(g_before: f64, last_g: f64, factor: f64) -> Self {
        let levels = |g: f64| [g, g * factor, g * factor * factor, g * factor * factor * factor];
        Self { last: levels(g_before), next: levels(last_g) }
    }

    /// Someone who played `number` stays at the nearest level, and keeps the share `damping` of her offset from it.
    #[inline]
    pub fn next_number(&self, number: f64, damping: f64) -> f64 {
        let offsets = self.last.map(|level| number - level);
        let nearer = |best: usize, level: usize| if offsets[level].abs() < offsets[best].abs() { level } else { best };
        let level = (1..offsets.len()).fold(0, nearer);
        self.next[level] + offsets[level] * damping
    }
}
