use std::{io::Write, path::PathBuf};

use gnumber_bots::{Spec, lineup, number_namesakes};
use gnumber_engine::{Standings, record::recorded_rankings};
use gnumber_protocol::{Name, Numbers, RoundResult, Standing, limits, nearest, quoted};
use gnumber_runner::{Absent, Troubles};
use gnumber_sdk::Arena;
use serde::Serialize;

use crate::lab::{USUAL_GRACE, check_has_played, progress_bar};
use crate::{programs::Programs, record_file::read_record, stderr::say, table, usage::wrong_usage};

const CAVEAT: &str = "Recorded opponents cannot react to the new bot, so a backtest flatters it.";

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gnumber backtest week-1.jsonl --bot forecaster
  gnumber backtest week-1.jsonl --bot \"cmd:python3 bot.py\" --seat ada --until 412")]
pub(crate) struct Args {
    /// A JSON Lines export or a classic table; - is standard input
    file: PathBuf,
    /// The bot that takes one more seat: a built-in one, cmd:COMMAND or classic:FOLDER
    #[arg(long = "bot", value_name = "SPEC", required = true)]
    bots: Vec<Spec>,
    /// Take this player's seat instead, and see the history that she saw: her name, or her seat counted from 0
    #[arg(long, value_name = "WHO")]
    seat: Option<String>,
    /// Stop after this round, and show its numbers
    #[arg(long, value_name = "ROUND", value_parser = clap::value_parser!(u64).range(1..))]
    until: Option<u64>,
    /// The time that a cmd: bot has each round. Give it more for a debugger [default: the record's, with 4 s to spare]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(1..=limits::DURATION_MS))]
    deadline_ms: Option<u64>,
    /// Decides all that the bot draws at random
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    programs: Programs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// What `--json` prints.
#[derive(Serialize)]
struct Answer<'a> {
    played: u64,
    added: Vec<&'a Name>,
    note: &'a str,
    rankings: &'a [Standing],
    troubles: &'a [Troubles],
    #[serde(skip_serializing_if = "Option::is_none")]
    taken: Option<TakenSeat>,
    /// The round that `--until` names.
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<RoundResult>,
}

/// How the bot's play differs from what is recorded for the seat that it took.
#[derive(Default, Serialize)]
struct TakenSeat {
    seat: usize,
    recorded_score: i64,
    changed_rounds: u64,
    first_change: Option<u64>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let mut entrants = lineup(&args.bots).map_err(wrong_usage)?;
    if args.seat.is_some() && entrants.len() > 1 {
        return Err(wrong_usage("Only one bot can take a seat. With --seat, give one --bot."));
    }
    let text = read_record(&args.file)?;
    let record = &text.outline;
    anyhow::ensure!(record.rounds > 0, "{} has no rounds to play again.", args.file.display());
    let taken_seat = args.seat.as_deref().map(|who| find_seat(who, &record.names)).transpose()?;
    let rounds = args.until.unwrap_or(record.rounds);
    if rounds > record.rounds {
        return Err(wrong_usage(format!("The record ends with round {0}. Give --until {0} or less.", record.rounds)));
    }
    if let Err(mismatch) = text.verify() {
        say!("warning: the record does not verify, and is used as it is. {mismatch}");
    }

    let mut names = record.names.clone();
    let first_seat = taken_seat.unwrap_or(names.len());
    let own_seats = first_seat..first_seat + entrants.len();
    if let Some(seat) = taken_seat {
        entrants[0].name = names[seat].clone();
    } else {
        number_namesakes(&mut entrants, &names);
        names.extend(entrants.iter().map(|entrant| entrant.name.clone()));
    }
    let launcher = args.programs.launcher().refuse_late_answers(USUAL_GRACE);
    let mut settings = record.settings.clone();
    settings.deadline_ms = args.deadline_ms.unwrap_or(settings.deadline_ms);
    let mut arena = Arena::new(settings, args.seed);
    for (seat, name) in names.iter().enumerate() {
        arena = if own_seats.contains(&seat) {
            arena.with(name, launcher.strategy(&entrants[seat - first_seat]).map_err(wrong_usage)?)
        } else {
            arena.with(name, Absent)
        };
    }

    let mut standings = Standings::default();
    let mut taken = taken_seat.map(|seat| TakenSeat { seat, ..TakenSeat::default() });
    let mut last_round = None;
    let bar = progress_bar(rounds);
    for recorded in text.results().take(rounds as usize) {
        last_round = arena.replay_round_in_seat(&recorded, taken_seat);
        if let Some(result) = &last_round {
            standings.record(result);
        }
        if let Some(taken) = &mut taken {
            taken.note(&recorded, last_round.as_ref());
        }
        bar.inc(1);
    }
    bar.finish_and_clear();

