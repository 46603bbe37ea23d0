//! The screens that a teacher steps through: each a chart, and one sentence worked out from the data.

use serde::Serialize;

use super::charts;
use super::element::{Element, element};
use super::figures::Player;
use super::league::Debrief;
use super::round::{DEPTHS, Kind, Round, median};
use super::words::{count, list, number, percent, steps};
use gnumber_engine::ranked;

/// How the screens look. The page around them sets the colours' variables.
pub const SCREEN_STYLE: &str = include_str!("screens.css");

/// With fewer rounds, as by hand, scores and spikes are mostly luck, and their screens are left out.
const FEWEST_BOT_ROUNDS: usize = 20;
/// Someone who spikes in this share of the rounds surprises nobody.
const HABIT: f64 = 0.75;
const LEADERS: usize = 3;
const COLOURED_SPIKERS: usize = 4;
const WINNERS_LISTED: usize = 5;

/// One screen.
#[derive(Clone, Debug, Serialize)]
pub struct Screen {
    /// What it shows.
    pub title: String,
    /// What the data say.
    pub sentence: String,
    pub(super) figure: Element,
}

fn screen(title: impl ToString, sentence: String, parts: impl IntoIterator<Item = Element>) -> Screen {
    Screen { title: title.to_string(), sentence, figure: element("figure", "").with(parts) }
}

fn note(class: &str, text: String) -> Element {
    element("p", &format!("note {class}")).text(text)
}

/// Every screen for which there are data. Before the first round there is none.
pub fn screens(debrief: &Debrief) -> Vec<Screen> {
    let mut screens = Vec::from_iter(opening(debrief).into_iter().chain(learning(debrief)));
    if debrief.rounds.len() >= FEWEST_BOT_ROUNDS {
        screens.extend([Some(spikes(debrief)), depth_and_score(debrief), who_won(debrief)].into_iter().flatten());
    }
    screens.extend(two_stage(debrief));
    screens
}

/// The players who have this figure, highest first.
fn best_by<T: PartialOrd + Copy>(debrief: &Debrief, figure: impl Fn(&Player) -> Option<T>) -> Vec<(&Player, T)> {
    let rows = debrief.players.iter().filter_map(|player| Some((player, figure(player)?)));
    ranked(rows, |row| row.1).into_iter().map(|(_, row)| row).collect()
}

fn opening(debrief: &Debrief) -> Option<Screen> {
    let ((_, bins), round) = (debrief.histograms.first()?, debrief.rounds.first()?);
    let (numbers, mean, g) = (count(bins.iter().sum::<u32>().into(), "number"), number(round.mean), number(round.g));
    let winners = list(round.winners.iter().map(|&seat| &debrief.players[seat].name));
    let nearest = if winners.is_empty() { String::new() } else { format!(", and {winners} came nearest") };
    let wildcard = round.wildcard.map_or(String::new(), |it| format!(" with a wildcard of {},", number(it)));
    let sentence = format!("The mean of {numbers} was {mean}, so{wildcard} G was {g}{nearest}.");

    let shares = round.depth_shares();
    let levels = std::iter::successors(Some(round.anchor), |level| Some(level * debrief.factor));
    let marks = Vec::from_iter(levels.take(if shares.is_some() { 4 } else { 0 }));
    let explained = shares.map(|shares| {
        let mark = |(depth, &mark): (usize, &f64)| {
            format!("{} to {} ({})", DEPTHS[depth + 1], number(mark), percent(shares[depth + 1]))
        };
        let marks = list(marks.iter().enumerate().map(mark));
        note("marks", format!("Where reasoning leads, and the share of the numbers near there: {marks}."))
    });
    Some(screen(
        format!("Round {}", round.number),
        sentence,
        [charts::histogram(round, bins, &marks)].into_iter().chain(explained),
    ))
}

fn learning(debrief: &Debrief) -> Option<Screen> {
    let [first, .., last] = &debrief.rounds[..] else { return None };
    let (from, to) = (number(first.median), number(last.median));
    let deep = |round: &Round| round.depth_shares().map(|shares| percent(shares[3..].iter().sum()));
    let depth = deep(first)
        .zip(deep(last))
        .map(|(from, to)| format!(", and the share that went two steps or more from {from} to {to}"));
    let sentence = format!(
        "From round {} to round {}, the middle number went from {from} to {to}{}.",
        first.number,
        last.number,
        depth.unwrap_or_default()
    );
    let key = (debrief.factor < 1.0).then(charts::depth_key);
    Some(screen("Round by round", sentence, [charts::side_by_side(debrief)].into_iter().chain(key)))
}

