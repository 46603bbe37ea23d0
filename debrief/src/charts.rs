//! The charts of the debrief's screens.

use crate::draw::{Axis, Element, Point, dot, element, horizontal, label, legend, plot, polyline, rect, vertical};
use crate::figures::Player;
use crate::league::{BINS, Debrief, Histogram};
use crate::round::{DEPTHS, Kind, Round};
use crate::words::{number, percent};

const GUESSES: Axis = Axis { low: 0.0, high: 100.0, step: 20.0 };
/// A longer league's G is drawn from the lowest and highest of each of this many stretches.
const MOST_STRETCHES: usize = 300;
const MOST_BARS: usize = 120;

/// Bars that stand on `floor`. A count of 1 is `unit` high.
fn bars(histogram: &Histogram, floor: f64, unit: f64) -> Vec<Element> {
    let width = 1.0 / BINS as f64;
    let mut bars = Vec::new();
    for (bin, &count) in histogram.bins.iter().enumerate() {
        if count > 0 {
            let height = f64::from(count) * unit;
            bars.push(rect("amount", (bin as f64 + 0.05) * width, floor - height, 0.9 * width, height).tooltip(count));
        }
    }
    bars
}

fn tallest(histogram: &Histogram) -> f64 {
    f64::from(histogram.bins.iter().copied().max().unwrap_or(0))
}

/// One round from 0 to 100. `marks` are where 0, 1, 2 and 3 steps of reasoning lead.
pub(crate) fn histogram(round: &Round, histogram: &Histogram, marks: &[f64]) -> Element {
    let counts = Axis::holding(0.0, 1.15 * tallest(histogram), 1.0);
    let mut shapes = counts.up_the_side();
    shapes.extend(GUESSES.along_bottom("The number played"));
    shapes.extend(bars(histogram, 1.0, 1.0 / counts.high));
    shapes.extend(g_median_and_mean(round));
    let mut marked = Vec::new();
    for (steps, &value) in marks.iter().enumerate() {
        let x = GUESSES.x(value);
        marked.extend([vertical("", x, 0.06, 1.0), dot("", x, 0.06, "0.7em"), label("on-dot", x, 0.06, steps)]);
    }
    shapes.push(element("g", "marks").with(marked));
    plot("headed", "How many played each number", shapes)
}

struct Centre {
    class: &'static str,
    name: &'static str,
    value: f64,
}

/// The labels form a staircase, so that no line crosses one. Near the right edge it runs to the left.
fn g_median_and_mean(round: &Round) -> Vec<Element> {
    let mut centres = [
        Centre { class: "g", name: "G", value: round.g },
        Centre { class: "centre", name: "median", value: round.median },
        Centre { class: "centre", name: "mean", value: round.mean },
    ];
    centres.sort_by(|a, b| a.value.total_cmp(&b.value));
    let is_near_edge = centres[2].value > 70.0;
    if is_near_edge {
        centres.reverse();
    }
    let side = if is_near_edge { "leftward" } else { "rightward" };
    let right = if is_near_edge { -0.3 } else { 0.3 };
    let mut shapes = Vec::new();
    for (row, Centre { class, name, value }) in centres.into_iter().enumerate() {
        let x = GUESSES.x(value);
        let down = 1.2 * row as f64 - 3.2;
        shapes.push(vertical(class, x, 0.0, 1.0).set("y1", format!("{:.1}em", down - 0.5)));
        shapes.push(label(&format!("{class} {side}"), x, 0.0, format!("{name} {}", number(value))).moved(right, down));
    }
    shapes
}

/// Several rounds under each other on one axis, and beside each the share of its numbers at each depth.
pub(crate) fn side_by_side(debrief: &Debrief) -> Element {
    let height = 1.0 / debrief.histograms.len() as f64;
    let mut numbers = GUESSES.along_bottom("The numbers played, and G");
    let mut depths = Vec::new();
    for (row, histogram) in debrief.histograms.iter().enumerate() {
        let round = &debrief.rounds[histogram.round_index];
        let floor = (row + 1) as f64 * height;
        let name =
            label("tick leftward", 0.0, floor - height / 2.0, format!("Round {}", round.number)).moved(-0.5, 0.0);
        numbers.push(horizontal("grid", floor, 0.0, 1.0));
        numbers.push(name.clone());
        numbers.extend(bars(histogram, floor, 0.85 * height / tallest(histogram)));
        numbers.push(vertical("g", GUESSES.x(round.g), floor - 0.9 * height, floor));
        depths.push(element("g", "narrow-only").with([name]));
        depths.extend(depth_bar(round, floor, height));
    }
    depths.push(label("tick", 0.5, 1.0, "Steps below the last G").moved(0.0, 1.0));
    let mut columns = vec![plot("rows", "The numbers of each round", numbers)];
    if debrief.has_depths() {
        columns.push(plot("shares", "The share of the numbers at each depth", depths));
    }
    element("div", "columns").with(columns)
}

