//! Recomputing a contest's file: every league, the deal and the standings. It holds one league at a time in memory.

use std::{
    collections::BTreeSet,
    io::{self, BufRead, Read},
};

use gnumber_protocol::{limits, quoted};
use serde::Deserialize;

use super::deal::{Dealer, MOST_HEATS};
use super::file::{Contest, Group, Heat, Line};
use super::seed::Seed;
use super::standings::{Place, Scores, possible_scores, standings};
use crate::record::{ReadError, Record, RecordText};

/// Far more than the longest line, which is the standings of the largest contest.
const MOST_LINE_BYTES: usize = 4 << 20;
const EXPORT_AGAIN: &str = "It was cut off: export it again.";

/// A contest that recomputes.
#[derive(Clone, Debug)]
pub struct Verified {
    /// The file's first line.
    pub contest: Contest,
    /// How many leagues it holds.
    pub leagues: usize,
    /// As recomputed.
    pub standings: Vec<Place>,
}

/// The first thing that is wrong with a contest's file.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    /// The file could not be read.
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    /// A line, or the league that starts there, is damaged or does not follow from the rules.
    #[error("Line {line}: {problem}")]
    Line {
        /// Counted from 1.
        line: usize,
        /// What the file has, and what it should have.
        problem: String,
    },
}

/// Whether a file that starts with this line is a contest's.
pub fn starts_contest(first_line: &str) -> bool {
    kind_of(trimmed(first_line)).is_some_and(|kind| kind == "contest")
}

/// Recomputes a contest from its file, which is in UTF-8.
///
/// # Errors
/// The first line that is damaged or does not follow.
pub fn verify(source: impl BufRead) -> Result<Verified, Fault> {
    let mut lines = Lines { source, number: 0, text: String::new() };
    let Line::Contest(contest) = lines.next_own()? else {
        return Err(lines.fault("a contest's file starts with its `contest` line, which is missing."));
    };
    let mut check = Check::new(*contest).map_err(|problem| lines.fault(problem))?;
    loop {
        match lines.next_own()? {
            Line::Heat(heat) => {
                check.deal(&heat).map_err(|problem| lines.fault(problem))?;
                for group in &heat.leagues {
                    let line = lines.number + 1;
                    let record = lines.next_record()?;
                    let in_league = |problem| Fault::Line { line, problem: format!("league {}: {problem}", group.id) };
                    check.league(group, &record).map_err(in_league)?;
                }
            }
            Line::Excuse { seat, heat } => {
                let entrant = check.scores.get_mut(seat);
                entrant
                    .ok_or_else(|| lines.fault(format!("there is no entrant {seat} to excuse.")))?
                    .excused
                    .insert(heat);
            }
            Line::Standings { rankings } => {
                let verified = check.standings(&rankings).map_err(|problem| lines.fault(problem))?;
                return if lines.advance()? {
                    Err(lines.fault("the file goes on after its `standings` line."))
                } else {
                    Ok(verified)
                };
            }
            Line::Contest(_) => return Err(lines.fault("a second contest starts here. A file holds one.")),
            Line::Unknown if matches!(kind_of(&lines.text).as_deref(), Some("league" | "result" | "rankings")) => {
                return Err(lines.fault("this is a line of a league that is in no heat."));
            }
            Line::Unknown => {}
        }
    }
}

fn trimmed(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim()
}

