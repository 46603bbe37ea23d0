//! The answers of a table, sorted into rounds and scored by the rules.

use std::collections::HashMap;

use gnumber_engine::{
    Standings,
    record::{Exporter, Format},
    settle,
};
use gnumber_protocol::{
    ErrorCode, LeagueInfo, Locale, Numbers, Refusal, RoundResult, Settings, Standing, State, Text, limits, quoted,
    text, typed_number,
};

use super::{
    cells::{LeftOut, guess_in, notes_on},
    columns::Layout,
    limits::{MOST_ROWS, first_few, too_large},
    seats::Seats,
};
use crate::class_list::cell;

/// Every player has a place in every round, played or not.
const MOST_PLAYER_ROUNDS: usize = 10 * MOST_ROWS;
const MOST_ROUNDS: usize = 10_000;

/// A table of answers, as if it had been played as a league.
pub struct Game {
    /// Its rules.
    pub settings: Settings,
    /// Oldest first. There is at least one.
    pub results: Vec<RoundResult>,
    /// A row for each seat.
    pub rankings: Vec<Standing>,
    /// Whether a seat is one person throughout. Without names, nothing ties one round's rows to the next one's.
    pub follows_players: bool,
    /// In the table's order.
    pub left_out: Vec<LeftOut>,
    pub(super) notes: Vec<Text>,
}

impl Game {
    /// Whether a league could have played it, so that it has a [record](Self::record).
    pub fn fits_a_league(&self) -> bool {
        self.follows_players && self.rankings.len() <= limits::PLAYERS
    }

    /// It as a league's JSON Lines export.
    pub fn record(&self) -> Result<Vec<u8>, Refusal> {
        if !self.fits_a_league() {
            let most = limits::PLAYERS;
            return Err(Refusal::bad_request(text!("A replay needs names, and has {most} players at most.", most)));
        }
        let mut league = LeagueInfo::new(self.settings.clone(), "table");
        league.settings.max_players = limits::PLAYERS;
        league.state = State::Finished;
        league.played = self.settings.rounds;
        league.seats = self.rankings.len();
        let exporter = Exporter::new(Format::Jsonl, league, self.rankings.clone())?;
        let mut bytes = Vec::new();
        exporter.begin(&mut bytes);
        for result in &self.results {
            exporter.round(&mut bytes, result);
        }
        exporter.end(&mut bytes);
        Ok(bytes)
    }
}

#[derive(Default)]
struct Rounds {
    /// In the order in which the table first has an answer for them.
    rounds: Vec<Round>,
    by_key: HashMap<String, usize>,
}

struct Round {
    label: String,
    /// Each with its seat.
    answers: Vec<(usize, Numbers)>,
}

impl Rounds {
    fn index_of(&mut self, label: &str) -> usize {
        let key = typed_number(label).map_or_else(|| label.to_lowercase(), |number| number.to_string());
        *self.by_key.entry(key).or_insert_with(|| {
            self.rounds.push(Round { label: label.to_owned(), answers: Vec::new() });
            self.rounds.len() - 1
        })
    }

    /// By their numbers if each has one, so that "Round 10" follows "Round 2".
    fn in_order_of_play(mut self) -> Vec<Round> {
        if self.rounds.iter().all(|round| round.number().is_some()) {
            self.rounds.sort_by_cached_key(Round::number);
        }
        self.rounds
    }
}

impl Round {
    fn number(&self) -> Option<u64> {
        let number = typed_number(self.label.trim_matches(|c: char| !c.is_numeric()))?;
        (number.fract() == 0.0).then_some(number as u64)
    }
}

pub(super) fn play(layout: &Layout, mut settings: Settings, locale: &Locale) -> Result<Game, Refusal> {
    let mut seats = Seats::new(locale);
    let mut left_out = Vec::new();
    let rounds = gather(layout, &settings, &mut seats, &mut left_out)?;
    check_size(layout, rounds.len(), seats.names.len())?;

    let mut results = Vec::new();
    let mut standings = Standings::default();
    for (number, round) in (1..).zip(&rounds) {
        let mut played = vec![None; seats.names.len()];
        for &(seat, numbers) in &round.answers {
            played[seat] = Some(numbers);
        }
        results.extend(settle(&settings, number, played, None).inspect(|result| standings.record(result)));
    }
    settings.rounds = results.len() as u64;

    let follows_players = layout.columns.name.is_some() || layout.columns.round.is_none() || rounds.len() == 1;
    let mut notes = notes_on(&left_out, layout);
    notes.extend(seats.note_on_repeats());
    if !follows_players {
        notes.push(text!("Without a column of names, nobody can be followed from round to round."));
    }
    if (1..).zip(&rounds).any(|(number, round)| round.number() != Some(number)) {
        let labels = first_few(rounds.iter().map(|round| quoted(&round.label).into()));
        notes.push(text!("The rounds are counted from 1, in this order: {labels}.", labels));
    }
    Ok(Game { settings, results, rankings: standings.rankings(seats.names), follows_players, left_out, notes })
}

/// Gives each cell of the columns of answers a round and a seat, or else leaves it out.
fn gather(
    layout: &Layout,
    settings: &Settings,
    seats: &mut Seats,
    left_out: &mut Vec<LeftOut>,
) -> Result<Vec<Round>, Refusal> {
    let columns = &layout.columns;
    if layout.rows.len() * columns.answers.len() > MOST_PLAYER_ROUNDS {
        return Err(too_large());
    }
    let mut rounds = Rounds::default();
    for row in layout.rows {
        // With a column for each round, a row is one player in all of them.
        let mut own_seat = None;
        for (place, &column) in (1..).zip(&columns.answers) {
            let guess = match guess_in(row, column, layout, settings.range) {
                Ok(guess) => guess,
                Err(cell) => {
                    left_out.push(cell);
                    continue;
                }
            };
            let round = match columns.round {
                Some(column) => rounds.index_of(cell(row, column)),
                None => rounds.index_of(&usize::to_string(&place)),
            };
            let seat = *own_seat.get_or_insert_with(|| match (columns.name.map(|it| cell(row, it)), columns.round) {
                (None, Some(_)) => seats.in_turn(row, round),
                (None | Some(""), _) => seats.by_row(row),
                (Some(name), Some(_)) => seats.by_name(name, row, round),
                (Some(name), None) => seats.by_name(name, row, 0),
            });
            rounds.rounds[round].answers.push((seat, Numbers::one(guess)));
        }
    }
    Ok(rounds.in_order_of_play())
}

fn check_size(layout: &Layout, rounds: usize, players: usize) -> Result<(), Refusal> {
    if rounds == 0 {
        let column = layout.named(layout.columns.answers[0]);
        let message = text!("Column {column} holds no legal number. Pick the column of answers.", column);
        return Err(Refusal::bad_request(message).in_field("column"));
    }
    if rounds > MOST_ROUNDS || players * rounds > MOST_PLAYER_ROUNDS {
        let message = text!(
            "That makes {players} players and {rounds} rounds, which is too many. Check the columns of rounds and names.",
            players,
            rounds,
        );
        return Err(Refusal::new(ErrorCode::TooLarge, message).in_field("round_column"));
    }
    Ok(())
}
