//! Recomputing a record.

use std::{borrow::Borrow, collections::HashMap};

use gnumber_protocol::{Name, RoundResult, SeatStatus, Settings, Standing, quoted};

use super::export::Format;
use crate::{Standings, settle};

/// Classic runners print 15 digits, so a table's G may be off by this share.
const TABLE_TOLERANCE: f64 = 1e-12;
/// Off by less than this share, a table's G was more likely rounded than wrong.
const ROUNDING: f64 = 1e-5;

/// The first thing in a record that does not follow from the rules.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    /// A round.
    #[error("Round {round} does not recompute: {problem}")]
    Round {
        /// Counted from 1.
        round: u64,
        /// What the record has, and what the rules give.
        problem: String,
    },
    /// Every round recomputes, and the rankings are not their sum.
    #[error("The rankings do not follow from the rounds: {0}")]
    Rankings(String),
}

pub(super) fn verify(
    format: Format,
    settings: &Settings,
    names: &[Name],
    claimed: Option<&[Standing]>,
    results: impl IntoIterator<Item: Borrow<RoundResult>>,
) -> Result<Vec<Standing>, Mismatch> {
    let mut standings = Standings::default();
    for result in results {
        let result = result.borrow();
        check_round(format, settings, result).map_err(|problem| Mismatch::Round { round: result.round, problem })?;
        standings.record(result);
    }
    let claimed = claimed.unwrap_or_default();
    let rankings = recorded_rankings(&standings, names, claimed);
    // Version 0.1.0 left removed players where their scores put them.
    if let Err(problem) = check_rows(claimed, &rankings)
        && check_rows(claimed, &standings.rankings(names.iter().cloned())).is_err()
    {
        return Err(Mismatch::Rankings(problem));
    }
    Ok(rankings)
}

/// The rankings of a record's seats by `standings`, with its removed players last.
///
/// The `claimed` rows give only what no round can show: who was removed, who is built in, and who was late or refused.
pub fn recorded_rankings(standings: &Standings, names: &[Name], claimed: &[Standing]) -> Vec<Standing> {
    let claimed: HashMap<usize, &Standing> = claimed.iter().map(|row| (row.seat, row)).collect();
    let is_removed = |seat| claimed.get(&seat).is_some_and(|row| row.status == SeatStatus::Removed);
    let mut rankings = standings.rankings_without(names.iter().cloned(), is_removed);
    for row in &mut rankings {
        if let Some(claimed) = claimed.get(&row.seat) {
            row.status = claimed.status;
            row.builtin = claimed.builtin;
            row.late = claimed.late;
            row.refused = claimed.refused;
        }
    }
    rankings
}

fn check_round(format: Format, settings: &Settings, recorded: &RoundResult) -> Result<(), String> {
    let computed = settle(settings, recorded.round, recorded.numbers.clone(), recorded.wildcard);
    let computed = computed.ok_or("nobody played it.")?;
    let wrong_g = || format!("the record has G = {:?}, and its numbers give {:?}.", recorded.g, computed.g);
    if format == Format::Classic {
        let is_within = |share: f64| (recorded.g - computed.g).abs() <= share * computed.g;
        return match (is_within(TABLE_TOLERANCE), is_within(ROUNDING)) {
            (true, _) => Ok(()),
            (false, true) => Err(wrong_g() + " If a spreadsheet has rounded the digits, verify the original file."),
            (false, false) => Err(wrong_g()),
        };
    }
    let has_wrong_count = |seat: &usize| recorded.numbers_of(*seat).is_some_and(|n| n.count() != settings.numbers);
    let is_outside = |number: f64| !settings.range.contains(number);
    let is_out_of_range = |seat: &usize| recorded.numbers_of(*seat).is_some_and(|n| n.iter().any(is_outside));
    let has_wrong_points = |seat: &usize| recorded.points.get(*seat) != computed.points.get(*seat);
    let seats = 0..recorded.numbers.len();
    Err(if settings.rounds != 0 && recorded.round > settings.rounds {
        format!("the league has only {} rounds.", settings.rounds)
    } else if let Some(seat) = seats.clone().find(has_wrong_count) {
        format!("seat {seat} does not have the league's count of numbers, {}.", settings.numbers)
    } else if let Some(seat) = seats.clone().find(is_out_of_range) {
        format!("seat {seat} has a number outside the league's range, which is `{}`.", settings.range)
    } else if recorded.wildcard.is_some_and(|wildcard| is_outside(wildcard.get())) {
        format!("its wildcard is outside the league's range, which is `{}`.", settings.range)
    } else if recorded.wildcard.is_some() && settings.wildcard == 0.0 {
        "it has a wildcard, and the league draws none.".to_owned()
    } else if recorded.g.to_bits() != computed.g.to_bits() {
        wrong_g()
    } else if recorded.winners != computed.winners {
        format!("the record's winners are seats {:?}, and the rules give {:?}.", recorded.winners, computed.winners)
    } else if recorded.losers != computed.losers {
        format!("the record's losers are seats {:?}, and the rules give {:?}.", recorded.losers, computed.losers)
    } else if let Some(seat) = seats.clone().find(has_wrong_points) {
        format!("the record's points for seat {seat} are not the {} that the rules give.", computed.points[seat])
    } else {
        return Ok(());
    })
}

fn check_rows(claimed: &[Standing], computed: &[Standing]) -> Result<(), String> {
    for (claimed, computed) in claimed.iter().zip(computed) {
        if figures(claimed) != figures(computed) {
            return Err(format!("the record has {}, where the rounds give {}.", in_words(claimed), in_words(computed)));
        }
    }
    Ok(())
}

fn figures(row: &Standing) -> impl PartialEq + use<> {
    (row.seat, row.rank, row.score, row.wins, row.played)
}

fn in_words(row: &Standing) -> String {
    let Standing { seat, rank, score, wins, played, .. } = row;
    format!("{} (seat {seat}) at rank {rank} with score {score}, {wins} wins and {played} played", quoted(&row.name))
}