/// One bar across a row of this `height`, cut by the share of the round's numbers at each depth.
fn depth_bar(round: &Round, floor: f64, height: f64) -> Vec<Element> {
    let mut shapes = Vec::new();
    let mut left = 0.0;
    for (depth, share) in round.depth_shares().into_iter().flatten().enumerate() {
        let class = format!("depth-{depth}");
        shapes.push(rect(&class, left, floor - 0.85 * height, share, 0.7 * height).tooltip(percent(share)));
        if share >= 0.15 {
            shapes.push(label(&format!("on-{class}"), left + share / 2.0, floor - height / 2.0, percent(share)));
        }
        left += share;
    }
    shapes
}

pub(crate) fn depth_legend() -> Element {
    legend(DEPTHS.iter().enumerate().map(|(depth, name)| (format!("depth-{depth}"), (*name).to_owned())).collect())
}

/// G over the rounds, with a dot on spike rounds. The seats in `makers` have a colour each, and all others share the next.
pub(crate) fn g_line(rounds: &[Round], makers: &[usize], other_colour: usize) -> Element {
    let first = rounds[0].number as f64;
    let last = rounds[rounds.len() - 1].number as f64;
    let across = Axis::holding(first - 1.0, last, 1.0);
    // The first rounds come down from 50, and would flatten all the rest.
    let up = Axis::around(rounds.iter().skip(3).map(|round| round.g), 0.01);
    let mut points = Vec::new();
    let mut dots = Vec::new();
    for stretch in rounds.chunks(rounds.len().div_ceil(MOST_STRETCHES)) {
        let mut extremes = Vec::from_iter(stretch.iter().min_by(by_g));
        extremes.extend(stretch.iter().max_by(by_g));
        extremes.sort_by_key(|round| round.number);
        for round in extremes {
            points.push(Point { x: across.x(round.number as f64), y: up.y(round.g) });
        }
        if let Some(round) = stretch.iter().filter(|round| round.kind == Kind::Spike).max_by(by_g) {
            let colour = makers.iter().position(|&seat| Some(seat) == round.maker).unwrap_or(other_colour);
            let spike = dot(&format!("series-{colour}"), across.x(round.number as f64), up.y(round.g), "0.22em");
            dots.push(spike.tooltip(format!("Round {}", round.number)));
        }
    }
    let mut shapes = up.up_the_side();
    shapes.extend(across.along_bottom("Round"));
    shapes.push(polyline("g", &points));
    shapes.extend(dots);
    plot("", "G over the rounds", shapes)
}

fn by_g(a: &&Round, b: &&Round) -> std::cmp::Ordering {
    a.g.total_cmp(&b.g)
}

/// A dot for each player and her depth, best first. The first `leaders` are numbered.
pub(crate) fn depth_and_score(players: &[(&Player, f64)], leaders: usize) -> Element {
    let across = Axis::around(players.iter().map(|&(_, depth)| depth.clamp(-4.0, 6.0)), 0.5);
    let up = Axis::around(players.iter().map(|(player, _)| player.figures.score as f64), 1.0);
    let mut shapes = up.up_the_side();
    shapes.extend(across.along_bottom("Depth: steps below the last G"));
    shapes.push(label("tick rightward", 0.0, 0.0, "Score").moved(0.0, -0.9));
    // The best are drawn last, so that no other dot covers them.
    for (index, &(player, depth)) in players.iter().enumerate().rev() {
        let x = across.x(depth);
        let y = up.y(player.figures.score as f64);
        if index < leaders {
            shapes.push(dot("best", x, y, "0.7em").tooltip(&player.name));
            shapes.push(label("on-dot", x, y, index + 1));
        } else {
            shapes.push(dot("player", x, y, "0.33em").tooltip(&player.name));
        }
    }
    plot("", "Each player's score against their depth", shapes)
}

/// Names, each over a bar for its wins among `rounds`. A bar of full width stands for `full_share` of them.
pub(crate) fn winners(title: &str, rounds: u64, winners: &[(&Player, u64)], full_share: f64) -> Element {
    let mut rows = Vec::new();
    for &(player, wins) in winners {
        let share = wins as f64 / rounds as f64;
        let name = element("bdi", "").text(&player.name);
        let bar = element("svg", "").set("aria-hidden", true).with([rect("amount", 0.0, 0.0, share / full_share, 1.0)]);
        rows.push(element("li", "").with([name, element("span", "").text(percent(share)), bar]));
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
        shapes.push(bar.tooltip(format!("{}: {}", player.name, percent(fit))));
    }
    shapes.push(label("tick leftward", 1.0, 0.0, "↑ the model is better").moved(0.0, 0.9));
    shapes.push(label("tick rightward", 0.0, 1.0, "↓ repeating is better").moved(0.3, -0.9));
    shapes.push(label("tick", 0.5, 1.0, "One bar for each player").moved(0.0, 1.2));
    plot("", "How well the two-stage model foretells each player", shapes)
}
