//! A league's seats, as the server knows them. Copies are cheap, and share whatever has not changed.

use std::{collections::HashMap, sync::Arc};

use gnumber_engine::league::SeatKind;
use gnumber_protocol::SeatStatus;

use super::presence::Presence;
use crate::{guid::Guid, secret::TokenHash, store::SeatRecord};

#[derive(Clone)]
pub(crate) struct Member {
    pub(crate) record: Arc<SeatRecord>,
    pub(crate) presence: Arc<Presence>,
}

impl Member {
    pub(crate) fn is_builtin(&self) -> bool {
        self.record.seat.kind == SeatKind::Builtin
    }

    pub(crate) fn is_online(&self) -> bool {
        self.is_builtin() || self.presence.is_online()
    }

    pub(crate) fn status(&self) -> SeatStatus {
        match &self.record.seat {
            seat if seat.removed => SeatStatus::Removed,
            _ if !self.is_online() => SeatStatus::Offline,
            seat if seat.benched => SeatStatus::Benched,
            _ => SeatStatus::Online,
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Roll {
    members: Arc<Vec<Member>>,
    seats_by_token: Arc<HashMap<TokenHash, usize>>,
}

impl Roll {
    /// Seats that `earlier` also has keep their connections.
    pub(super) fn restore(records: Vec<SeatRecord>, earlier: &Self) -> Self {
        let mut roll = Self::default();
        records.into_iter().for_each(|record| roll.push(record));
        for (member, earlier) in Arc::make_mut(&mut roll.members).iter_mut().zip(earlier.members()) {
            member.presence = Arc::clone(&earlier.presence);
        }
        roll
    }

    /// By seat.
    pub(crate) fn members(&self) -> &[Member] {
        &self.members
    }

    pub(crate) fn seat_of(&self, token: &TokenHash) -> Option<usize> {
        self.seats_by_token.get(token).copied()
    }

    /// There can be several only in a room that requires tokens, where a team may sign with any id.
    pub(crate) fn seats_of_user(&self, user: Guid) -> impl Iterator<Item = usize> {
        (0..self.members.len()).filter(move |&seat| self.members[seat].record.user == Some(user))
    }

    pub(super) fn push(&mut self, record: SeatRecord) {
        if let Some(token) = record.token {
            Arc::make_mut(&mut self.seats_by_token).insert(token, self.members.len());
        }
        Arc::make_mut(&mut self.members).push(Member { record: Arc::new(record), presence: Arc::new(Presence::new()) });
    }

    pub(super) fn record_mut(&mut self, seat: usize) -> &mut SeatRecord {
        Arc::make_mut(&mut Arc::make_mut(&mut self.members)[seat].record)
    }

    pub(super) fn set_token(&mut self, seat: usize, token: Option<TokenHash>) {
        let old = std::mem::replace(&mut self.record_mut(seat).token, token);
        let seats = Arc::make_mut(&mut self.seats_by_token);
        old.and_then(|old| seats.remove(&old));
        seats.extend(token.map(|token| (token, seat)));
    }
}
