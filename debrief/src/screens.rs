//! The screens that a teacher steps through: each a chart, and one sentence worked out from the data.

use gnumber_engine::ranked;
use serde::Serialize;

use crate::charts;
use crate::draw::{Element, element, legend, note};
use crate::figures::Player;
use crate::league::Debrief;
use crate::round::{DEPTHS, Kind, Round, median};
use crate::words::{count, list, number, percent, steps};

/// With fewer rounds, as by hand, scores and spikes are mostly luck, and their screens are left out.
const FEWEST_BOT_ROUNDS: usize = 20;
/// Someone who spikes in this share of the rounds surprises nobody.
const HABIT: f64 = 0.75;
const LEADERS: usize = 3;
const COLOURED_SPIKERS: usize = 4;
const WINNERS_LISTED: usize = 5;
const MARKED_STEPS: usize = 4;

/// One step of the debrief on a projector.
#[derive(Clone, Debug, Serialize)]
pub struct Screen {
    /// What it shows.
    pub title: String,
    /// What the data say.
    pub sentence: String,
    pub(crate) figure: Element,
}

fn screen(title: &str, sentence: String, parts: Vec<Element>) -> Screen {
    Screen { title: title.to_owned(), sentence, figure: element("figure", "").with(parts) }
}

/// Every screen for which there are data. Before the first round there is none.
pub fn screens(debrief: &Debrief) -> Vec<Screen> {
    let mut screens = Vec::new();
    screens.extend(opening(debrief));
    screens.extend(learning(debrief));
    if debrief.rounds.len() >= FEWEST_BOT_ROUNDS {
        screens.push(spikes(debrief));
        screens.extend(depth_and_score(debrief));
        screens.extend(who_won(debrief));
    }
    screens.extend(two_stage(debrief));
    screens
}

/// The `players` who have this figure, highest first.
fn best_by<'a, T: PartialOrd + Copy>(
    players: impl IntoIterator<Item = &'a Player>,
    figure: impl Fn(&Player) -> Option<T>,
) -> Vec<(&'a Player, T)> {
    let rows = players.into_iter().filter_map(|player| Some((player, figure(player)?)));
    ranked(rows, |&(_, figure)| figure).into_iter().map(|(_, row)| row).collect()
}

/// Those who can be named as the best. The board ranks a removed player last, and so no screen may put her first.
fn contenders(debrief: &Debrief) -> impl Iterator<Item = &Player> {
    debrief.players.iter().filter(|player| !player.removed)
}

fn opening(debrief: &Debrief) -> Option<Screen> {
    let histogram = debrief.histograms.first()?;
    let round = debrief.rounds.first()?;
    let numbers = count(histogram.bins.iter().sum::<u32>().into(), "number");
    let winners = list(round.winners.iter().map(|&seat| &debrief.players[seat].name));
    let nearest = if winners.is_empty() { String::new() } else { format!(", and {winners} came nearest") };
    let wildcard = round.wildcard.map(|it| format!(" with a wildcard of {},", number(it))).unwrap_or_default();
    let mean = number(round.mean);
    let sentence = format!("The mean of {numbers} was {mean}, so{wildcard} G was {}{nearest}.", number(round.g));

    let mut marks = Vec::new();
    let mut explained = Vec::new();
    if let Some(shares) = round.depth_shares() {
        let mut mark = round.anchor;
        for depth in 1..=MARKED_STEPS {
            marks.push(mark);
            explained.push(format!("{} to {} ({})", DEPTHS[depth], number(mark), percent(shares[depth])));
            mark *= debrief.factor;
        }
    }
    let mut parts = vec![charts::histogram(round, histogram, &marks)];
    if !explained.is_empty() {
        let text = format!("Where reasoning leads, and the share of the numbers near there: {}.", list(explained));
        parts.push(element("p", "note marks").text(text));
    }
    Some(screen(&format!("Round {}", round.number), sentence, parts))
}

