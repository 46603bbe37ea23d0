//! The screens of a league that is long enough for scores and spikes to mean something.

use gnumber_engine::ranked;
use gnumber_protocol::{Text, ToText, text};

use super::screen::Screen;
use crate::charts::{self, SHALLOWEST_DRAWN, Scatter};
use crate::depth::DEEPEST_DRAWN;
use crate::draw::{Element, element, legend, note};
use crate::figures::Player;
use crate::g_axis::GAxis;
use crate::league::Debrief;
use crate::round::{Kind, Round, median};
use crate::words::{number, percent, steps};

/// The first rounds come down from 50, and would flatten the rest of G's chart.
const FALLING_ROUNDS: usize = 3;
/// Someone who spikes in this share of the rounds surprises nobody.
const HABIT: f64 = 0.75;
const LEADERS: usize = 3;
const COLOURED_SPIKERS: usize = 4;
const WINNERS_LISTED: usize = 5;
const LETTERS: [char; LEADERS] = ['A', 'B', 'C'];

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

pub(super) fn spikes(debrief: &Debrief) -> Screen {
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

    let gs = Vec::from_iter(rounds.iter().map(|round| round.g));
    let usual = number(median(&mut gs.clone()).unwrap_or(0.0));
    let spikes = debrief.kinds.spike;
    let lifted = text!(
        "G was typically {usual}, and sudden spikes lifted it in {spikes} of {rounds} rounds.",
        usual,
        spikes,
        rounds = rounds.len(),
    );
    let sentence = match makers.first() {
        _ if spikes == 0 => text!("G was typically {usual}, and no spike surprised the others.", usual),
        Some((maker, made)) if *made >= wildcards => {
            Text::sentences([lifted, text!("Of those, {name} made {made}.", name = maker.name, made)])
        }
        _ => Text::sentences([lifted, text!("The wildcard made {made} of those.", made = wildcards)]),
    };

    let seats = Vec::from_iter(makers.iter().map(|(maker, _)| maker.seat));
    let up = GAxis::holding(&gs, FALLING_ROUNDS);
    let mut parts = vec![charts::g_line(rounds, up, &seats, COLOURED_SPIKERS)];
    parts.push(makers_legend(&makers, wildcards, spikes));
    parts.extend(how_g_is_drawn(rounds, up).map(note));
    parts.extend(habitual_spikers(debrief).map(note));
    Screen::new(text!("G and its spikes"), sentence, parts)
}

fn how_g_is_drawn(rounds: &[Round], up: GAxis) -> Option<Text> {
    if let GAxis::Logarithmic(_) = up {
        return Some(text!("G fell so far that the scale is logarithmic: equal distances are equal ratios."));
    }
    let too_high = rounds.iter().filter(|round| !up.holds(round.g));
    let gs =
        Text::all_of(too_high.map(|round| text!("{g} in round {round}", g = number(round.g), round = round.number)));
    (!gs.is_empty()).then(|| text!("G began above this chart: {gs}.", gs))
}

fn makers_legend(makers: &[(&Player, u64)], wildcards: u64, spike_rounds: u64) -> Element {
    let entry = |name: Text, amount: u64| text!("a legend|{name}: {amount}", name, amount);
    let mut entries = Vec::new();
    let mut others = spike_rounds;
    for (place, &(maker, made)) in makers.iter().enumerate() {
        entries.push((format!("series-{place}"), entry(maker.name.to_text(), made)));
        others -= made;
    }
    if others > 0 {
        let rest = match wildcards {
            0 => text!("a legend|others"),
            _ if wildcards == others => text!("the wildcard"),
            _ => text!("others and the wildcard"),
        };
        entries.push((format!("series-{COLOURED_SPIKERS}"), entry(rest, others)));
    }
    legend(entries)
}

/// The first `most` of these, and how many more there are.
fn first_of(items: impl ExactSizeIterator<Item = Text>, most: usize) -> Text {
    let count = items.len().saturating_sub(most);
    let named = items.take(most);
    if count == 0 { Text::all_of(named) } else { text!("{named} and {count} more", named = Text::list(named), count) }
}

fn habitual_spikers(debrief: &Debrief) -> Option<Text> {
    let habit = HABIT * debrief.rounds.len() as f64;
    let spikers = best_by(&debrief.players, |player| Some(player.spikes).filter(|&spikes| spikes as f64 >= habit));
    let names = first_of(spikers.iter().map(|(player, _)| player.name.to_text()), LEADERS);
    (!spikers.is_empty()).then(|| text!("{names} played far above the crowd in most rounds, which holds G up.", names))
}

