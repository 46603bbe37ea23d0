//! Who meets whom. In each heat every submission plays one league that counts; the other bots play in all of them.

use gnumber_bots::{Entrant, Spec, lineup, number_namesakes};
use gnumber_engine::contest::{Meetings, deal, usual_group_size};
use gnumber_protocol::{Settings, limits};
use gnumber_sdk::{RngExt, seeded_rng};
use rand::seq::SliceRandom;

use super::submissions::{Found, Skipped, Submission};
use crate::usage::wrong_usage;

/// The most seats in all leagues together, since each one's outcome is kept.
const MOST_SEATS: usize = 10_000_000;

/// The leagues to play.
pub(crate) struct Plan {
    pub(super) settings: Settings,
    pub(super) seed: u64,
    pub(super) repeat: usize,
    /// The submissions, in their order, and then the bots that play in every league.
    pub(super) entrants: Vec<Entrant>,
    pub(super) submissions: Vec<Submission>,
    pub(super) skipped: Vec<Skipped>,
    pub(super) leagues: Vec<League>,
}

pub(super) struct League {
    pub(super) heat: usize,
    pub(super) seed: u64,
    /// The entrant in each seat.
    pub(super) seats: Vec<usize>,
    /// How many of the last seats only fill the group, and count in another league of this heat.
    pub(super) stand_ins: usize,
}

impl Plan {
    pub(crate) fn new(
        mut settings: Settings,
        bots: &[Spec],
        Found { submissions, skipped }: Found,
        group_size: Option<usize>,
        repeat: usize,
        seed: u64,
    ) -> anyhow::Result<Self> {
        let mut entrants = Vec::from_iter(submissions.iter().map(Submission::entrant));
        number_namesakes(&mut entrants, &[]);
        let mut bots = lineup(bots).map_err(wrong_usage)?;
        number_namesakes(&mut bots, &Vec::from_iter(entrants.iter().map(|entrant| entrant.name.clone())));
        entrants.append(&mut bots);
        let group_size = group_size.unwrap_or(usual_group_size(submissions.len())).min(submissions.len());
        let seats = entrants.len() - submissions.len() + group_size;
        if seats < 2 {
            return Err(wrong_usage("A league needs two bots or more. Add some with --bot SPEC or --field practice."));
        }
        if seats > limits::PLAYERS {
            return Err(wrong_usage(format!(
                "That makes {seats} seats, and a league has at most {}.",
                limits::PLAYERS
            )));
        }
        let most_heats = MOST_SEATS / (seats * submissions.len().div_ceil(group_size.max(1)).max(1));
        if repeat > most_heats {
            return Err(wrong_usage(format!("With this many bots, --repeat can be at most {most_heats}.")));
        }
        settings.max_players = seats.clamp(settings.max_players, limits::PLAYERS);

        let (mut leagues, mut rng, mut meetings) = (Vec::new(), seeded_rng(seed, 0), Meetings::default());
        let class = Vec::from_iter(0..submissions.len());
        for heat in 0..repeat {
            let groups = if class.is_empty() {
                vec![Vec::new()]
            } else {
                deal(seed, heat as u32 + 1, &class, group_size, &meetings)
            };
            meetings.add(&groups);
            for group in groups {
                // In a smaller group, wins would come cheaper.
                let mut others = Vec::from_iter(class.iter().copied().filter(|member| !group.contains(member)));
                let stand_ins = others.partial_shuffle(&mut rng, group_size - group.len()).0;
                let everywhere = submissions.len()..entrants.len();
                let seats = group.into_iter().chain(everywhere).chain(stand_ins.iter().copied()).collect();
                leagues.push(League { heat, seed: rng.random(), seats, stand_ins: stand_ins.len() });
            }
        }
        Ok(Self { settings, seed, repeat, entrants, submissions, skipped, leagues })
    }

    pub(super) fn seats(&self) -> usize {
        self.leagues[0].seats.len()
    }
}
