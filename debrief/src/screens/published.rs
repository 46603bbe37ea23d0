//! Round 1 beside the first rounds of published experiments.
//!
//! The pools are those of Bosch-Domènech, Montalvo, Nagel and Satorra (2002). Their means and medians were worked out
//! from a public copy of the 8,531 choices, and not taken from the paper's tables.

use gnumber_protocol::{Text, factor_text, text};

use super::screen::Screen;
use crate::charts;
use crate::depth::{DEEPEST_DRAWN, DepthScale};
use crate::draw::{Element, element, note};
use crate::league::{Debrief, Opening};
use crate::round::FIRST_ANCHOR;
use crate::words::{number, steps};

const FACTOR: f64 = 2.0 / 3.0;
/// People who write 0.67 mean two thirds.
const SAME_FACTOR_WITHIN: f64 = 0.004;
const SOURCE: &str =
    "Bosch-Domènech, Montalvo, Nagel and Satorra, “One, Two, (Three), Infinity, …”, American Economic Review, 2002";

/// People who played a first round.
struct Pool {
    who: Text,
    count: usize,
    mean: f64,
    median: f64,
    is_this_class: bool,
}

fn published() -> Vec<Pool> {
    let pool = |who, count, mean, median| Pool { who, count, mean, median, is_this_class: false };
    vec![
        pool(text!("students in a laboratory"), 86, 35.13, 32.5),
        pool(text!("students in a classroom"), 138, 26.86, 24.7),
        pool(text!("students who took it home"), 119, 25.20, 22.0),
        pool(text!("readers of three newspapers"), 7892, 23.08, 20.0),
        pool(text!("an internet newsgroup"), 150, 22.16, 21.0),
        pool(text!("game theorists"), 146, 17.15, 7.4),
    ]
}

impl Pool {
    fn in_steps(self, scale: DepthScale) -> Self {
        Self { mean: scale.depth_of(self.mean), median: scale.depth_of(self.median), ..self }
    }
}

/// There is none with a factor of 1, where a step of reasoning leads nowhere.
pub(super) fn comparison(debrief: &Debrief) -> Option<Screen> {
    let Opening { count, mean, median, .. } = debrief.opening?;
    let class = Pool { who: text!("this class"), count, mean, median, is_this_class: true };
    let source = note(text!("Worked out from the 8,531 choices of {source}.", source = SOURCE));
    let title = text!("Round 1 beside published experiments");

    if (debrief.factor - FACTOR).abs() <= SAME_FACTOR_WITHIN {
        let pools = published();
        let nearest = nearest_to(class.mean, &pools)?;
        let sentence = text!(
            "The mean here was {mean}. The nearest published mean is that of {who}: {theirs}.",
            mean = as_published(class.mean),
            who = nearest.who,
            theirs = as_published(nearest.mean),
        );
        let headings = [text!("a heading|Mean"), text!("a heading|Median")];
        let explained = note(text!("All of them played with the factor 2/3. A shorter bar means deeper reasoning."));
        let table = table(class, pools, headings, as_published, |pool| -pool.mean);
        return Some(Screen::new(title, sentence, vec![table, explained, source]));
    }

    let their_scale = DepthScale::new(FIRST_ANCHOR, FACTOR)?;
    let pools = Vec::from_iter(published().into_iter().map(|pool| pool.in_steps(their_scale)));
    let class = class.in_steps(DepthScale::new(FIRST_ANCHOR, debrief.factor)?);
    let nearest = nearest_to(class.mean.min(DEEPEST_DRAWN), &pools)?;
    let why = text!(
        "Their factor was 2/3, not {factor}, so this compares steps of reasoning.",
        factor = factor_text(debrief.factor),
    );
    let outcome = if class.mean < 0.0 {
        text!("The mean here was {mean}, which is above 50, and so not even one step.", mean = number(mean))
    } else {
        text!("The mean here is {steps} steps deep, nearest to {who}.", steps = steps(class.mean), who = nearest.who,)
    };
    let headings = [text!("Mean, in steps"), text!("Median, in steps")];
    let explained =
        note(text!("A step multiplies by the factor, starting from 50. A longer bar means deeper reasoning."));
    let table = table(class, pools, headings, |depth| steps(depth.max(0.0)), |pool| pool.mean);
    Some(Screen::new(title, Text::sentences([why, outcome]), vec![table, explained, source]))
}

/// To two decimals at most.
fn as_published(figure: f64) -> String {
    ((100.0 * figure).round() / 100.0).to_string()
}

fn nearest_to(mean: f64, pools: &[Pool]) -> Option<&Pool> {
    pools.iter().min_by(|a, b| (a.mean - mean).abs().total_cmp(&(b.mean - mean).abs()))
}

/// A row for each pool, the least deep first.
fn table(
    class: Pool,
    mut pools: Vec<Pool>,
    headings: [Text; 2],
    written: fn(f64) -> String,
    depth_of: fn(&Pool) -> f64,
) -> Element {
    pools.push(class);
    pools.sort_by(|a, b| depth_of(a).total_cmp(&depth_of(b)));
    let figures = pools.iter().flat_map(|pool| [pool.mean, pool.median]);
    let longest = figures.filter(|figure| figure.is_finite()).fold(0.0, f64::max);

    let mut head =
        vec![element("th", "").text(text!("a heading|Who")), element("th", "").text(text!("a heading|Count"))];
    head.extend(headings.map(|heading| element("th", "over-bar").set("colspan", 2).text(heading)));
    let mut rows = vec![element("tr", "").with(head)];
    for pool in pools {
        let mut cells = vec![element("th", "").set("scope", "row").text(pool.who), element("td", "").text(pool.count)];
        for figure in [pool.mean, pool.median] {
            cells.push(element("td", "").text(written(figure)));
            cells.push(element("td", "bar").with([charts::bar(figure / longest)]));
        }
        rows.push(element("tr", if pool.is_this_class { "own" } else { "" }).with(cells));
    }
    element("table", "pools").with([element("tbody", "").with(rows)])
}
