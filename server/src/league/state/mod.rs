//! A league's state in memory, with what has yet to be stored. It does no I/O.

mod commands;
mod journal;
mod people;

use std::{
    collections::{BTreeSet, VecDeque},
    sync::{Arc, OnceLock},
    time::Duration,
};

use gnumber_engine::league::{League, Phase, Saved};
use gnumber_protocol::{Entry, Heat, Hold, LeagueId, Numbers, Refusal, Settings, text};
use gnumber_sdk::Arena;
use tokio::time::Instant;

use super::{
    Enrolment, View,
    seats::Seats,
    services::LoadedLeague,
    view::{Open, Progress},
};
use crate::{
    course::{Course, CourseNews},
    model::{Actor, Class, LeagueKind, LeagueRecord, PracticeRun, TransportRecord, secret, wire::EncodedResult},
    store::{StoredLeague, Write},
};

pub(crate) struct LeagueState {
    uid: Arc<str>,
    league: League,
    record: Arc<LeagueRecord>,
    course: Option<Arc<Course>>,
    seats: Seats,
    recent: VecDeque<Arc<EncodedResult>>,
    revision: u64,
    asking: u64,
    /// Whether the store has rows in `submissions` for this league.
    has_stored_submissions: bool,
    /// In a contest's league: when the first player answered the open round. The others keep her waiting.
    first_answer: Option<Instant>,
    journal: Journal,
}

/// What has changed since the last commit.
#[derive(Default)]
struct Journal {
    writes: Vec<Write>,
    seats: BTreeSet<usize>,
    /// The seats whose guest is new, has a new token or has become a student.
    guests: BTreeSet<usize>,
    /// Stored only if their round is still open at the commit. Otherwise its row has them.
    accepted: Vec<(usize, Numbers)>,
    is_record_changed: bool,
    is_deleted: bool,
    has_new_seats: bool,
    /// The course has changed a seat, which connections must hear of, but which needs no write.
    are_people_changed: bool,
    /// Who is awaited has changed, or the course has, which needs a new view but no write.
    is_view_changed: bool,
    has_opened: bool,
    closed: Option<Arc<EncodedResult>>,
}

impl LeagueState {
    /// A league that is not yet stored.
    pub(crate) fn create(
        settings: Settings,
        kind: LeagueKind,
        transport: Option<TransportRecord>,
        seats: Vec<Enrolment>,
        actor: &Actor,
    ) -> Result<Self, Refusal> {
        let record = LeagueRecord {
            uid: secret::new_uid(),
            kind,
            code: (settings.entry == Entry::Code).then(secret::new_code),
            settings,
            phase: Phase::Waiting,
            created: jiff::Timestamp::now(),
            actions: 0,
            transport,
            heat: None,
            practice: None,
            class: None,
            closes_at: None,
            seed: None,
        };
        let stored =
            StoredLeague { record, seats: Vec::new(), standings: Default::default(), last: None, accepted: Vec::new() };
        let mut state = Self::restore((stored, None), None);
        state.log(&text!("an order|create"), 0, actor);
        state.enrol(seats)?;
        Ok(state)
    }

    /// One group of a contest's heat, not yet stored. Its seats get their names once it follows its course.
    pub(crate) fn create_group(
        settings: Settings,
        heat: Heat,
        class: Class,
        seats: Vec<Enrolment>,
    ) -> Result<Self, Refusal> {
        let mut state = Self::create(settings, LeagueKind::Group, None, seats, &Actor::Server)?;
        let record = Arc::make_mut(&mut state.record);
        record.heat = Some(heat);
        record.class = Some(class);
        Ok(state)
    }

    pub(crate) fn make_practice_heat(&mut self, heat: Heat, run: PracticeRun) {
        let record = Arc::make_mut(&mut self.record);
        record.heat = Some(heat);
        record.practice = Some(run);
    }

    /// Has a new league's built-in bots and wildcards draw as they do in an [`Arena`] with this seed.
    pub(crate) fn draw_from(&mut self, seed: u64) {
        Arc::make_mut(&mut self.record).seed = Some(seed);
        self.league.draw_wildcards_from(Arena::wildcard_rng(seed));
    }

    /// A league as the store has it: after a restart, or after a failed write that made `earlier` the last view.
    pub(crate) fn restore((stored, course): LoadedLeague, earlier: Option<&View>) -> Self {
        let StoredLeague { record, seats, standings, last, accepted } = stored;
        let recent = last.iter().map(|last| Arc::new(EncodedResult::new(last.clone()))).collect();
        let has_stored_submissions = !accepted.is_empty();
        let saved = Saved {
            settings: record.settings.clone(),
            phase: record.phase,
            closing: record.transport.as_ref().map(|transport| transport.closing).unwrap_or_default(),
            seats: seats.iter().map(|record| record.seat.clone()).collect(),
            standings,
            last,
            accepted,
        };
        let reason = if earlier.is_some() { Hold::Store } else { Hold::Restart };
        let now = Instant::now().into_std();
        let mut league = League::restore(saved, reason, secret::random_bytes(), now);
        // If the deadline passed while nobody could answer, the round has its whole time again.
        let left = record.closes_at.map(|closes_at| jiff::Timestamp::now().duration_until(closes_at));
        if let Some(Ok(left)) = left.map(Duration::try_from) {
            league.keep_deadline(left, now);
        }
        let mut state = Self {
            uid: record.uid.as_str().into(),
            league,
            record: Arc::new(record),
            course: None,
            seats: Seats::restore(seats, &earlier.map(|view| view.seats.clone()).unwrap_or_default()),
            recent,
            revision: earlier.map_or(0, |view| view.revision + 1),
            asking: earlier.map_or(0, |view| view.asking),
            has_stored_submissions,
            first_answer: None,
            journal: Journal { is_record_changed: earlier.is_some(), ..Journal::default() },
        };
        if let Some(course) = course {
            state.follow(CourseNews { course, action: None });
        }
        state
    }

    pub(crate) fn id(&self) -> &LeagueId {
        &self.record.settings.id
    }

    pub(crate) fn uid(&self) -> &str {
        &self.uid
    }

    pub(super) fn tick(&mut self, now: Instant) {
        self.league.tick(now.into_std());
        self.note_events();
    }

    pub(super) fn next_tick(&self) -> Option<Instant> {
        self.league.next_tick().map(Instant::from_std)
    }

    pub(super) fn restart_clock(&mut self, now: Instant) {
        self.league.restart_clock(now.into_std());
    }

    /// To be published only once the journal is empty and its writes are on disk.
    pub(super) fn view(&self, now: Instant) -> View {
        let league = &self.league;
        let mut info = self.record.info(league.played(), league.seats().len());
        info.state = league.state();
        info.hold = league.hold();
        let progress = |seat| match (league.has_answered(seat), league.awaits(seat)) {
            (true, _) => Progress::Answered,
            (false, true) => Progress::Awaited,
            (false, false) => Progress::NotAwaited,
        };
        let open = league.open_round().map(|round| Open {
            round,
            deadline: league.deadline().map(Instant::from_std),
            progress: (0..info.seats).map(progress).collect(),
        });
        View {
            info,
            record: Arc::clone(&self.record),
            course: self.course.clone(),
            revision: self.revision,
            asking: self.asking,
            open,
            newcomers_from: league.newcomers_from().map(Instant::from_std),
            seats: self.seats.clone(),
            standings: league.standings().clone(),
            recent: self.recent.clone(),
            published: now,
            trouble: None,
            finished_line: OnceLock::new(),
        }
    }
}
