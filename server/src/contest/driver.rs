//! The task that moves a contest on: it deals a heat, keeps its leagues going, and closes it.

use std::{sync::Arc, time::Duration};

use futures_util::future::try_join_all;
use gnumber_engine::{
    contest::{Meetings, deal},
    league::{Order, Phase, SeatKind},
};
use gnumber_protocol::{Outcome, Refusal, State, answers::Play};
use jiff::Timestamp;
use tokio::time::{Instant, sleep, timeout};

use super::{
    records::{Group, HeatRecord},
    state::Contest,
    view::ContestView,
    waiting::{AtTheDoor, Gathering, Remedy, Stall, is_quorum},
};
use crate::{
    league::{Actor, Change, LeagueHandle, Progress, View},
    net::off_thread,
};

/// How often it looks, besides whenever someone knocks. Waking with every round would slow the leagues.
const TICK: Duration = Duration::from_millis(100);
const IDLE_TICK: Duration = Duration::from_secs(1);

pub(super) struct Driver {
    contest: Arc<Contest>,
    gathering: Gathering,
    /// By group of the open heat.
    stalls: Vec<Stall>,
    last_look: Instant,
}

impl Driver {
    /// Returns once the contest has finished.
    pub(super) async fn run(contest: Arc<Contest>) {
        let now = Instant::now();
        let mut driver = Self { contest, gathering: Gathering::new(now), stalls: Vec::new(), last_look: now };
        loop {
            let (outcome, contest) = (driver.step().await, &driver.contest);
            let view = contest.view();
            match outcome {
                Ok(true) => return,
                Ok(false) => *contest.trouble.lock() = None,
                Err(_) if contest.roster.is_gone() => return,
                Err(error) => {
                    if contest.trouble.lock().replace(error.clone()).is_none() {
                        tracing::error!(contest = %view.record.settings.id, %error, "a contest cannot go on yet");
                    }
                    sleep(IDLE_TICK).await;
                }
            }
            let tick = if view.record.phase == Phase::Playing { TICK } else { IDLE_TICK };
            timeout(tick, contest.nudge.notified()).await.ok();
        }
    }

    /// Does whatever is due, and says whether all is done.
    async fn step(&mut self) -> Result<bool, Refusal> {
        let contest = Arc::clone(&self.contest);
        let _changing = contest.changing.lock().await;
        let view = contest.view();
        let settings = &view.record.settings;
        match view.record.phase {
            Phase::Finished => return contest.wind_up().await.map(|()| true),
            _ if settings.play == Play::Hosted => {}
            Phase::Waiting => {
                let time = settings.closes_at.as_ref().and_then(|time| time.parse::<Timestamp>().ok());
                if time.is_some_and(|time| Timestamp::now() >= time) {
                    self.start_on_time(&view).await?;
                }
            }
            _ => match view.open_heat() {
                Some(heat) => self.play(&view, heat).await?,
                None if view.record.phase == Phase::Playing => self.gather(&view).await?,
                None => {}
            },
        }
        if view.record.phase != Phase::Playing {
            // Time spent paused counts against nobody.
            self.gathering = Gathering::new(Instant::now());
            self.stalls.fill_with(Stall::default);
        }
        self.last_look = Instant::now();
        Ok(false)
    }

    /// With no entrants it drops the time, or the contest would start with the first one who is added.
    async fn start_on_time(&self, view: &ContestView) -> Result<(), Refusal> {
        if self.contest.roster.view().seats.players().next().is_some() {
            return self.contest.carry_out(Order::Start, Actor::Server).await;
        }
        let mut record = view.record.clone();
        record.settings.closes_at = None;
        self.contest.store(record, "drop `closes_at`, since there are no entrants".to_owned(), Actor::Server).await
    }

    async fn gather(&mut self, view: &Arc<ContestView>) -> Result<(), Refusal> {
        let (contest, now) = (&self.contest, Instant::now());
        let (at_door, roster) = (contest.at_door(now), contest.roster.view());
        let (mut last_heat, mut stayed) = match view.closed_heats().last() {
            Some(last) => (last.present.clone(), last.stayed.clone()),
            None => ((0..roster.info.seats).collect(), (0..roster.info.seats).collect::<Vec<_>>()),
        };
        for entrants in [&mut last_heat, &mut stayed] {
            entrants.retain(|&entrant| !roster.seats.all()[entrant].record.seat.removed);
        }
        let decision = self.gathering.decide(&last_heat, &stayed, &at_door, &view.record.settings.league, now);
        let is_released = contest.attendance.lock().is_released
            && self.gathering.is_release_due(&at_door, &view.record.settings.league, now);
        self.show_hold(decision == AtTheDoor::Held && !is_released);
        if decision != AtTheDoor::Deal && !is_released {
            return Ok(());
        }
        contest.attendance.lock().is_released = false;
        let (number, present) = (view.record.played + 1, Vec::from_iter(at_door));
        let (earlier, entrants, size) = (Arc::clone(view), present.clone(), view.group_size(&roster));
        let dealt =
            off_thread(move || Ok(deal(earlier.record.seed, number, &entrants, size, &meetings(&earlier)))).await?;
        let groups = dealt.iter().enumerate().map(|(index, entrants)| contest.group(number, index, entrants));
        let groups = groups.collect::<Result<_, _>>()?;
        let heat = HeatRecord { number, dealt: Timestamp::now(), closed: None, present, stayed: Vec::new(), groups };
        contest.store_heat(heat, Vec::new()).await?;
        contest.nudge.notify_one();
        Ok(())
    }

