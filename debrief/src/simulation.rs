//! The report of simulated leagues: everyone's score, and how the first league went.

use gnumber_protocol::{Locale, Name, RoundResult, Standing, ToText};

use crate::draw::{Axis, Element, Point, TextTable, element, horizontal, label, legend, note, page};
use crate::draw::{plot, polyline, rect, section, vertical};
use crate::g_axis::GAxis;

const MOST_BARS: usize = 60;
/// The style sheet has this many colours for series.
const LEADERS: usize = 5;
/// This many points fill a chart, however long the league.
const MOST_MOMENTS: u64 = 2000;

/// What a report of simulated leagues shows.
pub struct Simulation<'a> {
    /// What was played, in a line.
    pub caption: String,
    /// What the bars' lengths are.
    pub score_title: &'a str,
    /// Best first.
    pub bars: Vec<ScoreBar>,
    /// The rankings.
    pub table: TextTable,
    /// How to read the table, and what went wrong.
    pub notes: Vec<String>,
    /// How many leagues were played.
    pub leagues: usize,
    /// The first league's rounds.
    pub race: &'a Race,
    /// The first league's rankings.
    pub rankings: &'a [Standing],
}

/// One bot's score.
pub struct ScoreBar {
    /// The bot's name.
    pub name: Name,
    /// The bar's length.
    pub score: f64,
    /// The ends of the line across the bar, if it has one.
    pub interval: Option<[f64; 2]>,
}

/// G and every seat's score, at evenly spaced rounds of one league.
#[derive(Default)]
pub struct Race {
    rounds_apart: u64,
    scores: Vec<i64>,
    moments: Vec<Moment>,
}

struct Moment {
    round: u64,
    g: f64,
    /// By seat.
    scores: Vec<i64>,
}

impl Race {
    /// The start of a league of this many rounds.
    pub fn new(rounds: u64) -> Self {
        Self { rounds_apart: rounds.div_ceil(MOST_MOMENTS), ..Self::default() }
    }

    /// Adds the next round.
    pub fn record(&mut self, result: &RoundResult) {
        self.scores.resize(result.points.len(), 0);
        for (score, &points) in self.scores.iter_mut().zip(&result.points) {
            *score += i64::from(points);
        }
        if result.round.is_multiple_of(self.rounds_apart) {
            self.moments.push(Moment { round: result.round, g: result.g, scores: self.scores.clone() });
        }
    }

    fn across(&self) -> Axis {
        let last_round = self.moments.last().map_or(1, |moment| moment.round) as f64;
        Axis { high: last_round, ..Axis::holding(0.0, last_round, 1.0) }
    }

    /// A line with one of `ys` for each moment.
    fn line(&self, class: &str, ys: impl Iterator<Item = f64>) -> Element {
        let across = self.across();
        let mut points = Vec::new();
        for (moment, y) in self.moments.iter().zip(ys) {
            points.push(Point { x: across.x(moment.round as f64), y });
        }
        polyline(class, &points)
    }

    fn leaders_chart(&self, rankings: &[Standing]) -> [Element; 2] {
        let leaders = &rankings[..rankings.len().min(LEADERS)];
        let mut lines = Vec::new();
        for leader in leaders {
            lines.push(Vec::from_iter(self.moments.iter().map(|moment| moment.scores[leader.seat] as f64)));
        }
        let up = Axis::around(lines.iter().flatten().copied(), 1.0);
        let mut shapes = up.up_the_side();
        shapes.extend(self.across().along_bottom("Round"));
        let mut entries = Vec::new();
        for (place, (leader, scores)) in leaders.iter().zip(&lines).enumerate() {
            shapes.push(self.line(&format!("leader series-{place}"), scores.iter().map(|&score| up.y(score))));
            entries.push((format!("series-{place}"), leader.name.to_text()));
        }
        [plot("long", "The leaders' scores over the rounds", shapes), legend(entries)]
    }

    fn g_chart(&self) -> Element {
        let gs = Vec::from_iter(self.moments.iter().map(|moment| moment.g));
        let up = GAxis::holding(&gs, 0);
        let mut shapes = self.across().along_bottom("Round");
        shapes.extend(up.up_the_side());
        shapes.push(self.line("g", gs.iter().map(|&g| up.y(g))));
        plot("long", "G over the rounds", shapes)
    }
}

impl Simulation<'_> {
    /// One HTML page, which needs no script or network.
    pub fn report(&self) -> String {
        let of_league = if self.leagues > 1 { " in the first league" } else { "" };
        let mut parts = vec![section(self.score_title, [score_chart(&self.bars)])];
        parts.push(element("h2", "").text("Rankings"));
        parts.push(self.table.element());
        parts.extend(self.notes.iter().map(note));
        if !self.race.moments.is_empty() {
            parts.push(section(format!("The leaders' scores{of_league}"), self.race.leaders_chart(self.rankings)));
            parts.push(section(format!("G{of_league}"), [self.race.g_chart()]));
        }
        page("G-number simulation", &self.caption, parts, Locale::english())
    }
}

/// A bar for each of the leading bots' scores, and a line across it for the interval.
fn score_chart(bars: &[ScoreBar]) -> Element {
    let bars = &bars[..bars.len().min(MOST_BARS)];
    let across = Axis::around(bars.iter().flat_map(|bar| bar.interval.unwrap_or([bar.score; 2])), 1.0);
    let mut shapes = across.along_bottom("Points a league");
    for value in across.ticks() {
        shapes.push(vertical("grid", across.x(value), 0.0, 1.0));
    }
    let height = 1.0 / bars.len() as f64;
    for (row, bar) in bars.iter().enumerate() {
        let middle = (row as f64 + 0.5) * height;
        let left = across.x(bar.score.min(0.0));
        let right = across.x(bar.score.max(0.0));
        shapes.push(label("leftward", 0.0, middle, &bar.name).moved(-0.5, 0.0));
        shapes.push(rect("amount", left, middle - 0.36 * height, right - left, 0.72 * height));
        if let Some([low, high]) = bar.interval {
            shapes.push(horizontal("interval", middle, across.x(low), across.x(high)));
        }
    }
    // A letter takes about half an em, and a Chinese character, which has three bytes, a whole one.
    let longest_name = bars.iter().map(|bar| bar.name.len()).max().unwrap_or_default();
    let margin = (1.0 + 0.5 * longest_name as f64).min(20.0);
    let style = format!("min-height:{:.1}em;margin-left:{margin:.1}em", 1.4 * bars.len() as f64);
    plot("bars", "Each bot's score", shapes).set("style", style)
}