pub(super) fn depth_and_score(debrief: &Debrief) -> Option<Screen> {
    let best_first = best_by(contenders(debrief), |player| Some(player.figures.score));
    let players = Vec::from_iter(best_first.into_iter().filter_map(|(player, _)| Some((player, player.depth?))));
    let mut depths = Vec::from_iter(players.iter().map(|&(_, depth)| depth));
    let best = played_at(*depths.first()?);
    let usual = played_at(median(&mut depths)?);
    let sentence = if best == usual {
        text!("Both the highest scorer and the middle player typically played {best}.", best)
    } else {
        text!("The highest scorer typically played {best}. The middle player played {usual}.", best, usual)
    };

    let scatter = Scatter::new(&players);
    let mut entries = Vec::new();
    for (letter, cluster) in LETTERS.into_iter().zip(&scatter.clusters) {
        let best = cluster.players[0];
        let count = best.figures.score;
        let best = text!("{name} ({count} point)" | "{name} ({count} points)", name = best.name, count);
        let players = match cluster.players.len() - 1 {
            0 => best,
            count => text!("{named} and {count} more", named = best, count),
        };
        entries.push(("plain".to_owned(), text!("a legend|{name}: {amount}", name = letter, amount = players)));
    }
    let mut notes = Vec::new();
    if scatter.clusters.iter().skip(LEADERS).any(|cluster| cluster.players.len() > 1) {
        notes.push(text!("A number in a dot counts the players who are there."));
    }
    if depths.iter().any(|&depth| depth < 0.0) {
        notes.push(text!("Those left of 0 played above the last G."));
    }
    if depths.iter().any(|depth| !(SHALLOWEST_DRAWN..=DEEPEST_DRAWN).contains(depth)) {
        notes.push(text!("Those beyond the chart are drawn at its edge."));
    }
    let mut parts = vec![scatter.chart(&LETTERS), legend(entries)];
    parts.extend((!notes.is_empty()).then(|| note(Text::sentences(notes))));
    Some(Screen::new(text!("Depth against score"), sentence, parts))
}

/// The number that lies at a depth.
fn played_at(depth: f64) -> Text {
    match depth {
        f64::INFINITY => Text::verbatim(0),
        0.05.. => text!("{steps} steps below the last G", steps = steps(depth)),
        ..-0.5 => text!("well above the last G"),
        ..-0.05 => text!("a little above the last G"),
        _ => text!("the last G"),
    }
}

/// Who won most in one kind of round.
struct Column<'a> {
    title: Text,
    rounds: u64,
    winners: Vec<(&'a Player, u64)>,
}

pub(super) fn who_won(debrief: &Debrief) -> Option<Screen> {
    let kinds = [
        (Kind::Calm, text!("a kind of round|Calm"), text!("calm rounds")),
        (Kind::Spike, text!("a kind of round|Spikes"), text!("rounds with a spike")),
        (Kind::AfterSpike, text!("a kind of round|Just after"), text!("rounds just after a spike")),
    ];
    let mut columns = Vec::new();
    let mut leaders = Vec::new();
    let mut largest_share = 0.0_f64;
    for (kind, title, kind_in_words) in kinds {
        let rounds = debrief.kinds.of(kind);
        let mut winners = best_by(contenders(debrief), |player| Some(player.wins.of(kind)).filter(|&wins| wins > 0));
        let Some(&(_, wins)) = winners.first() else { continue };
        let best = &winners[..winners.partition_point(|&(_, other)| other == wins)];
        let names = first_of(best.iter().map(|(player, _)| player.name.to_text()), 1);
        leaders.push(text!("{names} in {kind} ({wins} of {rounds})", names, kind = kind_in_words, wins, rounds));
        largest_share = largest_share.max(wins as f64 / rounds as f64);
        winners.truncate(WINNERS_LISTED);
        let amount = text!("{count} round" | "{count} rounds", count = rounds);
        columns.push(Column { title: text!("a legend|{name}: {amount}", name = title, amount), rounds, winners });
    }
    if columns.is_empty() {
        return None;
    }
    let drawn = columns.iter().map(|it| charts::winners(&it.title, it.rounds, &it.winners, largest_share));
    let mut parts = vec![element("div", "columns").with(drawn)];
    parts.extend(debrief.readiness.iter().take(2).map(|ready| note(debrief.readiness_in_words(ready))));
    let sentence = text!("Most wins went to {leaders}.", leaders = Text::all_of(leaders));
    Some(Screen::new(text!("Who won when"), sentence, parts))
}

pub(super) fn two_stage(debrief: &Debrief) -> Option<Screen> {
    let players = best_by(contenders(debrief), |player| player.two_stage_fit);
    if players.is_empty() {
        return None;
    }
    let held = players.iter().filter(|&&(_, fit)| fit > 0.0).count();
    let sentence = text!(
        "For {held} of {count} bot, the two-stage model foretold the next number better than repeating the last one did."
            | "For {held} of {count} bots, the two-stage model foretold the next number better than repeating the last one did.",
        held,
        count = players.len(),
    );
    let mut explained = vec![
        text!("The model expects a bot to stay the same number of steps below the last G."),
        text!("At 50%, its forecasts missed by half as much as repeating did. At -50%, they missed by twice as much."),
    ];
    if held > 0 {
        let named =
            |&(player, fit): &(&Player, f64)| text!("{name} ({share})", name = player.name, share = percent(fit));
        let best = Text::all_of(players[..held.min(LEADERS)].iter().map(named));
        explained.push(text!("It fits best: {best}.", best));
    }
    let parts = vec![charts::fits(&players), note(Text::sentences(explained))];
    Some(Screen::new(text!("Can a bot's next number be foretold?"), sentence, parts))
}
