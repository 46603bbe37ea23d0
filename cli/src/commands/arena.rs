//! What the Python SDK runs to play, score and read without a server, so that it needs no rules of its own.
//!
//! Each line of stdin is a [`Question`], and gets one line of stdout.

use std::io::{BufRead, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use gnumber_bots::Table;
use gnumber_engine::settle;
use gnumber_protocol::{Guess, Name, Numbers, RoundResult, Settings, Standing};
use gnumber_sdk::{Arena, History, Move, Rng, Strategy};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::{lab::TableArgs, record_file::read_record};

const NOBODY_PLAYS: &str = "Nobody plays in this round, so it has no result.";

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    table: TableArgs,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Question {
    /// Begins one of the table's leagues, with the caller in its last seat.
    Start { seed: u64, league: u32, name: Name },
    /// Plays that league's next round. No numbers are a pass.
    Play { numbers: Vec<f64> },
    /// Asks how that league stands.
    Rankings,
    /// Scores a round of any league again, with other numbers for one seat.
    WhatIf { settings: Box<Settings>, round: RecordedRound, seat: usize, numbers: Vec<f64> },
    /// Reads a record in any of its forms.
    Read { path: PathBuf },
}

#[derive(Deserialize)]
struct RecordedRound {
    round: u64,
    numbers: Vec<Option<Numbers>>,
    wildcard: Option<Guess>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Answer {
    Started { seat: usize, settings: Settings },
    Result(RoundResult),
    Rankings { rankings: Vec<Standing> },
    Record { settings: Settings, names: Vec<Name>, results: Vec<RoundResult> },
    Error { message: String },
}

/// The caller's seat, which plays whatever it was last given.
#[derive(Clone)]
struct Caller(Arc<Mutex<Move>>);

impl Strategy for Caller {
    fn choose(&mut self, _history: &History, _rng: &mut Rng) -> Move {
        *self.0.lock()
    }
}

struct Conversation {
    table: Table,
    caller: Caller,
    league: Option<Arena>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let caller = Caller(Arc::new(Mutex::new(Move::Skip)));
    let mut conversation = Conversation { table: args.table.chosen()?, caller, league: None };
    let mut out = std::io::stdout().lock();
    for line in std::io::stdin().lock().lines() {
        let answer =
            conversation.answer(&line?).unwrap_or_else(|error| Answer::Error { message: format!("{error:#}") });
        let mut line = serde_json::to_vec(&answer)?;
        line.push(b'\n');
        out.write_all(&line)?;
        out.flush()?;
    }
    Ok(())
}

impl Conversation {
    fn answer(&mut self, line: &str) -> anyhow::Result<Answer> {
        match serde_json::from_str(line)? {
            Question::Start { seed, league, name } => {
                let league = self.table.league(seed, league);
                self.league = Some(league.arena().with(&name, self.caller.clone()));
                Ok(Answer::Started { seat: league.opponents.len(), settings: league.settings })
            }
            Question::Play { numbers } => {
                *self.caller.0.lock() = move_of(&numbers)?;
                Ok(Answer::Result(self.started()?.play_round().context(NOBODY_PLAYS)?.clone()))
            }
            Question::Rankings => Ok(Answer::Rankings { rankings: self.started()?.report().rankings }),
            Question::WhatIf { settings, round, seat, numbers } => {
                what_if(&settings, round, seat, move_of(&numbers)?).map(Answer::Result)
            }
            Question::Read { path } => {
                let record = read_record(&path)?;
                let results = record.results().collect();
                Ok(Answer::Record { settings: record.outline.settings, names: record.outline.names, results })
            }
        }
    }

    fn started(&mut self) -> anyhow::Result<&mut Arena> {
        self.league.as_mut().context("No league has been started.")
    }
}

fn move_of(numbers: &[f64]) -> anyhow::Result<Move> {
    match *numbers {
        [] => Ok(Move::Skip),
        [only] => Ok(Move::One(only)),
        [first, second] => Ok(Move::Two(first, second)),
        _ => bail!("A seat plays at most two numbers."),
    }
}

fn what_if(settings: &Settings, mut round: RecordedRound, seat: usize, chosen: Move) -> anyhow::Result<RoundResult> {
    settings.validate()?;
    ensure!(seat < round.numbers.len(), "This round has no seat {seat}.");
    round.numbers[seat] = chosen.numbers(settings)?;
    settle(settings, round.round, round.numbers, round.wildcard).context(NOBODY_PLAYS)
}