fn learning(debrief: &Debrief) -> Option<Screen> {
    let [first, .., last] = &debrief.rounds[..] else { return None };
    let depth = match (two_steps_or_more(first), two_steps_or_more(last)) {
        (Some(from), Some(to)) => format!(", and the share that went two steps or more from {from} to {to}"),
        _ => String::new(),
    };
    let sentence = format!(
        "From round {} to round {}, the middle number went from {} to {}{depth}.",
        first.number,
        last.number,
        number(first.median),
        number(last.median),
    );
    let mut parts = vec![charts::side_by_side(debrief)];
    if debrief.has_depths() {
        parts.push(charts::depth_legend());
    }
    Some(screen("Round by round", sentence, parts))
}

fn two_steps_or_more(round: &Round) -> Option<String> {
    let [_higher, _no_step, _one_step, deeper @ ..] = round.depth_shares()?;
    Some(percent(deeper.iter().sum()))
}

fn spikes(debrief: &Debrief) -> Screen {
    let rounds = &debrief.rounds;
    let mut made = vec![0; debrief.players.len()];
    let mut wildcards = 0;
    for round in rounds.iter().filter(|round| round.kind == Kind::Spike) {
        match round.maker {
            Some(seat) => made[seat] += 1,
            None => wildcards += 1,
        }
    }
    let mut makers = best_by(&debrief.players, |player| Some(made[player.seat]).filter(|&made| made > 0));
    makers.truncate(COLOURED_SPIKERS);

    let mut gs = Vec::from_iter(rounds.iter().map(|round| round.g));
    let usual = number(median(&mut gs).unwrap_or(0.0));
    let lifted = format!("sudden spikes lifted it in {} of {} rounds", debrief.kinds.spike, rounds.len());
    let sentence = match makers.first() {
        _ if debrief.kinds.spike == 0 => format!("G was typically {usual}, and no spike surprised the others."),
        Some((maker, made)) if *made >= wildcards => {
            format!("G was typically {usual}, and {lifted}: {} made {made} of those.", maker.name)
        }
        _ => format!("G was typically {usual}, and {lifted}: the wildcard made {wildcards} of those."),
    };

    let seats = Vec::from_iter(makers.iter().map(|(maker, _)| maker.seat));
    let mut parts = vec![charts::g_line(rounds, &seats, COLOURED_SPIKERS)];
    parts.push(makers_legend(&makers, wildcards, debrief.kinds.spike));
    parts.extend(habitual_spikers(debrief));
    screen("G and its spikes", sentence, parts)
}

fn makers_legend(makers: &[(&Player, u64)], wildcards: u64, spike_rounds: u64) -> Element {
    let mut entries = Vec::new();
    let mut others = spike_rounds;
    for (place, (maker, made)) in makers.iter().enumerate() {
        entries.push((format!("series-{place}"), format!("{}: {made}", maker.name)));
        others -= made;
    }
    if others > 0 {
        let rest = match wildcards {
            0 => "others",
            _ if wildcards == others => "the wildcard",
            _ => "others and the wildcard",
        };
        entries.push((format!("series-{COLOURED_SPIKERS}"), format!("{rest}: {others}")));
    }
    legend(entries)
}

fn habitual_spikers(debrief: &Debrief) -> Option<Element> {
    let habit = HABIT * debrief.rounds.len() as f64;
    let spikers = best_by(&debrief.players, |player| Some(player.spikes).filter(|&spikes| spikes as f64 >= habit));
    if spikers.is_empty() {
        return None;
    }
    let mut names = Vec::from_iter(spikers.iter().take(LEADERS).map(|(player, _)| player.name.to_string()));
    if spikers.len() > LEADERS {
        names.push(format!("{} more", spikers.len() - LEADERS));
    }
    Some(note(format!("{} played far above the crowd in most rounds, which holds G up.", list(names))))
}

