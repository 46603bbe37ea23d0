//! The report of simulated leagues: everyone's score, and how the first league went.

use gnumber_protocol::{Name, RoundResult, Standing};

use crate::draw::{Axis, Element, Point, TextTable, element, horizontal, label, legend, note, page};
use crate::draw::{plot, polyline, rect, section, vertical};

const MOST_BARS: usize = 60;
/// The style sheet has this many colours for series.
const LEADERS: usize = 5;
/// This many points fill a chart, however long the league.
const MOST_MOMENTS: u64 = 2000;
/// G gets a logarithmic scale where its usual value is this many times smaller than its largest.
const LOG_SCALE_FROM: f64 = 50.0;
/// A G that has died away is drawn at this height.
const LEAST_G: f64 = 1e-300;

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

    /// A line through `heights`, which has one for each moment.
    fn line(&self, class: &str, up: Axis, heights: &[f64]) -> Element {
        let across = self.across();
        let mut points = Vec::new();
        for (moment, &height) in self.moments.iter().zip(heights) {
            points.push(Point { x: across.x(moment.round as f64), y: up.y(height) });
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
            shapes.push(self.line(&format!("leader series-{place}"), up, scores));
            entries.push((format!("series-{place}"), leader.name.to_string()));
        }
        [plot("long", "The leaders' scores over the rounds", shapes), legend(entries)]
    }

    fn g_chart(&self) -> Element {
        let gs = Vec::from_iter(self.moments.iter().map(|moment| moment.g));
        let largest = gs.iter().copied().fold(0.0, f64::max);
        let small = gs.iter().filter(|&&g| g * LOG_SCALE_FROM < largest).count();
        let mut shapes = self.across().along_bottom("Round");
        if 2 * small > gs.len() {
            let powers = Vec::from_iter(gs.iter().map(|g| libm::log10(g.max(LEAST_G))));
            let lowest = powers.iter().copied().fold(0.0, f64::min);
            // G stays below 100, so a whole step above 1 could be mostly empty.
            let up = Axis { high: 2.0, ..Axis::holding(lowest, 2.0, 1.0) };
            shapes.extend(up.up_the_side_as(|power| format!("1e{power}")));
            shapes.push(self.line("g", up, &powers));
        } else {
            let up = Axis::holding(0.0, largest, 0.01);
            shapes.extend(up.up_the_side());
            shapes.push(self.line("g", up, &gs));
        }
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
            parts.push(section(&format!("The leaders' scores{of_league}"), self.race.leaders_chart(self.rankings)));
            parts.push(section(&format!("G{of_league}"), [self.race.g_chart()]));
        }
        page("G-number simulation", &self.caption, parts)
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
