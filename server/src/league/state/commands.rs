//! Commands, applied to the engine.

use std::sync::Arc;

use gnumber_engine::league::Order;
use gnumber_protocol::{ErrorCode, Numbers, Refusal, Text, ToText, answers::Action, quoted, text};
use tokio::time::Instant;

use super::LeagueState;
use crate::{
    league::{
        Change, Enrolment,
        admission::unknown_token,
        command::{Applicant, Command},
    },
    model::{Actor, LeagueKind, secret::TokenHash},
    store::Write,
};

impl LeagueState {
    pub(in crate::league) fn apply(&mut self, command: Command, now: Instant) -> Result<(), Refusal> {
        let now = now.into_std();
        let outcome = match command {
            Command::Join(applicant) => self.join(*applicant, now),
            Command::Arrive { token } => self.seat_of(&token).and_then(|seat| self.league.arrive(seat, now)),
            Command::Submit { token, round, numbers } => {
                self.seat_of(&token).and_then(|seat| self.submit(seat, round, numbers, now))
            }
            Command::Pass { token, round } => self.seat_of(&token).map(|seat| self.pass(seat, round)),
            Command::Rename { token, name } => self.seat_of(&token).and_then(|seat| self.league.rename(seat, name)),
            Command::Watch => {
                self.league.watch();
                Ok(())
            }
            Command::BuiltinMoves { round, moves } => {
                for (seat, numbers) in moves {
                    match numbers {
                        Some(numbers) => drop(self.league.submit(seat, round, numbers, now)),
                        None => self.pass(seat, round),
                    }
                }
                Ok(())
            }
            Command::Follow(news) => {
                self.follow(*news);
                Ok(())
            }
            Command::Change(change, actor) => self.change(*change, actor, now),
        };
        self.note_events();
        outcome
    }

    fn seat_of(&self, token: &TokenHash) -> Result<usize, Refusal> {
        self.seats.seat_of(token).ok_or_else(unknown_token)
    }

    fn join(&mut self, applicant: Applicant, now: std::time::Instant) -> Result<(), Refusal> {
        let Applicant { token, name, alias } = applicant;
        match self.seats.seat_of(&token) {
            Some(seat) => {
                let had_answered = self.league.has_answered(seat);
                self.league.arrive(seat, now)?;
                self.journal.is_view_changed |= had_answered != self.league.has_answered(seat);
            }
            None => self.enrol(vec![Enrolment::guest(name?, token)])?,
        }
        if alias.is_some() {
            let seat = self.seat_of(&token)?;
            self.seats.record_mut(seat).alias = alias;
            self.journal.seats.insert(seat);
        }
        Ok(())
    }

    fn submit(
        &mut self,
        seat: usize,
        round: u64,
        numbers: Result<Numbers, Refusal>,
        now: std::time::Instant,
    ) -> Result<(), Refusal> {
        let outcome = numbers.and_then(|numbers| self.league.submit(seat, round, numbers, now));
        if let (Err(refusal), Some(open)) = (&outcome, self.league.open_round())
            && refusal.code != ErrorCode::Late
            && !self.seats.all()[seat].record.receipts.has_refusal_in(open)
        {
            self.add_receipt(seat, |receipts| receipts.was_refused(open, refusal));
        }
        outcome
    }

    fn pass(&mut self, seat: usize, round: u64) {
        self.league.pass(seat, round);
        self.journal.is_view_changed = true;
    }

    fn change(&mut self, change: Change, actor: Actor, now: std::time::Instant) -> Result<(), Refusal> {
        if !matches!(change, Change::Order(Order::Resume)) && !matches!(actor, Actor::Server) {
            self.record.check_is_no_group()?;
        }
        let played = self.league.played();
        let action = match change {
            Change::StartWithoutAbsent => {
                self.league.order(Order::Start, now)?;
                self.bench_absent();
                Order::Start.to_text()
            }
            Change::Order(order) => {
                self.league.order(order, now)?;
                order.to_text()
            }
            Change::Close => {
                self.league.close_round(now)?;
                text!("an order|close")
            }
            Change::Retime { pace_ms, deadline_ms } => {
                let settings = self.league.settings();
                let pace_ms = pace_ms.unwrap_or(settings.pace_ms);
                let deadline_ms = deadline_ms.unwrap_or(settings.deadline_ms);
                self.league.retime(pace_ms, deadline_ms, now)?;
                text!("set pace_ms to {pace_ms} and deadline_ms to {deadline_ms}", pace_ms, deadline_ms)
            }
            Change::JoinCourse(class, news) => {
                self.join_course(class, news);
                return Ok(());
            }
            Change::Rename { seat, name } => {
                let action = text!("rename {seat} to {name}", seat = self.describe(seat), name = quoted(&name));
                self.league.rename(seat, name)?;
                action
            }
            Change::SetRemoved { seat, is_removed } => self.set_removed(seat, is_removed)?,
            Change::Reissue(tokens) => match self.reissue(&tokens) {
                Some(action) => action,
                None => return Ok(()),
            },
            Change::Delete => {
                self.journal.is_deleted = true;
                text!("an order|delete")
            }
        };
        self.log(&action, played, &actor);
        Ok(())
    }

    pub(super) fn log(&mut self, action: &Text, played: u64, actor: &Actor) {
        let action = actor.sign(action);
        let record = Arc::make_mut(&mut self.record);
        if record.kind == LeagueKind::Ordinary {
            tracing::info!(league = %record.settings.id, action = &*action, "{}", actor.role());
        }
        record.actions += 1;
        let action = Action { time: jiff::Timestamp::now().to_string(), played, action };
        self.journal.writes.push(Write::Action { league: Arc::clone(&self.uid), number: record.actions, action });
        self.journal.is_record_changed = true;
    }
}
