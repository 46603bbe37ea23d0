//! `sim --submissions`: a hosted contest without a server.
//!
//! The server's schedule deals the heats, and a runner's jobs check and play the hand-ins. So the same hand-ins, settings
//! and seed give the same standings here as there.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::anyhow;
use gnumber_bots::{contest::league_job, number_namesakes};
use gnumber_engine::contest::{Group, GroupResult, Schedule, Scores, order_of_hand_ins};
use gnumber_protocol::answers::ContestSettings;
use gnumber_protocol::runner::{Job, JobSeat, SeatBot};
use gnumber_runner::{Played, PlayedSeat, Troubles};

use super::lineup::Lineup;
use super::results::{Contender, League, Outcome, Results, Scorekeeper};
use super::session::{Done, Session, progress_bar};
use super::submissions::{ATTEMPTS, Class};
use crate::{stderr::say, usage::wrong_usage};

/// A contest whose hand-ins have been checked. An entrant is an index into the class's submissions.
struct Contest<'a> {
    session: &'a Session,
    lineup: Lineup,
    class: Class,
    schedule: Schedule,
}

/// One group's league, and what went wrong in it.
struct GroupLeague {
    league: League,
    troubles: Vec<Troubles>,
}

pub(crate) fn play(
    session: &Session,
    mut lineup: Lineup,
    mut class: Class,
    mut settings: ContestSettings,
    seed: u64,
) -> anyhow::Result<Results> {
    let names = Vec::from_iter(class.submissions.iter().map(|submission| submission.name.clone()));
    number_namesakes(&mut lineup.entrants, &names);
    lineup.plays_several_leagues();
    settings.league.bots = lineup.entrants.iter().map(|entrant| entrant.spec.to_string()).collect();
    let schedule = gnumber_bots::contest::schedule(settings, seed, "heat-".to_owned()).map_err(wrong_usage)?;
    let groups = names.len().div_ceil(schedule.group_size(names.len()));
    let ContestSettings { league, heats, .. } = &schedule.settings;
    session.check_size(schedule.seats(names.len()), league.rounds, groups, *heats as usize)?;
    if league.numbers == 1 && class.submissions.iter().all(|submission| submission.hand_in.is_classic()) {
        say!("These are all classic bots. For the classic game, add --numbers 2 --scoring classic.");
    }

    class.check(session, league)?;
    let mut contest = Contest { session, lineup, class, schedule };
    let groups = contest.deal();
    let done = contest.play_all(&groups)?;
    let mut results = contest.into_results(&groups, done);
    // Scores of 0 for everyone must not replace an earlier sheet because of an early Ctrl-C.
    if let Some(failure) = results.failure.take_if(|_| results.heats == 0) {
        return Err(anyhow!("{failure:#} No heat had ended, so there is nothing to save."));
    }
    if groups.is_empty() {
        results.failure = Some(anyhow!("No hand-in passed its check, so no league was played."));
    }
    Ok(results)
}

