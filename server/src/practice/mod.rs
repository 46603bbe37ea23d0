//! Practice: a private league against built-in bots for whoever joins `practice`, or several at her contest's table.

mod heats;
mod level;
mod plan;

use std::{cmp::Reverse, collections::HashMap, net::IpAddr, sync::Arc, time::Duration};

use gnumber_bots::Table;
use gnumber_protocol::{ErrorCode, Join, Name, PRACTICE_DOOR, Refusal, Settings, Token, text};
use governor::DefaultDirectRateLimiter;
use tokio::{sync::Mutex, time::timeout};

pub(crate) use self::{heats::Run, level::verdict};
use self::{level::Level, plan::Plan};
use crate::{
    league::{LeagueHandle, Player, admission},
    model::{Actor, LeagueKind, limits},
    registry::Registry,
};

/// The league or contest that a student is preparing for.
pub(crate) struct Goal {
    /// Her name in it.
    pub(crate) name: Name,
    pub(crate) rules: Settings,
    /// Only a contest has one.
    pub(crate) table: Option<Table>,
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
            let message = text!(
                "To return to a practice league, join the id that its welcome gave. For a new one, leave `uid` out."
            );
            return Err(Refusal::new(ErrorCode::NotFound, message));
        }
        let token = admission::token(join)?;
        let level = join.level.as_deref().map(Level::named).transpose()?;
        let name = match &goal {
            Some(goal) if join.name.is_none() => goal.name.clone(),
            _ => admission::new_name(join)?,
        };
        let plan = match goal {
            Some(Goal { table: Some(table), .. }) => {
                let level = level.unwrap_or(Level::Class);
                match join.seed {
                    Some(seed) => Plan::at(&table.with_field(level.field()), level.new_id()?, Some(seed)),
                    None => Run::new(table, level)?.next_heat()?,
                }
            }
            goal => {
                let rules = goal.map(|goal| goal.rules).unwrap_or_default();
                Plan::against(level.unwrap_or(Level::Gentle), &rules, join.seed)?
            }
        };
        Ok((self.start(plan, name, &token, peer).await?, token))
    }

    /// The heats that are left of the run with this id, oldest first. There are none if it is not such an id.
    pub(crate) fn heats_of(&self, id: &str) -> Vec<LeagueHandle> {
        if !id.starts_with(PRACTICE_DOOR) {
            return Vec::new();
        }
        let mut heats = self.leagues.loaded(LeagueKind::Practice);
        heats.retain(|league| league.view().record.heat.as_ref().is_some_and(|heat| heat.id == id));
        heats.sort_by_key(|league| league.view().record.heat.as_ref().map(|heat| heat.heat));
        heats
    }

    /// Seats her in the next heat of her run.
    pub(crate) async fn go_on(&self, run: Run, name: Name, token: &Token, peer: IpAddr) -> Result<Player, Refusal> {
        let player = self.start(run.next_heat()?, name, token, peer).await;
        // A join that she gave up on has made that heat meanwhile, and her next one finds it.
        player.map_err(|refusal| if refusal.code == ErrorCode::Exists { refusal.for_now() } else { refusal })
    }

    async fn start(&self, plan: Plan, name: Name, token: &Token, peer: IpAddr) -> Result<Player, Refusal> {
        let busy = |message| Refusal::new(ErrorCode::RateLimited, message);
        // A line, where refusing at once would let the fastest loop take every league.
        let front_of_line = async {
            let askers = self.askers.lock().await;
            self.rate.until_ready().await;
            askers
        };
        let front_of_line = timeout(limits::PRACTICE_WAIT, front_of_line).await;
        let too_fast = || busy(text!("Practice leagues are being started too fast. Try again in a moment."));
        let mut askers = front_of_line.map_err(|_| too_fast())?;

        while self.leagues.loaded(LeagueKind::Practice).len() >= limits::PRACTICE_LEAGUES {
            let spare = least_missed(self.leagues.loaded(LeagueKind::Practice), &askers);
            let spare = spare.ok_or_else(|| busy(text!("Every practice league is in use. Try again in a moment.")))?;
            self.leagues.delete_league(&spare, Actor::Server).await?;
        }
        let state = plan.league_for(name, token)?;
        askers.insert(state.uid().to_owned(), peer);
        self.leagues.add(state).await?.player(token.into())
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
        // After a heat, she comes back to it for the next one.
        let is_done_with = league.view().is_finished() && league.view().record.heat.is_none();
        is_done_with || idle_for(league) >= grace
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
