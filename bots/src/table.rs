//! The table: the leagues that one seat plays in a contest, with built-in bots in place of her classmates.
//!
//! Practice, tries, comparisons and offline play all draw their leagues here.

use gnumber_engine::contest::{default_settings, group_size, steady_bots, steady_seats};
use gnumber_protocol::{
    Name, Settings,
    answers::{ContestSettings, Measure, TableInfo},
    limits,
    runner::{Job, JobSeat, SeatBot},
};
use gnumber_sdk::{Arena, RngExt, seeded_rng};

use crate::{Entrant, Field, SpecError, contest::bots_of, fields::SEATS, number_namesakes};

/// Apart from the streams of a league's seats, and from the one that a class is drawn from.
const LEAGUE_STREAMS: u64 = 3 << 32;
/// Every class of 25 or more has the same default table.
const USUAL_CLASS: usize = 40;
/// Practice has the heats of a default final, unless they would take more rounds than this.
const PRACTICE_ROUNDS: u64 = 10_000;
const FEWEST_PRACTICE_HEATS: u64 = 5;
const MOST_PRACTICE_HEATS: u64 = 20;

/// A contest's rules and seats, and the field that stands in for the class.
#[derive(Clone, Debug)]
pub struct Table {
    settings: ContestSettings,
    /// The `bots` of the settings.
    own_bots: Vec<Entrant>,
    steady_bots: usize,
    classmates: usize,
    field: &'static Field,
}

/// One league at a table. The bot that is being tried takes the seat after its opponents.
#[derive(Clone, Debug)]
pub struct TableLeague {
    /// Their `bots` are the opponents.
    pub settings: Settings,
    /// Decides the wildcards, and all that the bots draw.
    pub seed: u64,
    /// By seat.
    pub opponents: Vec<Entrant>,
}

impl Default for Table {
    /// That of a default final.
    fn default() -> Self {
        Self::of_contest(default_settings(Settings::default().id), USUAL_CLASS).expect("it has no bots of its own")
    }
}

impl Table {
    /// That of a contest with this many entrants. Classmates come from the field `class`.
    ///
    /// # Errors
    /// If the `bots` of its settings cannot be read, or are not all built in, or it has more seats than a league can.
    pub fn of_contest(mut settings: ContestSettings, entrants: usize) -> Result<Self, SpecError> {
        let own_bots = bots_of(&settings.league.bots)?;
        for bot in &own_bots {
            bot.strategy()?;
        }
        let group_size = group_size(&settings, entrants).max(1);
        let seats = group_size.saturating_add(own_bots.len()).max(settings.min_seats);
        if seats > limits::PLAYERS {
            return Err(SpecError::new(format!(
                "That makes {seats} seats, and a league has at most {}.",
                limits::PLAYERS
            )));
        }
        settings.group_size = Some(group_size);
        let steady_bots = steady_seats(&settings, group_size, own_bots.len());
        Ok(Self { settings, own_bots, steady_bots, classmates: group_size - 1, field: Field::named("class")? })
    }

    /// A league with these rules, against all 20 bots of a field.
    pub fn of_field(field: &'static Field, mut rules: Settings) -> Self {
        rules.bots.clear();
        let usual = default_settings(rules.id.clone());
        let settings = ContestSettings {
            group_size: Some(SEATS + 1),
            min_seats: 0,
            measure: Measure::Mean,
            league: rules,
            ..usual
        };
        Self { settings, own_bots: Vec::new(), steady_bots: 0, classmates: SEATS, field }
    }

    /// The same table, with classmates from another field.
    #[must_use]
    pub fn with_field(self, field: &'static Field) -> Self {
        Self { field, ..self }
    }

    /// The same seats, with other rules. Their `bots` are ignored.
    #[must_use]
    pub fn with_rules(mut self, rules: Settings) -> Self {
        let bots = std::mem::replace(&mut self.settings.league, rules).bots;
        self.settings.league.bots = bots;
        self
    }

    /// The contest's settings, with the size of a group filled in. They give this table again, for any class.
    pub fn settings(&self) -> &ContestSettings {
        &self.settings
    }

    /// The rules of each league.
    pub fn rules(&self) -> &Settings {
        &self.settings.league
    }

    /// Where the classmates come from.
    pub fn field(&self) -> &'static Field {
        self.field
    }

    /// The seats of each league, with her own.
    pub fn seats(&self) -> usize {
        self.own_bots.len() + self.steady_bots + self.classmates + 1
    }

    /// What a student is told of it.
    pub fn info(&self) -> TableInfo {
        let heats = PRACTICE_ROUNDS / self.rules().rounds.max(1);
        let practice_heats = heats.clamp(FEWEST_PRACTICE_HEATS, MOST_PRACTICE_HEATS) as u32;
        TableInfo { seats: self.seats(), classmates: self.classmates, practice_heats }
    }

    /// For each opponent's seat: its spec, or what it is drawn from.
    pub fn descriptions(&self) -> Vec<String> {
        let mut descriptions = Vec::from_iter(self.own_bots.iter().map(|bot| bot.spec.to_string()));
        descriptions.extend(vec!["a steady bot, drawn for each league".to_owned(); self.steady_bots]);
        descriptions.extend(vec![format!("from the field {}", self.field.name); self.classmates]);
        descriptions
    }

    /// One of the leagues that follow from `seed`. Two bots are compared by having each play the same ones.
    pub fn league(&self, seed: u64, number: u32) -> TableLeague {
        let mut rng = seeded_rng(seed, LEAGUE_STREAMS + u64::from(number));
        let mut opponents = self.own_bots.clone();
        for spec in steady_bots(self.steady_bots, rng.random()) {
            opponents.push(Entrant::new(Name::lossy("filler"), &spec.parse().expect("a test seats the steady bots")));
        }
        for spec in self.field.classmates(self.classmates, rng.random()) {
            opponents.push(Entrant::new(Name::lossy("classmate"), &spec));
        }
        number_namesakes(&mut opponents, &[]);
        let mut settings = self.rules().clone();
        settings.bots = opponents.iter().map(|opponent| opponent.spec.to_string()).collect();
        settings.max_players = self.seats();
        TableLeague { settings, seed: rng.random(), opponents }
    }
}

impl TableLeague {
    /// An arena with the opponents seated.
    pub fn arena(&self) -> Arena {
        let mut arena = Arena::new(self.settings.clone(), self.seed);
        for opponent in &self.opponents {
            arena = arena.with(&opponent.name, opponent.strategy().expect("a table has only built-in bots"));
        }
        arena
    }

    /// A runner's job, with `player` in the last seat.
    pub fn job(mut self, player: JobSeat) -> Job {
        number_namesakes(&mut self.opponents, std::slice::from_ref(&player.name));
        let mut seats = self.opponents_seats();
        seats.push(player);
        Job::League { settings: self.settings, seed: self.seed, seats }
    }

    /// The opponents, as a job names them.
    pub fn opponents_seats(&self) -> Vec<JobSeat> {
        let mut seats = Vec::new();
        for Entrant { name, spec } in &self.opponents {
            seats.push(JobSeat { name: name.clone(), bot: SeatBot::Builtin(spec.to_string()) });
        }
        seats
    }
}
