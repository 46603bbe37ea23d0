//! A contest's state in memory, with what has yet to be stored. It does no I/O.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
    mem,
    sync::Arc,
};

use gnumber_engine::{
    contest::{Group, Schedule},
    league::Phase,
};
use gnumber_protocol::{Text, answers::Action, limits::PLAYERS, quoted, text};
use jiff::Timestamp;
use tokio::time::Instant;
use tokio_util::task::TaskTracker;

use super::{
    attempt::Try,
    entrant::Entrant,
    records::{ContestRecord, HandIn, LeaseRecord, Rows, StoredContest, Unsaved, id_start},
    runners::Runners,
    view::ContestView,
    waiting::Attendance,
};
use crate::{
    course::{Course, CourseNews},
    model::{Actor, Person, limits},
    store::{StoreError, Write},
};

pub(crate) struct ContestState {
    /// What will be published once `unsaved` is on disk.
    pub(super) view: ContestView,
    pub(super) unsaved: Unsaved,
    is_record_changed: bool,
    /// Whether those who wait for a league have something to hear.
    pub(super) is_news: bool,
    /// The leagues that do not count, and have yet to be deleted.
    pub(super) spent: Vec<Arc<Group>>,
    /// When it was read from the store. It may have missed a deadline before that. None if it has just been made.
    pub(super) loaded: Option<Timestamp>,
    /// Whether the organiser has said to play on without the missing players, or without the missing runner.
    pub(super) is_released: bool,
    /// The seats whose bots the organiser has said to play on a runner where they did not pass their check.
    pub(super) play_anywhere: HashSet<usize>,
    pub(super) attendance: Attendance,
    pub(super) runners: Arc<Runners>,
    pub(super) leases: HashMap<String, HeldLease>,
    pub(super) next_ladder_league: usize,
    /// By seat.
    pub(super) tries: HashMap<usize, Try>,
    /// The ladder takes turns with the later leagues of tries.
    pub(super) is_turn_of_tries: bool,
    /// The hand-ins that began in time and are still arriving. The final waits for them.
    pub(super) uploads: TaskTracker,
}

pub(super) struct HeldLease {
    pub(super) record: LeaseRecord,
    /// None after a restart.
    pub(super) started: Option<Instant>,
    /// It is not stored, so that a renewal costs no write. After a restart every lease has its whole time again.
    pub(super) ends: Instant,
    /// Its runner has failed at it. It is kept until it ends, so that other jobs get their turn.
    pub(super) has_failed: bool,
}

impl HeldLease {
    pub(super) fn new(record: LeaseRecord, started: Option<Instant>) -> Self {
        Self { record, started, ends: Instant::now() + limits::LEASE, has_failed: false }
    }
}