fn depth_and_score(debrief: &Debrief) -> Option<Screen> {
    let best_first = best_by(contenders(debrief), |player| Some(player.figures.score));
    let players = Vec::from_iter(best_first.into_iter().filter_map(|(player, _)| Some((player, player.depth?))));
    let mut depths = Vec::from_iter(players.iter().map(|&(_, depth)| depth));
    let usual = steps(median(&mut depths)?);

    let leaders = &players[..players.len().min(LEADERS)];
    let mut their_depths = Vec::new();
    let mut entries = Vec::new();
    for (place, (player, depth)) in (1..).zip(leaders) {
        their_depths.push(steps(*depth));
        entries.push(("plain".to_owned(), format!("{place}. {}: {} points", player.name, player.figures.score)));
    }
    their_depths.dedup();
    let sentence =
        format!("The highest scorers reasoned {} steps deep, and the middle player {usual}.", list(their_depths));
    let parts = vec![charts::depth_and_score(&players, leaders.len()), legend(entries)];
    Some(screen("Depth against score", sentence, parts))
}

/// Who won most in one kind of round.
struct Column<'a> {
    title: String,
    rounds: u64,
    winners: Vec<(&'a Player, u64)>,
}

fn who_won(debrief: &Debrief) -> Option<Screen> {
    const KINDS: [(Kind, &str, &str); 3] = [
        (Kind::Calm, "Calm", "in calm rounds"),
        (Kind::Spike, "Spikes", "in spikes"),
        (Kind::AfterSpike, "Just after", "just after them"),
    ];
    let mut columns = Vec::new();
    let mut clauses = Vec::new();
    let mut largest_share = 0.0_f64;
    for (kind, title, when) in KINDS {
        let rounds = debrief.kinds.of(kind);
        let mut winners = best_by(contenders(debrief), |player| Some(player.wins.of(kind)).filter(|&wins| wins > 0));
        let Some(&(best, wins)) = winners.first() else { continue };
        let equals = winners.iter().filter(|&&(_, other)| other == wins).count() as u64 - 1;
        let shared = if equals > 0 { format!(", level with {}", count(equals, "other")) } else { String::new() };
        clauses.push(format!("{} {when} ({wins} of {rounds}{shared})", best.name));
        largest_share = largest_share.max(wins as f64 / rounds as f64);
        winners.truncate(WINNERS_LISTED);
        columns.push(Column { title: format!("{title}: {}", count(rounds, "round")), rounds, winners });
    }
    if columns.is_empty() {
        return None;
    }
    let drawn = columns.iter().map(|it| charts::winners(&it.title, it.rounds, &it.winners, largest_share));
    let mut parts = vec![element("div", "columns").with(drawn)];
    parts.extend(debrief.readiness.iter().take(2).map(|ready| note(debrief.readiness_in_words(ready))));
    Some(screen("Who won when", format!("Most wins went to {}.", list(clauses)), parts))
}

fn two_stage(debrief: &Debrief) -> Option<Screen> {
    let players = best_by(contenders(debrief), |player| player.two_stage_fit);
    let mut fits = Vec::from_iter(players.iter().map(|&(_, fit)| fit));
    let typical = median(&mut fits)?;
    let held = fits.iter().filter(|&&fit| fit > 0.0).count();
    let middle = if typical > 0.0 {
        format!("it removed {} of the error", percent(typical))
    } else {
        format!("repeating had {} less error", percent(typical.abs()))
    };
    let sentence = format!(
        "The model foretold {held} of {} better than repeating their last number, and for the middle one {middle}.",
        count(players.len() as u64, "player")
    );
    let mut model = "The model says that a player stays the same number of steps below the last G.".to_owned();
    if held > 0 {
        let best = players[..held.min(LEADERS)].iter().map(|(it, fit)| format!("{} ({})", it.name, percent(*fit)));
        model += &format!(" It fits best: {}.", list(best));
    }
    Some(screen("Did the two-stage model hold?", sentence, vec![charts::fits(&players), note(model)]))
}
