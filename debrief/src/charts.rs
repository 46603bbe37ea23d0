//! The charts of the debrief's screens.

use gnumber_protocol::{Text, text};

use crate::depth::{self, DEEPEST_DRAWN, DEPTHS};
use crate::draw::{Axis, Element, Point, dot, element, horizontal, label, plot, polyline, rect, vertical};
use crate::figures::Player;
use crate::g_axis::GAxis;
use crate::league::{Debrief, ShownRound};
use crate::round::{Kind, Round};
use crate::words::{number, percent};

const GUESSES: Axis = Axis { low: 0.0, high: 100.0, step: 20.0 };
/// A longer league's G is drawn from the lowest and highest of each of this many stretches.
const MOST_STRETCHES: usize = 300;
const MOST_BARS: usize = 120;
/// Depths further above the last G are drawn at this one.
pub(crate) const SHALLOWEST_DRAWN: f64 = -4.0;
/// A dot with a count in it takes this share of a projector's chart.
const DOT_SIZE: Point = Point { x: 0.028, y: 0.09 };

/// Bars that stand on `floor`. A count of 1 is `unit` high.
fn bars(shown: &ShownRound, floor: f64, unit: f64) -> Vec<Element> {
    let width = shown.bin_width / 100.0;
    let mut bars = Vec::new();
    for (bin, &count) in shown.bins.iter().enumerate() {
        if count > 0 {
            let left = shown.bins_from / 100.0 + (bin as f64 + 0.05) * width;
            let height = f64::from(count) * unit;
            bars.push(rect("amount", left, floor - height, 0.9 * width, height).tooltip(count));
        }
    }
    bars
}

fn tallest(shown: &ShownRound) -> f64 {
    f64::from(shown.bins.iter().copied().max().unwrap_or(0))
}

/// One round from 0 to 100. `after_steps` says where so many steps of reasoning lead.
pub(crate) fn histogram(round: &Round, shown: &ShownRound, after_steps: Option<&dyn Fn(f64) -> f64>) -> Element {
    let counts = Axis::holding(0.0, 1.15 * tallest(shown), 1.0);
    let mut shapes = counts.up_the_side();
    shapes.extend(GUESSES.along_bottom(text!("The number played")));
    shapes.extend(bars(shown, 1.0, 1.0 / counts.high));
    shapes.extend(g_median_and_mean(round));
    shapes.extend(after_steps.map(marks));
    plot("headed", text!("How many played each number"), shapes)
}

/// A band for the numbers that count as each depth, and a mark where 0 to 3 steps lead.
fn marks(after_steps: &dyn Fn(f64) -> f64) -> Element {
    const MIDDLE: f64 = 0.055;
    let mut shapes = Vec::new();
    let mut right = 1.0;
    for index in 0..DEPTHS {
        let left = if index == DEPTHS - 1 { 0.0 } else { GUESSES.x(after_steps(index as f64 - 0.5)) };
        shapes.push(rect(&format!("depth-{index}"), left, MIDDLE - 0.025, right - left, 0.05));
        right = left;
    }
    for steps in 0..DEPTHS - 2 {
        let x = GUESSES.x(after_steps(steps as f64));
        shapes.extend([vertical("", x, MIDDLE, 1.0), dot("", x, MIDDLE, "0.7em"), label("on-dot", x, MIDDLE, steps)]);
    }
    element("g", "marks").with(shapes)
}

struct Centre {
    class: &'static str,
    text: Text,
    value: f64,
}

/// The labels form a staircase, so that no line crosses one. Near the right edge it runs to the left.
fn g_median_and_mean(round: &Round) -> Vec<Element> {
    let mut centres = [
        Centre { class: "g", text: text!("G {g}", g = number(round.g)), value: round.g },
        Centre { class: "centre", text: text!("median {median}", median = number(round.median)), value: round.median },
        Centre { class: "centre", text: text!("mean {mean}", mean = number(round.mean)), value: round.mean },
    ];
    centres.sort_by(|a, b| a.value.total_cmp(&b.value));
    let is_near_edge = centres[2].value > 70.0;
    if is_near_edge {
        centres.reverse();
    }
    let side = if is_near_edge { "leftward" } else { "rightward" };
    let right = if is_near_edge { -0.3 } else { 0.3 };
    let mut shapes = Vec::new();
    for (row, Centre { class, text, value }) in centres.into_iter().enumerate() {
        let x = GUESSES.x(value);
        let down = 1.2 * row as f64 - 3.2;
        shapes.push(vertical(class, x, 0.0, 1.0).set("y1", format!("{:.1}em", down - 0.5)));
        shapes.push(label(&format!("{class} {side}"), x, 0.0, text).moved(right, down));
    }
    shapes
}