impl ContestState {
    pub(super) fn restore(rows: Rows, course: Arc<Course>, runners: Arc<Runners>) -> Result<Self, StoreError> {
        let StoredContest { settings, seed, played, order, record } = rows.contest;
        if !rows.holders.iter().all(|holder| course.knows(holder)) {
            return Err(StoreError::Damaged("a student of its course is missing".to_owned()));
        }
        let mut entrants = Vec::new();
        for holder in rows.holders {
            let occupant = course.occupant(&record.class, &holder);
            entrants.push(Entrant::new(holder, occupant));
        }
        for (seat, hand_in) in rows.hand_ins {
            entrants[seat].hand_ins.push(Arc::new(hand_in));
        }

        let id_start = id_start(&settings.id, &record.uid);
        let schedule = gnumber_bots::contest::schedule(settings, seed, id_start);
        let mut schedule = schedule.map_err(|error| StoreError::Damaged(format!("its bots cannot play ({error})")))?;
        let (ladder, heats): (Vec<Group>, Vec<Group>) = rows.groups.into_iter().partition(|group| group.heat == 0);
        if let Some(order) = order {
            schedule.begin(entrants.len(), order);
            schedule.restore(heats, played);
        }

        let uploads = TaskTracker::new();
        // Only a tracker that is closed can be waited for. It still counts new uploads.
        uploads.close();
        let mut state = Self {
            unsaved: Unsaved::new(record.uid.clone()),
            view: ContestView {
                record: Arc::new(record),
                course: Arc::clone(&course),
                schedule: Arc::new(schedule),
                ladder: Arc::default(),
                entrants: Arc::new(entrants.into_iter().map(Arc::new).collect()),
                by_token: Arc::default(),
                excuses: Arc::new(rows.excuses),
                leagues: Arc::default(),
                is_held: false,
                waiting: 0,
                trouble: None,
            },
            is_record_changed: false,
            is_news: true,
            spent: Vec::new(),
            loaded: Some(Timestamp::now()),
            is_released: false,
            play_anywhere: HashSet::new(),
            attendance: Attendance::new(Instant::now()),
            runners,
            leases: rows.leases.into_iter().map(|lease| (lease.id.clone(), HeldLease::new(lease, None))).collect(),
            next_ladder_league: 0,
            tries: HashMap::new(),
            is_turn_of_tries: false,
            uploads,
        };
        for group in ladder {
            state.next_ladder_league = group.number + 1;
            state.add_to_ladder(Arc::new(group));
        }
        state.seat_class();
        state.discard_what_does_not_count();
        Ok(state)
    }

    /// Changes the record, which the next commit then stores.
    pub(super) fn record_mut(&mut self) -> &mut ContestRecord {
        self.is_record_changed = true;
        self.is_news = true;
        Arc::make_mut(&mut self.view.record)
    }

    /// Changes the schedule. The next commit stores its settings, its order and its count of closed heats.
    pub(super) fn schedule_mut(&mut self) -> &mut Schedule {
        self.is_record_changed = true;
        self.is_news = true;
        Arc::make_mut(&mut self.view.schedule)
    }

    /// The caller stores what it changes.
    pub(super) fn entrant_mut(&mut self, seat: usize) -> &mut Entrant {
        Arc::make_mut(&mut Arc::make_mut(&mut self.view.entrants)[seat])
    }

    pub(super) fn has_unsaved(&self) -> bool {
        self.is_record_changed || !self.unsaved.writes.is_empty()
    }

    pub(super) fn take_writes(&mut self) -> Vec<Write> {
        if mem::take(&mut self.is_record_changed) {
            let schedule = &self.view.schedule;
            self.unsaved.contest(&StoredContest {
                settings: schedule.settings.clone(),
                seed: schedule.seed().number(),
                played: schedule.played(),
                order: schedule.order().map(<[usize]>::to_vec),
                record: ContestRecord::clone(&self.view.record),
            });
        }
        mem::take(&mut self.unsaved.writes)
    }

    pub(crate) fn log(&mut self, action: &Text, actor: &Actor) {
        let action = actor.sign(action);
        tracing::info!(contest = %self.view.settings().id, action = &*action, "{}", actor.role());
        let action = Action { time: Timestamp::now().to_string(), played: self.view.schedule.played().into(), action };
        let record = self.record_mut();
        record.actions += 1;
        let write = Write::Action { league: record.uid.as_str().into(), number: record.actions, action };
        self.unsaved.writes.push(write);
    }

    /// Such as `seat 3 ("ada")`.
    pub(crate) fn describe(&self, seat: usize) -> Text {
        text!("seat {seat} ({name})", seat, name = quoted(&self.view.entrants[seat].occupant.name))
    }

    pub(super) fn follow(&mut self, CourseNews { course, action }: CourseNews) {
        if course.revision <= self.view.course.revision {
            return;
        }
        self.view.course = course;
        if self.seat_class()
            && let Some((action, actor)) = action
        {
            self.log(&action, &actor);
        }
    }

