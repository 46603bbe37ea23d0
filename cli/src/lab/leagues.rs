//! `sim` without hand-ins: the lineup plays one league after another.

use gnumber_engine::contest::{possible_scores, standings};
use gnumber_protocol::Settings;
use gnumber_sdk::{Arena, RngExt, seeded_rng};
use indicatif::ProgressBar;

use super::lineup::Lineup;
use super::results::{Contender, League, Results, Scorekeeper};
use super::session::{Done, Session, progress_bar};

/// Moving the bar every round would take longer than a round of built-in bots.
const ROUNDS_A_TICK: u64 = 100;

/// Each league has its own seed, so the results do not depend on the threads.
pub(crate) fn play(
    session: &Session,
    lineup: &Lineup,
    mut settings: Settings,
    repeat: usize,
    seed: u64,
) -> anyhow::Result<Results> {
    let seats = lineup.entrants.len();
    session.check_size(seats, settings.rounds, 1, repeat)?;
    settings.max_players = settings.max_players.max(seats);
    let seeds: Vec<u64> = seeded_rng(seed, 0).random_iter().take(repeat).collect();

    let bar = progress_bar(settings.rounds.saturating_mul(repeat as u64));
    let Done { results: mut leagues, failure } = session
        .in_order(repeat, lineup.programs(), |heat| play_league(session, lineup, &settings, heat, seeds[heat], &bar))?;
    bar.finish_and_clear();
    let failure = match failure {
        Some(failure) if leagues.is_empty() => return Err(failure),
        failure => failure,
    };

    let mut contenders = Contender::all_of(lineup);
    for league in &leagues {
        for (contender, &outcome) in contenders.iter_mut().zip(&league.outcomes) {
            contender.by_heat.push(outcome);
        }
    }
    let scores = Vec::from_iter(contenders.iter().map(Contender::scores));
    let mut places = standings(lineup.measure(), &scores, leagues.len() as u32, possible_scores(&settings, seats));
    let first = leagues[0].detail.take();
    // One league gives one score each, so only its rounds can tell whether a lead is luck.
    if let Some(only) = first.as_ref().filter(|_| leagues.len() == 1) {
        for (place, row) in places.iter_mut().zip(&only.rankings) {
            place.tied_with_next = row.tied_with_next;
        }
    }
    Ok(Results {
        settings,
        seed,
        measure: lineup.measure(),
        seats,
        heats: leagues.len(),
        leagues: leagues.len(),
        rounds: leagues.iter().map(|league| league.rounds).sum(),
        contenders,
        places,
        first: first.map(|detail| *detail),
        skipped: Vec::new(),
        troubles: session.launcher.losses(),
        failure,
    })
}

fn play_league(
    session: &Session,
    lineup: &Lineup,
    settings: &Settings,
    heat: usize,
    seed: u64,
    bar: &ProgressBar,
) -> anyhow::Result<League> {
    // This is declared before the arena, so that the programs have ended when their folders go.
    let mut copies = Vec::new();
    let mut arena = Arena::new(settings.clone(), lineup.seed_at_table(heat).unwrap_or(seed));
    for entrant in lineup.of_heat(heat) {
        let strategy = lineup.start(&entrant, &session.launcher, &mut copies)?;
        arena = if entrant.spec.is_builtin() {
            arena.with(&entrant.name, strategy)
        } else {
            arena.with_slow(&entrant.name, strategy)
        };
    }

    let mut scorekeeper =
        if heat == 0 { Scorekeeper::with_detail(settings, session.keeps_record) } else { Scorekeeper::default() };
    let tick = if lineup.programs() > 0 { 1 } else { ROUNDS_A_TICK };
    for round in 1..=settings.rounds {
        if let Some(result) = arena.play_round() {
            scorekeeper.record(result);
        }
        session.check_not_interrupted()?;
        if round % tick == 0 {
            bar.inc(tick);
        }
    }
    bar.inc(settings.rounds % tick);
    Ok(scorekeeper.finish(arena.report().rankings))
}