impl Contest<'_> {
    /// The groups of every heat, among those who passed their check.
    fn deal(&mut self) -> Vec<Arc<Group>> {
        let submissions = &self.class.submissions;
        let fingerprints = Vec::from_iter(submissions.iter().map(|submission| submission.hand_in.fingerprint()));
        let ready = Vec::from_iter((0..submissions.len()).filter(|&entrant| submissions[entrant].failure.is_none()));
        let hand_ins = ready.iter().map(|&entrant| (entrant, &*fingerprints[entrant], &*submissions[entrant].name));
        self.schedule.begin(ready.len(), order_of_hand_ins(hand_ins));
        let mut groups = Vec::new();
        while self.schedule.can_deal() && !ready.is_empty() {
            groups.extend(self.schedule.deal(&ready));
        }
        groups
    }

    fn play_all(&self, groups: &[Arc<Group>]) -> anyhow::Result<Done<GroupLeague>> {
        let rounds = self.schedule.settings.league.rounds;
        let programs = self.lineup.programs() + groups.first().map_or(0, |group| group.members().count());
        let bar = progress_bar(rounds.saturating_mul(groups.len() as u64));
        let done = self.session.in_order(groups.len(), programs, |index| {
            let league = self.play_group(&groups[index], index == 0)?;
            bar.inc(rounds);
            Ok(league)
        });
        bar.finish_and_clear();
        done
    }

    fn play_group(&self, group: &Group, is_first: bool) -> anyhow::Result<GroupLeague> {
        let Played { results, rankings, seats } = self.do_job(group)?;
        let mut scorekeeper = Scorekeeper::default();
        if is_first {
            scorekeeper = Scorekeeper::with_detail(&self.schedule.league(group), self.session.keeps_record);
        }
        for result in &results {
            scorekeeper.record(result);
        }
        let mut all_troubles = Vec::new();
        for (entrant, seat) in group.seats() {
            let PlayedSeat { report, troubles } = &seats[seat];
            self.class.submissions[entrant].show_log(&report.log);
            all_troubles.extend(troubles.clone());
        }
        Ok(GroupLeague { league: scorekeeper.finish(rankings), troubles: all_troubles })
    }

    /// Has the worker play a group's league. A fault of this machine never becomes a score.
    fn do_job(&self, group: &Group) -> anyhow::Result<Played> {
        let mut players = Vec::new();
        for entrant in group.members() {
            let submission = &self.class.submissions[entrant];
            players.push(JobSeat { name: submission.name.clone(), bot: SeatBot::HandIn(submission.code()) });
        }
        let Job::League { settings, seed, mut seats } = league_job(&self.schedule, group, players)? else {
            unreachable!("a group's job is a league");
        };
        // The settings have the lineup of the first heat, and a class is drawn again for each.
        let lineup = self.lineup.of_heat(group.heat as usize - 1);
        for (seat, entrant) in seats.iter_mut().zip(&lineup) {
            *seat = JobSeat { name: entrant.name.clone(), bot: SeatBot::Builtin(entrant.spec.to_string()) };
        }

        let launcher = &self.session.launcher;
        let mut fault = String::new();
        for _ in 0..ATTEMPTS {
            self.session.check_not_interrupted()?;
            let mut copies = Vec::new();
            let mut programs = BTreeMap::new();
            for (seat, entrant) in lineup.iter().enumerate().filter(|(_, entrant)| !entrant.spec.is_builtin()) {
                programs.insert(seat, self.lineup.start(entrant, launcher, &mut copies)?);
            }
            let class = &self.class;
            match class.worker.play_beside(&settings, seed, &seats, programs, &|code| class.fetch(code), launcher) {
                Ok(played) => return Ok(played),
                Err(problem) => fault = problem.into(),
            }
        }
        Err(anyhow!("This machine failed {ATTEMPTS} times to play a league of heat {}: {fault}", group.heat))
    }

    fn into_results(mut self, groups: &[Arc<Group>], done: Done<GroupLeague>) -> Results {
        let mut leagues = done.results;
        for (group, played) in groups.iter().zip(&leagues) {
            let scores = played.league.outcomes.iter().map(|outcome| outcome.score as i64).collect();
            let result = Some(GroupResult { scores, ..GroupResult::default() });
            self.schedule.record(Group { result, ..Group::clone(group) });
        }
        // A heat that was cut short counts for nobody.
        leagues.truncate(self.schedule.closed_heats().iter().map(Vec::len).sum());

        let mut contenders = self.hand_in_contenders(&leagues);
        let mut scores = self.schedule.scores(contenders.len());
        for contender in self.lineup_contenders(&leagues) {
            // On a server these bots have no rank. Here they come after all hand-ins, as removed players do there.
            scores.push(Scores { removed: true, ..contender.scores() });
            contenders.push(contender);
        }
        let mut troubles = added_up(&leagues);
        troubles.extend(self.session.launcher.losses());
        Results {
            seed: self.schedule.seed().number(),
            measure: self.schedule.settings.measure,
            seats: self.schedule.seats(self.class.submissions.len()),
            heats: self.schedule.played() as usize,
            leagues: leagues.len(),
            rounds: leagues.iter().map(|played| played.league.rounds).sum(),
            places: self.schedule.standings(&scores, self.schedule.played()),
            contenders,
            first: leagues.first_mut().and_then(|played| played.league.detail.take()).map(|detail| *detail),
            skipped: self.class.skipped,
            troubles,
            failure: done.failure,
            settings: self.schedule.settings.league,
        }
    }

    /// `leagues` are those of the closed heats, in order.
    fn hand_in_contenders(&self, leagues: &[GroupLeague]) -> Vec<Contender> {
        let mut contenders = Vec::new();
        for submission in &self.class.submissions {
            contenders.push(Contender {
                name: submission.name.clone(),
                description: submission.title.clone(),
                from_lineup: None,
                by_heat: vec![Outcome::default(); self.schedule.played() as usize],
                problem: submission.failure.clone(),
            });
        }
        for (group, played) in self.schedule.closed_heats().iter().flatten().zip(leagues) {
            for (entrant, seat) in group.seats() {
                contenders[entrant].by_heat[group.heat as usize - 1] = played.league.outcomes[seat];
            }
        }
        contenders
    }

    /// The lineup plays in every league of a heat, and gets their mean.
    fn lineup_contenders(&self, mut leagues: &[GroupLeague]) -> Vec<Contender> {
        let mut contenders = Contender::all_of(&self.lineup);
        for groups in self.schedule.closed_heats() {
            let (heat, later) = leagues.split_at(groups.len());
            for (seat, contender) in contenders.iter_mut().enumerate() {
                let outcomes = Vec::from_iter(heat.iter().map(|played| played.league.outcomes[seat]));
                contender.by_heat.push(Outcome::mean_of(&outcomes));
            }
            leagues = later;
        }
        contenders
    }
}

/// For each hand-in that lost rounds: how many in all its leagues, and its first failure of each kind.
fn added_up(leagues: &[GroupLeague]) -> Vec<Troubles> {
    let mut by_name = BTreeMap::<&str, Troubles>::new();
    for troubles in leagues.iter().flat_map(|played| &played.troubles) {
        by_name.entry(&troubles.name).and_modify(|total| total.add(troubles)).or_insert_with(|| troubles.clone());
    }
    by_name.into_values().filter(|troubles| troubles.rounds_lost > 0).collect()
}