/// Several rounds under each other on one axis, and beside each the share of its numbers at each depth.
pub(crate) fn side_by_side(debrief: &Debrief) -> Element {
    let height = 1.0 / debrief.shown.len() as f64;
    let mut numbers = GUESSES.along_bottom(text!("The numbers played, and G"));
    let mut depths = Vec::new();
    for (row, shown) in debrief.shown.iter().enumerate() {
        let round = &debrief.rounds[shown.round_index];
        let floor = (row + 1) as f64 * height;
        let name = label("tick leftward", 0.0, floor - height / 2.0, round.name()).moved(-0.6, 0.0);
        numbers.push(horizontal("grid", floor, 0.0, 1.0));
        numbers.push(name.clone());
        numbers.extend(bars(shown, floor, 0.85 * height / tallest(shown)));
        numbers.push(vertical("g", GUESSES.x(round.g), floor - 0.9 * height, floor));
        depths.push(element("g", "narrow-only").with([name]));
        depths.extend(depth_bar(round, floor, height));
    }
    depths.push(label("tick", 0.5, 1.0, text!("Steps below the last G, in %")).moved(0.0, 1.0));
    depths.push(label("total leftward", 1.0, 1.0, "2+").moved(2.9, 1.0));
    let mut columns = vec![plot("rows", text!("The numbers of each round"), numbers)];
    if debrief.has_depths() {
        columns.push(plot("shares", text!("The share of the numbers at each depth"), depths));
    }
    element("div", "columns").with(columns)
}

/// One bar across a row of this `height`, cut by the share of the round's numbers at each depth.
fn depth_bar(round: &Round, floor: f64, height: f64) -> Vec<Element> {
    let middle = floor - height / 2.0;
    let Some(shares) = round.depth_shares() else {
        return vec![label("tick", 0.5, middle, text!("G had reached 0"))];
    };
    let mut shapes = Vec::new();
    let mut left = 0.0;
    for (index, share) in shares.into_iter().enumerate() {
        let class = format!("depth-{index}");
        let width = f64::from(share) / 100.0;
        shapes.push(rect(&class, left, floor - 0.9 * height, width, 0.8 * height).tooltip(percent(width)));
        // One digit has room from 3% on a projector, and two digits from 12% on a phone.
        if share >= 3 {
            let room = if share < 12 { "wide-only" } else { "" };
            shapes.push(label(&format!("on-{class} {room}"), left + width / 2.0, middle, share));
        }
        left += width;
    }
    shapes.push(label("total leftward", 1.0, middle, format!("{}%", depth::two_or_more(shares))).moved(3.3, 0.0));
    shapes
}

/// G over the rounds, with a dot on spike rounds. The seats in `makers` have a colour each, and all others share the next.
pub(crate) fn g_line(rounds: &[Round], up: GAxis, makers: &[usize], other_colour: usize) -> Element {
    let first = rounds[0].number as f64;
    let last = rounds[rounds.len() - 1].number as f64;
    let across = Axis::holding(first - 1.0, last, 1.0);
    let mut points = Vec::new();
    let mut dots = Vec::new();
    for stretch in rounds.chunks(rounds.len().div_ceil(MOST_STRETCHES)) {
        let stretch = stretch.iter().filter(|round| up.holds(round.g));
        let mut extremes = Vec::from_iter(stretch.clone().min_by(by_g));
        extremes.extend(stretch.clone().max_by(by_g));
        extremes.sort_by_key(|round| round.number);
        for round in extremes {
            points.push(Point { x: across.x(round.number as f64), y: up.y(round.g) });
        }
        if let Some(round) = stretch.filter(|round| round.kind == Kind::Spike).max_by(by_g) {
            let colour = makers.iter().position(|&seat| Some(seat) == round.maker).unwrap_or(other_colour);
            let spike = dot(&format!("series-{colour}"), across.x(round.number as f64), up.y(round.g), "0.22em");
            dots.push(spike.tooltip(round.name()));
        }
    }
    let mut shapes = up.up_the_side();
    shapes.extend(across.along_bottom(text!("an axis|Round")));
    shapes.push(polyline("g", &points));
    shapes.extend(dots);
    plot("long", text!("G over the rounds"), shapes)
}

fn by_g(a: &&Round, b: &&Round) -> std::cmp::Ordering {
    a.g.total_cmp(&b.g)
}

/// Players who lie so near together that their dots would cover each other.
pub(crate) struct Cluster<'a> {
    /// Where its best player lies.
    at: Point,
    /// Best first.
    pub(crate) players: Vec<&'a Player>,
}

