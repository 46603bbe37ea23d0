use std::fmt;

answers! {
    /// What can be said of the new bot.
    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Verdict {
        Better,
        Worse,
        Unclear,
    }

    /// Two bots that played the same leagues, each without the other. All figures are points a league.
    pub struct Comparison {
        pub verdict: Verdict,
        /// The new bot's mean, less the old one's.
        pub difference: f64,
        /// The 95% interval of `difference`, which holds however often it is looked at. The first few leagues give none.
        #[cfg_attr(feature = "openapi", schema(value_type = Option<Vec<f64>>))]
        pub interval: Option<[f64; 2]>,
        pub old: f64,
        pub new: f64,
        /// How many leagues each has played.
        pub leagues: usize,
    }
}

impl Comparison {
    /// A difference below this share of the old bot's points is not worth more leagues, unless someone says so.
    pub const USUAL_MARGIN: f64 = 0.05;
    /// A comparison that is not settled by then ends all the same, unless someone asks for more.
    pub const MOST_LEAGUES: usize = 500;
    /// Bots that differ only in rare leagues look the same in the first few.
    const FEWEST_LEAGUES_OF_EQUALS: usize = 30;

    /// Whether there is a verdict, or any difference is within `margin`, as a share of the old bot's points.
    pub fn is_settled(&self, margin: f64) -> bool {
        let is_small = self.largest_difference().is_some_and(|largest| largest <= margin * self.old.abs());
        self.verdict != Verdict::Unclear || (is_small && self.leagues >= Self::FEWEST_LEAGUES_OF_EQUALS)
    }

    /// The most that the two can differ by, either way.
    pub fn largest_difference(&self) -> Option<f64> {
        self.interval.map(|[low, high]| low.abs().max(high.abs()))
    }

    /// Such as "4.20 points a league (11%)". A share of less than one point would say nothing.
    fn amount(&self, points: f64) -> String {
        if self.old < 1.0 {
            return format!("{points:.2} points a league");
        }
        format!("{points:.2} points a league ({:.1}%)", 100.0 * points / self.old)
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(([low, high], largest)) = self.interval.zip(self.largest_difference()) else {
            return write!(f, "It is unclear which is better. Too few leagues were played to tell.");
        };
        let difference = self.amount(self.difference.abs());
        match self.verdict {
            Verdict::Better => write!(f, "The new bot is better, by {difference}.")?,
            Verdict::Worse => write!(f, "The new bot is worse, by {difference}.")?,
            Verdict::Unclear if largest == 0.0 => return write!(f, "The two scored the same in every league."),
            Verdict::Unclear => {
                write!(f, "It is unclear which is better. Any difference is at most {}.", self.amount(largest))?;
            }
        }
        write!(f, " The 95% interval of new less old is from {low:+.2} to {high:+.2}.")
    }
}
