//! Practice: a private league against built-in bots for whoever joins `practice`.

mod level;

use std::{cmp::Reverse, collections::HashMap, net::IpAddr, sync::Arc, time::Duration};

use gnumber_bots::Table;
use gnumber_protocol::{Entry, ErrorCode, Join, Name, Refusal, Settings, Token};
use governor::DefaultDirectRateLimiter;
use tokio::{sync::Mutex, time::timeout};

use self::level::Level;
pub(crate) use self::level::verdict;
use crate::{
    league::{Enrolment, LeagueHandle, LeagueState, Player, admission, builtin_entrants},
    model::{Actor, LeagueKind, limits},
    registry::Registry,
};

/// People use debuggers.
const DEADLINE_MS: u64 = 10 * 60 * 1000;

/// The league or contest that a student is preparing for.
pub(crate) struct Goal {
    /// Her name in it.
    pub(crate) name: Name,
    pub(crate) rules: Settings,
}

pub(crate) struct Practice {
    leagues: Arc<Registry>,
    rate: DefaultDirectRateLimiter,
    /// Who asked for each league, by uid. Joins wait in line for it, and hold it until their league is added.
    askers: Mutex<HashMap<String, IpAddr>>,
}

impl Practice {
    pub(crate) fn new(leagues: Arc<Registry>) -> Self {
        Self { leagues, rate: limits::PRACTICE_RATE.limiter(), askers: Mutex::default() }
    }

    pub(crate) async fn enter(
        &self,
        join: &Join,
        goal: Option<Goal>,
        peer: IpAddr,
    ) -> Result<(Player, Token), Refusal> {
        if join.uid.is_some() {
            let message =
                "To return to a practice league, join the id that its welcome gave. For a new one, leave `uid` out.";
            return Err(Refusal::new(ErrorCode::NotFound, message));
        }
        let token = admission::token(join)?;
        let level = Level::named(join.level.as_deref())?;
        let name = match &goal {
            Some(goal) if join.name.is_none() => goal.name.clone(),
            _ => admission::new_name(join)?,
        };
        let busy = |why| Refusal::new(ErrorCode::RateLimited, format!("{why} Try again in a moment."));
        // A line, where refusing at once would let the fastest loop take every league.
        let front_of_line = async {
            let askers = self.askers.lock().await;
            self.rate.until_ready().await;
            askers
        };
        let front_of_line = timeout(limits::PRACTICE_WAIT, front_of_line).await;
        let mut askers = front_of_line.map_err(|_| busy("Practice leagues are being started too fast."))?;

        let mut settings = settings(level, goal)?;
        let mut seed = None;
        if let Some(chosen) = join.seed {
            let league = Table::of_field(level.field(), settings).league(chosen, 1);
            settings = league.settings;
            seed = Some(league.seed);
        }
        // Any name is free here, even `two-stage`.
        let yielding =
            |bot: Name| if bot.key() == name.key() { Name::lossy(&format!("{bot} (built-in)")) } else { bot };
        let mut seats: Vec<_> = builtin_entrants(&settings)?
            .into_iter()
            .map(|entrant| Enrolment::builtin(yielding(entrant.name)))
            .collect();
        seats.push(Enrolment::guest(name, (&token).into()));

        while self.leagues.loaded(LeagueKind::Practice).len() >= limits::PRACTICE_LEAGUES {
            let spare = least_missed(self.leagues.loaded(LeagueKind::Practice), &askers);
            self.leagues
                .delete_league(&spare.ok_or_else(|| busy("Every practice league is in use."))?, Actor::Server)
                .await?;
        }
        let mut state = LeagueState::create(settings, LeagueKind::Practice, None, seats, &Actor::Organiser)?;
        if let Some(seed) = seed {
            state.draw_from(seed);
        }
        askers.insert(state.uid().to_owned(), peer);
        let league = self.leagues.add(state).await?;
        Ok((league.player((&token).into())?, token))
    }