fn spikes(debrief: &Debrief) -> Screen {
    let rounds = &debrief.rounds;
    let (mut made, mut wildcards) = (vec![0; debrief.players.len()], 0);
    for round in rounds.iter().filter(|round| round.kind == Kind::Spike) {
        *round.maker.map_or(&mut wildcards, |seat| &mut made[seat]) += 1;
    }
    let mut makers = best_by(debrief, |player| Some(made[player.seat]).filter(|&made| made > 0));
    makers.truncate(COLOURED_SPIKERS);
    let usual = number(median(&mut Vec::from_iter(rounds.iter().map(|round| round.g))).unwrap_or(0.0));
    let lifted = format!("sudden spikes lifted it in {} of {} rounds", debrief.kinds.spike, rounds.len());
    let sentence = match makers.first() {
        _ if debrief.kinds.spike == 0 => format!("G was typically {usual}, and no spike surprised the others."),
        Some((maker, made)) if *made >= wildcards => {
            format!("G was typically {usual}, and {lifted}: {} made {made} of those.", maker.name)
        }
        _ => format!("G was typically {usual}, and {lifted}: the wildcard made {wildcards} of those."),
    };

    let colour = |round: &Round| {
        let place = makers.iter().position(|(maker, _)| Some(maker.seat) == round.maker);
        format!("maker-{}", place.unwrap_or(COLOURED_SPIKERS))
    };
    let others = debrief.kinds.spike - makers.iter().map(|(_, made)| made).sum::<u64>();
    let rest = match wildcards {
        0 => "others",
        _ if wildcards == others => "the wildcard",
        _ => "others and the wildcard",
    };
    let named = makers.iter().enumerate().map(|(place, (maker, made))| (place, format!("{}: {made}", maker.name)));
    let entries = named.chain((others > 0).then(|| (COLOURED_SPIKERS, format!("{rest}: {others}"))));
    let key = charts::key("", entries.map(|(place, text)| (format!("maker-{place}"), text)));
    let steady =
        best_by(debrief, |player| Some(player.spikes).filter(|&spikes| spikes as f64 >= HABIT * rounds.len() as f64));
    let names = steady.iter().take(LEADERS).map(|(player, _)| player.name.to_string());
    let names = list(names.chain((steady.len() > LEADERS).then(|| format!("{} more", steady.len() - LEADERS))));
    let habit = (!steady.is_empty())
        .then(|| note("", format!("{names} played far above the crowd in most rounds, which holds G up.")));
    screen("G and its spikes", sentence, [charts::g_line(rounds, colour), key].into_iter().chain(habit))
}

fn depth_and_score(debrief: &Debrief) -> Option<Screen> {
    let best_first = best_by(debrief, |player| Some(player.figures.score));
    let players = Vec::from_iter(best_first.into_iter().filter_map(|(player, _)| Some((player, player.depth?))));
    let usual = steps(median(&mut Vec::from_iter(players.iter().map(|&(_, depth)| depth)))?);
    let leaders = &players[..players.len().min(LEADERS)];
    let mut depths = Vec::from_iter(leaders.iter().map(|&(_, depth)| steps(depth)));
    depths.dedup();
    let depths = list(depths);
    let sentence = format!("The highest scorers reasoned {depths} steps deep, and the middle player {usual}.");
    let entry = |(index, (player, _)): (usize, &(&Player, f64))| {
        ("plain".to_owned(), format!("{}. {}: {} points", index + 1, player.name, player.figures.score))
    };
    let key = charts::key("", leaders.iter().enumerate().map(entry));
    Some(screen("Depth against score", sentence, [charts::depth_and_score(&players, leaders.len()), key]))
}

fn who_won(debrief: &Debrief) -> Option<Screen> {
    const KINDS: [(&str, &str); 3] =
        [("Calm", "in calm rounds"), ("Spikes", "in spikes"), ("Just after", "just after them")];
    let (mut columns, mut clauses, mut full_share) = (Vec::new(), Vec::new(), 0.0);
    for (kind, ((title, when), rounds)) in KINDS.into_iter().zip(debrief.kinds.all()).enumerate() {
        let winners = best_by(debrief, |player| Some(player.wins.all()[kind]).filter(|&wins| wins > 0));
        let Some(&(best, wins)) = winners.first() else { continue };
        let equals = winners.iter().filter(|&&(_, other)| other == wins).count() as u64 - 1;
        let shared = if equals > 0 { format!(", level with {}", count(equals, "other")) } else { String::new() };
        clauses.push(format!("{} {when} ({wins} of {rounds}{shared})", best.name));
        full_share = f64::max(full_share, wins as f64 / rounds as f64);
        columns.push((format!("{title}: {}", count(rounds, "round")), rounds, winners));
    }
    let column = |(title, rounds, winners): &(String, u64, Vec<_>)| {
        charts::winners(title, *rounds, &winners[..winners.len().min(WINNERS_LISTED)], full_share)
    };
    let ready = debrief.readiness.iter().take(2).map(|ready| note("", debrief.in_words(ready)));
    let parts = [element("div", "columns").with(columns.iter().map(column))].into_iter().chain(ready);
    (!clauses.is_empty()).then(|| screen("Who won when", format!("Most wins went to {}.", list(&clauses)), parts))
}

fn two_stage(debrief: &Debrief) -> Option<Screen> {
    let players = best_by(debrief, |player| player.two_stage_fit);
    let typical = median(&mut Vec::from_iter(players.iter().map(|&(_, fit)| fit)))?;
    let held = players.iter().filter(|&&(_, fit)| fit > 0.0).count();
    let middle = if typical > 0.0 {
        format!("it removed {} of the error", percent(typical))
    } else {
        format!("repeating had {} less error", percent(typical.abs()))
    };
    let sentence = format!(
        "The model foretold {held} of {} better than repeating their last number, and for the middle one {middle}.",
        count(players.len() as u64, "player")
    );
    let best =
        list(players[..held.min(LEADERS)].iter().map(|(player, fit)| format!("{} ({})", player.name, percent(*fit))));
    let best = if held > 0 { format!(" It fits best: {best}.") } else { String::new() };
    let model =
        note("", format!("The model says that a player stays the same number of steps below the last G.{best}"));
    Some(screen("Did the two-stage model hold?", sentence, [charts::fits(&players), model]))
}
