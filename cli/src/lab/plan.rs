//! Who meets whom. In each heat every submission plays one league that counts; the other bots play in all of them.

use gnumber_bots::{Entrant, Spec, lineup, number_namesakes};
use gnumber_protocol::{Settings, limits};
use gnumber_sdk::{Rng, RngExt, seeded_rng};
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
        let group_size = group_size.unwrap_or((submissions.len() / 2).clamp(4, 10)).min(submissions.len());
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

        let (mut leagues, mut rng) = (Vec::new(), seeded_rng(seed, 0));
        for heat in 0..repeat {
            for (counted, stand_ins) in draw_groups(submissions.len(), group_size, &mut rng) {
                let everywhere = submissions.len()..entrants.len();
                let seats = counted.into_iter().chain(everywhere).chain(stand_ins.iter().copied()).collect();
                leagues.push(League { heat, seed: rng.random(), seats, stand_ins: stand_ins.len() });
            }
        }
        Ok(Self { settings, seed, repeat, entrants, submissions, skipped, leagues })
    }

    pub(super) fn seats(&self) -> usize {
        self.leagues[0].seats.len()
    }
}

/// Random groups, each with the stand-ins that bring it to `size`: in a smaller group, wins would come cheaper.
fn draw_groups(members: usize, size: usize, rng: &mut Rng) -> Vec<(Vec<usize>, Vec<usize>)> {
    if members == 0 {
        return vec![Default::default()];
    }
    let mut order: Vec<usize> = (0..members).collect();
    order.shuffle(rng);
    let fill = |group: &[usize]| {
        let mut others: Vec<usize> = (0..members).filter(|member| !group.contains(member)).collect();
        (group.to_vec(), others.partial_shuffle(rng, size - group.len()).0.to_vec())
    };
    order.chunks(size).map(fill).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn everyone_counts_once_a_heat_in_a_full_group_and_meets_everyone_in_time() {
        let (mut rng, mut met_by_first) = (seeded_rng(1, 0), BTreeSet::new());
        for _ in 0..60 {
            let groups = draw_groups(11, 4, &mut rng);
            let mut counted: Vec<usize> = groups.iter().flat_map(|(counted, _)| counted.clone()).collect();
            counted.sort_unstable();
            assert_eq!(counted, Vec::from_iter(0..11));
            for (counted, stand_ins) in groups {
                let seated = BTreeSet::from_iter([counted, stand_ins].concat());
                assert_eq!(seated.len(), 4);
                met_by_first.extend(seated.iter().copied().filter(|_| seated.contains(&0)));
            }
        }
        assert_eq!(met_by_first.len(), 11);
    }
}
