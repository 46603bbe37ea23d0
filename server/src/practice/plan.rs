//! What one practice league is to be.

use gnumber_bots::{Entrant, Table, TableLeague};
use gnumber_protocol::{Entry, Heat, LeagueId, Name, Refusal, Settings, Token};

use super::level::Level;
use crate::{
    league::{Enrolment, LeagueState, builtin_entrants},
    model::{Actor, LeagueKind, PracticeRun, secret},
};

/// People use debuggers.
const DEADLINE_MS: u64 = 10 * 60 * 1000;

pub(super) struct Plan {
    pub(super) settings: Settings,
    pub(super) opponents: Vec<Entrant>,
    /// What its bots and wildcards draw from, if it is to be repeatable.
    pub(super) seed: Option<u64>,
    /// If it is one heat of several.
    pub(super) heat: Option<(Heat, PracticeRun)>,
}

impl Plan {
    /// A league of the usual length against all 20 bots of a level.
    pub(super) fn against(level: Level, rules: &Settings, seed: Option<u64>) -> Result<Self, Refusal> {
        let mut settings = practice_settings(level.new_id()?, rules);
        if seed.is_some() {
            return Ok(Self::at(&Table::of_field(level.field(), settings.clone()), settings.id, seed));
        }
        settings.bots = level.opponents().iter().map(ToString::to_string).collect();
        Ok(Self { opponents: builtin_entrants(&settings)?, settings, seed: None, heat: None })
    }

    /// A league at a table. With a seed, it is the one that is played offline with that seed.
    pub(super) fn at(table: &Table, id: LeagueId, seed: Option<u64>) -> Self {
        let any_seed = || u64::from_le_bytes(secret::random_bytes());
        let TableLeague { settings: drawn, seed: draws, opponents } = table.league(seed.unwrap_or_else(any_seed), 1);
        let mut settings = practice_settings(id, &drawn);
        settings.rounds = drawn.rounds;
        settings.bots = drawn.bots;
        Self { settings, opponents, seed: seed.map(|_| draws), heat: None }
    }

    /// The league, not yet stored, with her in its last seat.
    pub(super) fn league_for(self, name: Name, token: &Token) -> Result<LeagueState, Refusal> {
        let mut seats = Vec::new();
        for Entrant { name: bot, .. } in self.opponents {
            // Any name is free here, even `two-stage`.
            let yielding = if bot.key() == name.key() { Name::lossy(&format!("{bot} (built-in)")) } else { bot };
            seats.push(Enrolment::builtin(yielding));
        }
        seats.push(Enrolment::guest(name, token.into()));
        let mut state = LeagueState::create(self.settings, LeagueKind::Practice, None, seats, &Actor::Organiser)?;
        if let Some(seed) = self.seed {
            state.draw_from(seed);
        }
        if let Some((heat, run)) = self.heat {
            state.make_practice_heat(heat, run);
        }
        Ok(state)
    }
}

/// The game of `rules`, with the timing of practice.
fn practice_settings(id: LeagueId, rules: &Settings) -> Settings {
    let mut settings = Settings::new(id);
    settings.numbers = rules.numbers;
    settings.range = rules.range;
    settings.scoring = rules.scoring;
    settings.factor = rules.factor;
    settings.wildcard = rules.wildcard;
    settings.pace_ms = 0;
    settings.deadline_ms = DEADLINE_MS;
    settings.entry = Entry::Roster;
    settings.start_when_players = Some(1);
    settings
}
