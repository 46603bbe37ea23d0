//! The screens' charts. A position is a share of the chart's width or height, counted from its top left corner.

use super::element::{Element, element};
use super::figures::Player;
use super::league::{BINS, Debrief};
use super::round::{DEPTHS, Kind, Round};
use super::words::{number, percent};

/// A longer league's G is drawn from the lowest and highest of each of this many stretches.
const MOST_STRETCHES: usize = 300;
const MOST_BARS: usize = 120;

/// `size` names a class that leaves room for the labels around the chart.
fn plot(size: &str, label: &str, shapes: impl IntoIterator<Item = Element>) -> Element {
    let svg = element("svg", "").set("role", "img").set("aria-label", label).with(shapes);
    element("div", &format!("plot {size}")).with([svg])
}

fn line(class: &str, [x1, x2]: [f64; 2], [y1, y2]: [f64; 2]) -> Element {
    element("line", class).at(&[("x1", x1), ("x2", x2), ("y1", y1), ("y2", y2)])
}

fn rect(class: &str, x: f64, y: f64, width: f64, height: f64) -> Element {
    element("rect", class).at(&[("x", x), ("y", y), ("width", width), ("height", height)])
}

fn dot(class: &str, x: f64, y: f64, radius: &str) -> Element {
    element("circle", class).at(&[("cx", x), ("cy", y)]).set("r", radius)
}

/// Centred on its point, and then moved by `[right, down]` ems.
fn label(class: &str, x: f64, y: f64, [right, down]: [f64; 2], text: impl ToString) -> Element {
    let placed = element("text", class).at(&[("x", x), ("y", y)]);
    placed.set("dx", format!("{right}em")).set("dy", format!("{:.2}em", down + 0.35)).text(text)
}

fn tooltip(text: impl ToString) -> [Element; 1] {
    [element("title", "").text(text)]
}

/// A legend. Each entry is the class of its colour, and its text.
pub(super) fn key(class: &str, entries: impl IntoIterator<Item = (String, String)>) -> Element {
    element("ul", &format!("legend {class}"))
        .with(entries.into_iter().map(|(colour, text)| element("li", &colour).text(text)))
}

/// A range with ticks at round values.
#[derive(Clone, Copy)]
struct Axis {
    low: f64,
    high: f64,
    step: f64,
}

impl Axis {
    const GUESSES: Self = Self { low: 0.0, high: 100.0, step: 20.0 };

    /// It holds `low` to `high`, in about five steps that are no smaller than `least_step`.
    fn holding(low: f64, high: f64, least_step: f64) -> Self {
        let rough = ((high - low) / 5.0).max(least_step);
        let power = libm::pow(10.0, libm::log10(rough).floor());
        let step =
            [1.0, 2.0, 5.0].map(|times| times * power).into_iter().find(|&step| step >= rough).unwrap_or(10.0 * power);
        let low = (low / step).floor() * step;
        Self { low, high: ((high / step).ceil() * step).max(low + step), step }
    }