    /// Deletes the practice leagues that have been idle for too long.
    pub(crate) async fn sweep(&self) {
        for league in self.leagues.loaded(LeagueKind::Practice) {
            let age =
                jiff::Timestamp::now().duration_since(league.view().record.created).try_into().unwrap_or_default();
            if has_expired(idle_for(&league), age, is_attended(&league)) {
                // The next sweep tries again.
                self.leagues.delete_league(&league, Actor::Server).await.ok();
            }
        }
        let mut askers = self.askers.lock().await;
        let uid = |league: &LeagueHandle| league.view().info.uid.clone();
        let living = self
            .leagues
            .loaded(LeagueKind::Practice)
            .iter()
            .filter_map(|league| askers.remove_entry(&uid(league)))
            .collect();
        *askers = living;
    }
}

fn settings(level: Level, goal: Option<Goal>) -> Result<Settings, Refusal> {
    let mut settings = Settings::new(level.new_id()?);
    if let Some(Goal { rules, .. }) = goal {
        settings.numbers = rules.numbers;
        settings.scoring = rules.scoring;
        settings.factor = rules.factor;
        settings.wildcard = rules.wildcard;
    }
    settings.pace_ms = 0;
    settings.deadline_ms = DEADLINE_MS;
    settings.entry = Entry::Roster;
    settings.start_when_players = Some(1);
    settings.bots = level.opponents().iter().map(ToString::to_string).collect();
    Ok(settings)
}

fn idle_for(league: &LeagueHandle) -> Duration {
    league.view().published.elapsed()
}

fn is_attended(league: &LeagueHandle) -> bool {
    let view = league.view();
    !view.is_finished() && view.seats.all().last().is_some_and(|player| player.is_online())
}

/// The league that gives way to a new one: of the address that has the most, then one whose player has gone, then one
/// that is not under way, then the one that has played least. A flood of joins thus pushes out its own leagues, and
/// never one that is being played.
fn least_missed(leagues: Vec<LeagueHandle>, askers: &HashMap<String, IpAddr>) -> Option<LeagueHandle> {
    let asker = |league: &LeagueHandle| askers.get(&league.view().info.uid);
    let mut counts = HashMap::<_, usize>::new();
    leagues.iter().for_each(|league| *counts.entry(asker(league)).or_default() += 1);
    let is_spare = |league: &&LeagueHandle| {
        let grace =
            if is_attended(league) { limits::PRACTICE_IDLE_WHEN_ATTENDED } else { limits::PRACTICE_IDLE_WHEN_FULL };
        league.view().is_finished() || idle_for(league) >= grace
    };
    let worth = |league: &&LeagueHandle| {
        let view = league.view();
        let is_under_way = !view.is_finished() && view.info.played > 0;
        (Reverse(counts[&asker(league)]), is_attended(league), is_under_way, view.info.played, view.published)
    };
    leagues.iter().filter(is_spare).min_by_key(worth).cloned()
}

/// Idle time starts again with the server, and one that runs for a lecture at a time would never see it run out.
fn has_expired(idle: Duration, age: Duration, is_attended: bool) -> bool {
    let is_left_over = age >= limits::PRACTICE_OLD && !is_attended;
    idle >= if is_left_over { limits::PRACTICE_IDLE_WHEN_OLD } else { limits::PRACTICE_IDLE }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_league_expires_after_an_idle_hour_or_sooner_if_it_is_left_from_another_day() {
        let expired = |idle: u64, age: u64, is_attended| {
            has_expired(Duration::from_secs(60 * idle), Duration::from_secs(60 * age), is_attended)
        };
        assert_eq!([expired(59, 100, false), expired(60, 100, true)], [false, true]);
        assert_eq!([expired(9, 2000, false), expired(10, 2000, false), expired(59, 2000, true)], [false, true, false]);
    }
}