    async fn play(&mut self, view: &ContestView, heat: &HeatRecord) -> Result<(), Refusal> {
        let contest = Arc::clone(&self.contest);
        if view.leagues.is_empty() {
            let leagues = try_join_all(heat.groups.iter().map(|group| contest.league_of(heat.number, group))).await?;
            self.stalls = leagues.iter().map(|_| Stall::default()).collect();
            contest.publish(|view| view.leagues = leagues.into());
            contest.leagues.sweep().await;
            contest.nudge.notify_one();
            return Ok(());
        }
        let views = Vec::from_iter(view.leagues.iter().map(LeagueHandle::view));
        let (there, expected) = self.take_attendance(heat, &views);
        let class_is_there = is_quorum(there, expected, &view.record.settings.league);
        if views.iter().all(|league| league.is_finished()) {
            contest.nudge.notify_one();
            return contest.store_heat(closed(heat, &views), Vec::new()).await;
        }
        contest.align_leagues().await?;
        if view.record.phase != Phase::Playing {
            return Ok(());
        }
        // With nobody there, the order would only end the heat's leagues where they stand. So it waits.
        let (is_released, now) =
            (there > 0 && std::mem::take(&mut contest.attendance.lock().is_released), Instant::now());
        self.show_hold(!class_is_there && views.iter().any(|league| Stall::is_stalled(&league.info)));
        let changes = views.iter().zip(&mut self.stalls).map(|(league, stall)| {
            let is_waiting = league.info.state == State::Waiting;
            match stall.remedy(&league.info, class_is_there, is_released, now) {
                Some(Remedy::Stop) => Some(Change::Order(Order::Stop)),
                Some(Remedy::PlayOn) if !is_waiting => Some(Change::Order(Order::Resume)),
                Some(Remedy::PlayOn) => Some(Change::StartWithoutAbsent),
                None if is_waiting && is_everyone_seated(league) => Some(Change::Order(Order::Start)),
                None => None,
            }
        });
        let outcome = contest.change_leagues(&view.leagues, changes.collect()).await;
        // An order that was not stored was not given.
        outcome.inspect_err(|_| self.stalls.fill_with(Stall::default))
    }

    /// Notes who is there and who keeps others waiting. Returns how many are there, and how many are expected.
    fn take_attendance(&mut self, heat: &HeatRecord, leagues: &[Arc<View>]) -> (usize, usize) {
        let (contest, now) = (&self.contest, Instant::now());
        let (at_door, roster, waited) = (contest.at_door(now), contest.roster.view(), now - self.last_look);
        let (mut there, mut expected) = (0, 0);
        for (group, league) in heat.groups.iter().zip(leagues) {
            for (entrant, seat) in group.seats() {
                let served = &league.seats.all()[seat];
                let is_online = served.is_online();
                if is_online {
                    roster.seats.all()[entrant].presence.note_request();
                }
                // Whoever played her league to its end has `patience_ms` from then to come to the door.
                if !league.is_finished() && is_online {
                    self.gathering.saw(entrant, now);
                } else if league.is_finished() && served.record.receipts.usual != Outcome::Offline {
                    self.gathering.saw(entrant, league.published);
                }
                if !served.record.seat.removed && !served.record.seat.benched {
                    expected += 1;
                    there += usize::from(is_playing(league, seat) || at_door.contains(&entrant));
                }
            }
            for entrant in lagging(group, league) {
                *contest.attendance.lock().waited.entry(entrant).or_default() += waited;
            }
        }
        (there, expected)
    }

    fn show_hold(&self, is_held: bool) {
        if self.contest.view().is_held != is_held {
            self.contest.publish(|view| view.is_held = is_held);
        }
    }
}

fn meetings(view: &ContestView) -> Meetings {
    let mut meetings = Meetings::default();
    for heat in view.closed_heats() {
        meetings
            .add(&Vec::from_iter(heat.groups.iter().map(|group| group.seats().map(|(entrant, _)| entrant).collect())));
    }
    meetings
}

/// A socket stays open for a minute after its network has vanished, so in a held round only an answer counts.
fn is_playing(league: &View, seat: usize) -> bool {
    match league.info.state {
        State::Held => league.open.as_ref().is_some_and(|open| open.progress[seat] == Progress::Answered),
        State::Finished => false,
        _ => league.seats.all()[seat].is_online(),
    }
}

fn is_everyone_seated(league: &View) -> bool {
    league.seats.players().all(|(_, record)| record.seat.kind == SeatKind::Joined)
}

/// The entrants whom a league waits for, while another of them is ready.
fn lagging(group: &Group, league: &View) -> Vec<usize> {
    let progress = |seat: usize| match (&league.open, &league.seats.all()[seat].record.seat) {
        (Some(open), _) => open.progress[seat],
        (None, seat) if league.info.state != State::Waiting || seat.removed => Progress::NotAwaited,
        (None, seat) if seat.kind == SeatKind::Joined => Progress::Answered,
        (None, _) => Progress::Awaited,
    };
    let those = |wanted| group.seats().filter(move |&(_, seat)| progress(seat) == wanted).map(|(entrant, _)| entrant);
    if those(Progress::Answered).next().is_some() { those(Progress::Awaited).collect() } else { Vec::new() }
}

/// The heat, with the scores of its finished leagues.
fn closed(heat: &HeatRecord, leagues: &[Arc<View>]) -> HeatRecord {
    let mut heat = HeatRecord { closed: Some(Timestamp::now()), ..heat.clone() };
    for (group, league) in heat.groups.iter_mut().zip(leagues) {
        group.scores = (0..group.entrants.len()).map(|seat| league.standings.tally(seat).score).collect();
        let has_stayed = |&(_, seat): &(usize, usize)| {
            !league.seats.all()[seat].record.seat.benched && league.info.played == league.info.settings.rounds
        };
        heat.stayed.extend(group.seats().filter(has_stayed).map(|(entrant, _)| entrant));
    }
    heat
}