fn kind_of(line: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct Tagged {
        r#type: String,
    }
    serde_json::from_str::<Tagged>(line).ok().map(|line| line.r#type)
}

struct Lines<R> {
    source: R,
    number: usize,
    text: String,
}

impl<R: BufRead> Lines<R> {
    fn fault(&self, problem: impl Into<String>) -> Fault {
        Fault::Line { line: self.number, problem: problem.into() }
    }

    /// Moves to the next line that is not blank, if there is one.
    fn advance(&mut self) -> Result<bool, Fault> {
        loop {
            let mut bytes = Vec::new();
            if self.source.by_ref().take(MOST_LINE_BYTES as u64).read_until(b'\n', &mut bytes)? == 0 {
                return Ok(false);
            }
            self.number += 1;
            if bytes.len() == MOST_LINE_BYTES {
                return Err(self.fault(format!("it is longer than the limit of {} MiB.", MOST_LINE_BYTES >> 20)));
            }
            self.text = trimmed(&String::from_utf8_lossy(&bytes)).to_owned();
            if !self.text.is_empty() {
                return Ok(true);
            }
        }
    }

    fn next_own(&mut self) -> Result<Line, Fault> {
        if !self.advance()? {
            return Err(self.fault(format!("the file ends without its `standings` line. {EXPORT_AGAIN}")));
        }
        serde_json::from_str(&self.text).map_err(|error| {
            let cause = error.to_string();
            let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
            self.fault(format!("it cannot be read: {}. Export the contest again.", quoted(cause)))
        })
    }

    /// A league's record, which ends with its `rankings` line.
    fn next_record(&mut self) -> Result<RecordText, Fault> {
        let mut text = String::new();
        let mut numbers = Vec::new();
        while text.len() <= Record::MOST_BYTES {
            if !self.advance()? {
                return Err(self.fault(format!("the file ends in the middle of a heat. {EXPORT_AGAIN}")));
            }
            text.extend([&self.text, "\n"]);
            numbers.push(self.number);
            // Nearly every line is a result, and need not be parsed here.
            let kind = if self.text.starts_with(r#"{"type":"result""#) { None } else { kind_of(&self.text) };
            match kind.as_deref() {
                Some("rankings") => break,
                Some("contest" | "heat" | "excuse" | "standings") => {
                    return Err(self.fault("a league of the heat is missing here, or lacks its `rankings` line."));
                }
                _ => {}
            }
        }
        RecordText::parse(text.as_bytes()).map_err(|error| match error {
            ReadError::Line { line, problem } => Fault::Line { line: numbers[line - 1], problem: problem.into() },
            error => self.fault(error.to_string()),
        })
    }
}

struct Check {
    contest: Contest,
    /// None while the seed is secret.
    dealer: Option<Dealer>,
    scores: Vec<Scores>,
    heats: u32,
    leagues: usize,
}

impl Check {
    fn new(contest: Contest) -> Result<Self, String> {
        contest.league.validate().map_err(|refusal| refusal.to_string())?;
        if contest.entrants.len() > limits::PLAYERS || contest.played > MOST_HEATS {
            return Err(format!("a contest has at most {} entrants and {} heats.", limits::PLAYERS, MOST_HEATS));
        }
        if contest.order.len() > contest.entrants.len() {
            return Err("its `order` is longer than its list of entrants.".to_owned());
        }
        if let (Some(seed), Some(hash)) = (contest.seed, &contest.seed_hash)
            && Seed::new(seed).hash() != *hash
        {
            return Err("its `seed` is not the one whose hash was published.".to_owned());
        }
        let dealer = contest.seed.map(|seed| Dealer::new(seed, contest.group_size, contest.order.clone()));
        let scores = contest.entrants.iter().map(|entrant| Scores { removed: entrant.removed, ..Scores::default() });
        Ok(Self { scores: scores.collect(), contest, dealer, heats: 0, leagues: 0 })
    }

    fn deal(&mut self, Heat { heat, present, leagues }: &Heat) -> Result<(), String> {
        self.heats += 1;
        if *heat != self.heats {
            return Err(format!("heat {} should come next, and this is heat {heat}.", self.heats));
        }
        if *heat > self.contest.played {
            return Err(format!("the contest had played only {} heats.", self.contest.played));
        }
        if let Some(seat) = present.iter().find(|&&seat| seat >= self.scores.len()) {
            return Err(format!("heat {heat} has seat {seat}, which is no entrant's."));
        }
        let mut claimed = Vec::new();
        for league in leagues {
            claimed.push(Vec::from_iter(league.entrants.iter().flatten().copied()));
        }
        let mut seated = claimed.concat();
        seated.sort_unstable();
        if !seated.iter().eq(BTreeSet::from_iter(present)) {
            return Err(format!("heat {heat} does not give one seat to each of those who were present."));
        }
        let Some(dealer) = &mut self.dealer else { return Ok(()) };
        let dealt = dealer.deal(*heat, present);
        if let Some(index) = (0..dealt.len().max(claimed.len())).find(|&index| claimed.get(index) != dealt.get(index)) {
            let claimed = claimed.get(index).cloned().unwrap_or_default();
            let dealt = dealt.get(index).cloned().unwrap_or_default();
            return Err(format!("heat {heat} has the group {claimed:?}, where the seed deals {dealt:?}."));
        }
        Ok(())
    }

    fn league(&mut self, group: &Group, record: &RecordText) -> Result<(), String> {
        if record.outline.settings.id != group.id {
            return Err(format!("its record should come next, and this one is of {}.", record.outline.settings.id));
        }
        if !record.outline.settings.has_same_rules(&self.contest.league) {
            return Err("its rules are not the contest's.".to_owned());
        }
        if [record.outline.names.len(), group.entrants.len()] != [self.contest.seats; 2] {
            return Err(format!("it does not have the {} seats of every league.", self.contest.seats));
        }
        for row in record.verify().map_err(|mismatch| mismatch.to_string())? {
            if let Some(entrant) = group.entrants[row.seat] {
                self.scores[entrant].by_heat.insert(self.heats, row.score as f64);
            }
        }
        self.leagues += 1;
        Ok(())
    }

    fn standings(self, claimed: &[Place]) -> Result<Verified, String> {
        let Self { contest, scores, heats, leagues, .. } = self;
        if heats != contest.played {
            return Err(format!("the contest had played {} heats, and the file has {heats}.", contest.played));
        }
        let possible = possible_scores(&contest.league, contest.seats);
        let standings = standings(contest.measure, &scores, heats, possible);
        if let Some(row) = (0..claimed.len().max(standings.len())).find(|&row| claimed.get(row) != standings.get(row)) {
            let claimed = serde_json::json!(claimed.get(row));
            let computed = serde_json::json!(standings.get(row));
            return Err(format!("the standings have {claimed}, where the leagues give {computed}."));
        }
        Ok(Verified { contest, leagues, standings })
    }
}