    // The arena knows whose numbers it refused, and only the record knows who was removed.
    let mut known = arena.report().rankings;
    known.retain(|row| own_seats.contains(&row.seat));
    known.extend(record.rankings.iter().flatten().filter(|row| !own_seats.contains(&row.seat)).cloned());
    let rankings = recorded_rankings(&standings, &names, &known);
    let added = Vec::from_iter(rankings.iter().filter(|row| own_seats.contains(&row.seat)));
    let troubles = launcher.losses();

    let answer = Answer {
        played: standings.rounds(),
        added: added.iter().map(|row| &row.name).collect(),
        note: CAVEAT,
        rankings: &rankings,
        troubles: &troubles,
        taken,
        result: last_round.filter(|_| args.until.is_some()),
    };
    let text = if args.json { serde_json::to_string(&answer)? } else { answer.in_words(&added, &names) };
    writeln!(std::io::stdout(), "{text}")?;
    for row in added.iter().filter(|row| row.played == 0) {
        check_has_played(&entrants[row.seat - first_seat], &troubles)?;
    }
    Ok(())
}

/// A name comes before a seat's number.
fn find_seat(who: &str, names: &[Name]) -> anyhow::Result<usize> {
    let key = Name::lossy(who).key();
    let by_name = names.iter().position(|name| name.key() == key);
    let by_number = who.trim().parse().ok().filter(|&seat| seat < names.len());
    by_name.or(by_number).ok_or_else(|| {
        let meant = nearest(who, names.iter().map(|name| &**name)).unwrap_or_default();
        wrong_usage(format!(
            "The record has no player {}. Give a name, such as {}, or a seat from 0 to {}.",
            quoted(who),
            quoted(meant),
            names.len().saturating_sub(1)
        ))
    })
}

impl Answer<'_> {
    fn in_words(&self, added: &[&Standing], names: &[Name]) -> String {
        let mut lines = vec![table::rankings(self.rankings), String::new()];
        if let Some(result) = &self.result {
            lines.extend([round_in_full(result, names), String::new()]);
        }
        for Standing { name, rank, wins, .. } in added {
            let share = 100.0 * *wins as f64 / self.played.max(1) as f64;
            lines.push(format!("{name} ranks {rank} of {}, and wins {share:.1}% of the rounds.", names.len()));
        }
        lines.extend(self.taken.as_ref().map(TakenSeat::in_words));
        lines.extend(self.troubles.iter().map(Troubles::to_string));
        lines.push(self.note.to_owned());
        lines.join("\n")
    }
}

impl TakenSeat {
    fn note(&mut self, recorded: &RoundResult, replayed: Option<&RoundResult>) {
        self.recorded_score += i64::from(recorded.points.get(self.seat).copied().unwrap_or(0));
        if replayed.and_then(|result| result.numbers_of(self.seat)) != recorded.numbers_of(self.seat) {
            self.changed_rounds += 1;
            self.first_change.get_or_insert(recorded.round);
        }
    }

    fn in_words(&self) -> String {
        let Some(first) = self.first_change else { return "It played just what is recorded for that seat.".to_owned() };
        let rounds = table::count(self.changed_rounds, "round");
        let score = self.recorded_score;
        format!("In the record, that seat has a score of {score}. The bot differs in {rounds}, first in round {first}.")
    }
}

/// Everyone's numbers, the nearest to G first.
fn round_in_full(result: &RoundResult, names: &[Name]) -> String {
    let miss = |numbers: Numbers| numbers.iter().map(|number| (number - result.g).abs()).fold(f64::INFINITY, f64::min);
    let mut seats = Vec::from_iter((0..names.len()).map(|seat| (seat, result.numbers_of(seat))));
    seats.sort_by(|(_, a), (_, b)| a.map_or(f64::INFINITY, miss).total_cmp(&b.map_or(f64::INFINITY, miss)));
    let mut rows = Vec::new();
    for (seat, numbers) in seats {
        let played =
            numbers.map(|numbers| Vec::from_iter(numbers.iter().map(|number| format!("{number:?}"))).join(" "));
        let points = result.points.get(seat).copied().unwrap_or(0);
        rows.push(vec![seat.to_string(), names[seat].to_string(), played.unwrap_or_default(), points.to_string()]);
    }
    let mut heading = format!("Round {}: G = {:?}", result.round, result.g);
    if let Some(wildcard) = result.wildcard {
        heading += &format!(", with the wildcard {:?}", wildcard.get());
    }
    format!("{heading}\n{}", table::columns(&["Seat", "Name", "Numbers", "Points"], &[1, 2], rows))
}