    /// Shows the entrants as the course now has them, and seats its newcomers. Returns whether anything has changed.
    fn seat_class(&mut self) -> bool {
        let course = Arc::clone(&self.view.course);
        let class = self.view.record.class.clone();
        let mut holders = Vec::from_iter(self.view.entrants.iter().map(|entrant| entrant.holder.clone()));
        if !self.view.is_finished() {
            // Where there is a choice of seats, the one with the newest code is taken.
            let mut seats = Vec::from_iter(self.view.entrants.iter().zip(&mut holders));
            seats.sort_by_key(|(entrant, _)| Reverse(entrant.code().map(HandIn::time)));
            let newcomers = course.regroup(&class, seats.into_iter().map(|(_, holder)| holder).collect());
            holders.extend(newcomers);
            // If the contest is full, whoever added her sees that she has no seat.
            holders.truncate(PLAYERS.max(self.view.entrants.len()));
        }
        let mut is_changed = false;
        let mut by_token = HashMap::new();
        for (seat, holder) in holders.into_iter().enumerate() {
            let occupant = course.occupant(&class, &holder);
            if !occupant.is_removed {
                by_token.extend(occupant.people.iter().flat_map(Person::tokens).map(|token| (token, seat)));
            }
            let before = self.view.entrants.get(seat).cloned();
            if before.as_ref().is_none_or(|before| before.holder != holder) {
                self.unsaved.entrant(seat, &holder);
            }
            match before {
                Some(before) if before.holder == holder && before.occupant == occupant => continue,
                Some(before) => *self.entrant_mut(seat) = Entrant { holder, occupant, ..Entrant::clone(&before) },
                None => Arc::make_mut(&mut self.view.entrants).push(Arc::new(Entrant::new(holder, occupant))),
            }
            is_changed = true;
        }
        self.view.by_token = Arc::new(by_token);
        self.is_news |= is_changed;
        self.take_back_heats_that_lack_a_bot();
        is_changed
    }

    /// Deals the next heat, and stores its groups.
    pub(super) fn deal(&mut self, present: &[usize]) {
        for group in self.schedule_mut().deal(present) {
            self.unsaved.group(&group);
        }
    }

    /// Takes a group that has just been played. The contest finishes when its last heat closes.
    pub(super) fn record(&mut self, group: Group) {
        self.unsaved.group(&group);
        if group.heat == 0 {
            return self.add_to_ladder(Arc::new(group));
        }
        let played_before = self.view.schedule.played();
        self.schedule_mut().record(group);
        let played = self.view.schedule.played();
        if played > played_before {
            let settings = self.view.settings();
            tracing::info!(contest = %settings.id, heat = played, of = settings.heats, "heat played");
        }
        if self.view.schedule.is_complete() {
            self.set_phase(Phase::Finished);
        }
    }

    /// A league counts for those whose code has not changed since it began.
    fn add_to_ladder(&mut self, group: Arc<Group>) {
        let is_current = |&seat: &usize| group.version_of(seat) == self.view.entrants[seat].playing_version();
        let entrants = Vec::from_iter(group.members().filter(is_current));
        let most = self.view.settings().heats as usize;
        let dropped = Arc::make_mut(&mut self.view.ladder).add(group, &entrants, most);
        self.spent.extend(dropped);
    }

    pub(super) fn set_phase(&mut self, phase: Phase) {
        if self.view.record.phase != phase {
            self.record_mut().phase = phase;
            self.tries.clear();
            // Time spent waiting or paused counts against nobody.
            self.attendance.start_afresh(Instant::now());
            self.discard_what_does_not_count();
        }
    }

    /// The ladder goes once the final has its entrants, and the open heats of a hosted contest that was stopped.
    pub(super) fn discard_what_does_not_count(&mut self) {
        if self.view.schedule.order().is_some() || self.view.is_finished() {
            self.spent.extend(mem::take(&mut self.view.ladder).leagues());
        }
        if self.view.is_hosted() && self.view.is_finished() && !self.view.record.is_wound_up {
            // The last goes first, so that a crash in between leaves no gap among the stored groups.
            self.spent.extend(self.view.schedule.open_heats().iter().flatten().rev().cloned());
        }
    }
}