/// Score against depth, in dots that do not cover each other.
pub(crate) struct Scatter<'a> {
    across: Axis,
    up: Axis,
    /// In the order of their best players.
    pub(crate) clusters: Vec<Cluster<'a>>,
}

impl<'a> Scatter<'a> {
    /// Each player comes with her depth, best first.
    pub(crate) fn new(players: &[(&'a Player, f64)]) -> Self {
        let across = Axis::around(players.iter().map(|&(_, depth)| depth.clamp(SHALLOWEST_DRAWN, DEEPEST_DRAWN)), 0.5);
        let up = Axis::around(players.iter().map(|(player, _)| player.figures.score as f64), 1.0);
        let mut clusters = Vec::<Cluster>::new();
        for &(player, depth) in players {
            let at = Point { x: across.x(depth), y: up.y(player.figures.score as f64) };
            let covers = |other: Point| libm::hypot((at.x - other.x) / DOT_SIZE.x, (at.y - other.y) / DOT_SIZE.y) < 1.0;
            match clusters.iter_mut().find(|cluster| covers(cluster.at)) {
                Some(cluster) => cluster.players.push(player),
                None => clusters.push(Cluster { at, players: vec![player] }),
            }
        }
        Self { across, up, clusters }
    }

    /// The first dots have these `letters`. Any other with several players says how many.
    pub(crate) fn chart(&self, letters: &[char]) -> Element {
        let mut shapes = self.up.up_the_side();
        shapes.extend(self.across.along_bottom(text!("Steps below the last G")));
        shapes.push(label("tick rightward", 0.0, 0.0, text!("an axis|Score")).moved(0.0, -1.2));
        if self.across.low < 0.0 {
            shapes.push(vertical("axis", self.across.x(0.0), 0.0, 1.0));
        }
        for (index, Cluster { at, players }) in self.clusters.iter().enumerate().rev() {
            let names = Text::list(players.iter().take(MOST_BARS).map(|player| &player.name));
            if let Some(letter) = letters.get(index) {
                shapes.extend([dot("best", at.x, at.y, "0.75em").tooltip(names), label("on-dot", at.x, at.y, letter)]);
            } else if players.len() > 1 {
                shapes.push(dot("players", at.x, at.y, "0.75em").tooltip(names));
                shapes.push(label("on-dot", at.x, at.y, players.len()));
            } else {
                shapes.push(dot("players", at.x, at.y, "0.35em").tooltip(names));
            }
        }
        plot("", text!("Each player's score against their depth"), shapes)
    }
}

/// A bar in a row of text, which fills this share of its room.
pub(crate) fn bar(share: f64) -> Element {
    element("svg", "").set("aria-hidden", "true").with([rect("amount", 0.0, 0.0, share.clamp(0.0, 1.0), 1.0)])
}

/// Names, each over a bar for its wins among `rounds`. A bar of full width stands for `full_share` of them.
pub(crate) fn winners(title: &Text, rounds: u64, winners: &[(&Player, u64)], full_share: f64) -> Element {
    let mut rows = Vec::new();
    for &(player, wins) in winners {
        let share = wins as f64 / rounds as f64;
        let name = element("bdi", "").text(&player.name);
        rows.push(element("li", "").with([name, element("span", "").text(percent(share)), bar(share / full_share)]));
    }
    element("div", "winners").with([element("h3", "").text(title), element("ol", "").with(rows)])
}

/// A bar for each player's fit, best first. Of a large class, an even sample is drawn.
pub(crate) fn fits(players: &[(&Player, f64)]) -> Element {
    let up = Axis { low: -100.0, high: 100.0, step: 50.0 };
    let shown = Vec::from_iter(players.iter().step_by(players.len().div_ceil(MOST_BARS)));
    let width = 1.0 / shown.len() as f64;
    let mut shapes = up.up_the_side_as(|value| format!("{value}%"));
    for (index, &&(player, fit)) in shown.iter().enumerate() {
        let class = if fit > 0.0 { "amount" } else { "amount against" };
        let bar = rect(class, (index as f64 + 0.1) * width, up.y(100.0 * fit.max(0.0)), 0.8 * width, fit.abs() / 2.0);
        shapes.push(bar.tooltip(text!("a legend|{name}: {amount}", name = player.name, amount = percent(fit))));
    }
    shapes.push(label("tick leftward", 1.0, 0.0, text!("↑ the model is better")).moved(0.0, 0.9));
    shapes.push(label("tick rightward", 0.0, 1.0, text!("↓ repeating is better")).moved(0.3, -0.9));
    shapes.push(label("tick", 0.5, 1.0, text!("One bar for each bot")).moved(0.0, 1.2));
    plot("", text!("How well the two-stage model foretells each bot"), shapes)
}