    fn x(self, value: f64) -> f64 {
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    fn y(self, value: f64) -> f64 {
        1.0 - self.x(value)
    }

    fn ticks(self) -> impl Iterator<Item = (f64, f64)> {
        let values = (0..=((self.high - self.low) / self.step).round() as u32)
            .map(move |tick| self.low + f64::from(tick) * self.step);
        values.map(move |value| (self.x(value), (1e6 * value).round() / 1e6 + 0.0))
    }

    fn along_bottom(self, title: &str) -> Vec<Element> {
        let ticks = self.ticks().map(|(x, value)| label("tick", x, 1.0, [0.0, 1.25], value));
        ticks.chain([line("axis", [0.0, 1.0], [1.0; 2]), label("tick", 0.5, 1.0, [0.0, 2.5], title)]).collect()
    }

    fn up_the_side(self, unit: &str) -> Vec<Element> {
        let tick = |(share, value): (f64, f64)| {
            [
                line("grid", [0.0, 1.0], [1.0 - share; 2]),
                label("tick leftward", 0.0, 1.0 - share, [-0.5, 0.0], format!("{value}{unit}")),
            ]
        };
        self.ticks().flat_map(tick).collect()
    }
}

/// Bars that stand on `floor`. A count of 1 is `unit` high.
fn bars(bins: &[u32; BINS], floor: f64, unit: f64) -> impl Iterator<Item = Element> {
    let bar = move |(bin, &count): (usize, &u32)| {
        let (width, height) = (1.0 / BINS as f64, f64::from(count) * unit);
        rect("amount", (bin as f64 + 0.05) * width, floor - height, 0.9 * width, height).with(tooltip(count))
    };
    bins.iter().enumerate().filter(|&(_, &count)| count > 0).map(bar)
}

fn tallest(bins: &[u32; BINS]) -> f64 {
    f64::from(bins.iter().copied().max().unwrap_or(0))
}

/// One round from 0 to 100. `marks` are where 0, 1, 2 and 3 steps of reasoning lead.
pub(super) fn histogram(round: &Round, bins: &[u32; BINS], marks: &[f64]) -> Element {
    let (x, counts) = (|value| Axis::GUESSES.x(value), Axis::holding(0.0, 1.15 * tallest(bins), 1.0));
    let mut shapes = [counts.up_the_side(""), Axis::GUESSES.along_bottom("The number played")].concat();
    shapes.extend(bars(bins, 1.0, 1.0 / counts.high));
    // The lowest has the highest label, and labels reach to the right, so that no line crosses one.
    let mut figures = [("g", "G", round.g), ("centre", "median", round.median), ("centre", "mean", round.mean)];
    figures.sort_by(|a, b| a.2.total_cmp(&b.2));
    if figures[2].2 > 70.0 {
        figures.reverse();
    }
    let (side, shift) = if figures[0].2 > 70.0 { ("leftward", -0.3) } else { ("rightward", 0.3) };
    for (row, (class, name, value)) in figures.into_iter().enumerate() {
        let up = 1.2 * row as f64 - 3.2;
        shapes.push(line(class, [x(value); 2], [0.0, 1.0]).set("y1", format!("{:.1}em", up - 0.5)));
        shapes.push(label(&format!("{class} {side}"), x(value), 0.0, [shift, up], format!("{name} {}", number(value))));
    }
    let mark = |(steps, &value): (usize, &f64)| {
        [
            line("", [x(value); 2], [0.06, 1.0]),
            dot("", x(value), 0.06, "0.7em"),
            label("on-dot", x(value), 0.06, [0.0; 2], steps),
        ]
    };
    shapes.push(element("g", "marks").with(marks.iter().enumerate().flat_map(mark)));
    plot("headed", "How many played each number", shapes)
}

/// Several rounds under each other on one axis, and beside each the share of its numbers at each depth.
pub(super) fn side_by_side(debrief: &Debrief) -> Element {
    let height = 1.0 / debrief.histograms.len() as f64;
    let (mut numbers, mut depths) = (Axis::GUESSES.along_bottom("The numbers played, and G"), Vec::new());
    for (row, (index, bins)) in debrief.histograms.iter().enumerate() {
        let (round, floor) = (&debrief.rounds[*index], (row + 1) as f64 * height);
        let name = label("tick leftward", 0.0, floor - height / 2.0, [-0.5, 0.0], format!("Round {}", round.number));
        numbers.extend([line("grid", [0.0, 1.0], [floor; 2]), name.clone()]);
        numbers.extend(bars(bins, floor, 0.85 * height / tallest(bins)));
        numbers.push(line("g", [Axis::GUESSES.x(round.g); 2], [floor - 0.9 * height, floor]));
        depths.push(element("g", "narrow-only").with([name]));
        let mut left = 0.0;
        for (depth, share) in round.depth_shares().into_iter().flatten().enumerate() {
            depths.push(
                rect(&format!("depth-{depth}"), left, floor - 0.85 * height, share, 0.7 * height)
                    .with(tooltip(percent(share))),
            );
            let class = format!("on-depth-{depth}");
            depths.extend(
                (share >= 0.15)
                    .then(|| label(&class, left + share / 2.0, floor - height / 2.0, [0.0; 2], percent(share))),
            );
            left += share;
        }
    }
    depths.push(label("tick", 0.5, 1.0, [0.0, 1.0], "Steps below the last G"));
    let depths = (debrief.factor < 1.0).then(|| plot("shares", "The share of the numbers at each depth", depths));
    element("div", "columns").with([plot("rows", "The numbers of each round", numbers)]).with(depths)
}

pub(super) fn depth_key() -> Element {
    key("", DEPTHS.iter().enumerate().map(|(depth, name)| (format!("depth-{depth}"), (*name).to_owned())))
}

/// G over the rounds, with a dot on spike rounds in the `colour` of who made them.
pub(super) fn g_line(rounds: &[Round], colour: impl Fn(&Round) -> String) -> Element {
    let (first, last) = (rounds[0].number as f64, rounds[rounds.len() - 1].number as f64);
    let across = Axis::holding(first - 1.0, last, 1.0);
    // The first rounds come down from 50, and would flatten all the rest.
    let settled = rounds.iter().skip(3).map(|round| round.g).fold(0.0, f64::max);
    let up = Axis::holding(0.0, settled, 0.01);
    let (mut points, mut dots) = (String::new(), Vec::new());
    for stretch in rounds.chunks(rounds.len().div_ceil(MOST_STRETCHES)) {
        let by_g = |a: &&Round, b: &&Round| a.g.total_cmp(&b.g);
        let mut ends = Vec::from_iter(stretch.iter().min_by(by_g).into_iter().chain(stretch.iter().max_by(by_g)));
        ends.sort_by_key(|round| round.number);
        points.extend(ends.iter().map(|round| format!("{:.4},{:.4} ", across.x(round.number as f64), up.y(round.g))));
        if let Some(round) = stretch.iter().filter(|round| round.kind == Kind::Spike).max_by(by_g) {
            let spike = dot(&colour(round), across.x(round.number as f64), up.y(round.g), "0.22em");
            dots.push(spike.with(tooltip(format!("Round {}", round.number))));
        }
    }
    let stretched = element("svg", "").set("viewBox", "0 0 1 1").set("preserveAspectRatio", "none");
    let g = stretched.with([element("polyline", "g").set("points", points)]);
    plot("", "G over the rounds", [up.up_the_side(""), across.along_bottom("Round"), vec![g], dots].concat())
}

/// A dot for each player, best first. The first `leaders` are numbered.
pub(super) fn depth_and_score(players: &[(&Player, f64)], leaders: usize) -> Element {
    let range =
        |values: Vec<f64>| (values.iter().copied().fold(0.0, f64::min), values.iter().copied().fold(0.0, f64::max));
    let (shallowest, deepest) = range(players.iter().map(|&(_, depth)| depth.clamp(-4.0, 6.0)).collect());
    let (least, most) = range(players.iter().map(|(player, _)| player.figures.score as f64).collect());
    let (across, up) = (Axis::holding(shallowest, deepest, 0.5), Axis::holding(least, most, 1.0));
    let mut shapes = [up.up_the_side(""), across.along_bottom("Depth: steps below the last G")].concat();
    shapes.push(label("tick rightward", 0.0, 0.0, [0.0, -0.9], "Score"));
    for (index, &(player, depth)) in players.iter().enumerate().rev() {
        let (x, y) = (across.x(depth), up.y(player.figures.score as f64));
        let (class, radius) = if index < leaders { ("best", "0.7em") } else { ("player", "0.33em") };
        shapes.push(dot(class, x, y, radius).with(tooltip(&player.name)));
        shapes.extend((index < leaders).then(|| label("on-dot", x, y, [0.0; 2], index + 1)));
    }
    plot("", "Each player's score against their depth", shapes)
}

/// Names, each over a bar for its wins among `rounds`.
pub(super) fn winners(title: &str, rounds: u64, rows: &[(&Player, u64)], full_share: f64) -> Element {
    let row = |&(player, wins): &(&Player, u64)| {
        let share = wins as f64 / rounds as f64;
        let bar = element("svg", "").set("aria-hidden", true).with([rect("amount", 0.0, 0.0, share / full_share, 1.0)]);
        element("li", "").with([element("bdi", "").text(&player.name), element("span", "").text(percent(share)), bar])
    };
    element("div", "winners").with([element("h3", "").text(title), element("ol", "").with(rows.iter().map(row))])
}

/// A bar for each player's fit, best first. Of a large class, an even sample is drawn.
pub(super) fn fits(players: &[(&Player, f64)]) -> Element {
    let up = Axis { low: -100.0, high: 100.0, step: 50.0 };
    let shown = Vec::from_iter(players.iter().step_by(players.len().div_ceil(MOST_BARS)));
    let (width, mut shapes) = (1.0 / shown.len() as f64, up.up_the_side("%"));
    for (index, &&(player, fit)) in shown.iter().enumerate() {
        let class = if fit > 0.0 { "amount" } else { "amount against" };
        let bar = rect(class, (index as f64 + 0.1) * width, up.y(100.0 * fit.max(0.0)), 0.8 * width, fit.abs() / 2.0);
        shapes.push(bar.with(tooltip(format!("{}: {}", player.name, percent(fit)))));
    }
    shapes.push(label("tick leftward", 1.0, 0.0, [0.0, 0.9], "↑ the model is better"));
    shapes.push(label("tick rightward", 0.0, 1.0, [0.3, -0.9], "↓ repeating is better"));
    shapes.push(label("tick", 0.5, 1.0, [0.0, 1.2], "One bar for each player"));
    plot("", "How well the two-stage model foretells each player", shapes)
}
