//! A league's seats, as the server knows them. Copies are cheap, and share whatever has not changed.

use std::{collections::HashMap, sync::Arc};

use gnumber_engine::league::SeatKind;
use gnumber_protocol::{Outcome, SeatStatus};

use super::presence::Presence;
use crate::model::{Person, SeatRecord, secret::TokenHash};

#[derive(Clone)]
pub(crate) struct ServedSeat {
    pub(crate) record: Arc<SeatRecord>,
    pub(crate) presence: Arc<Presence>,
}

impl ServedSeat {
    pub(crate) fn is_builtin(&self) -> bool {
        self.record.seat.kind == SeatKind::Builtin
    }

    pub(crate) fn is_online(&self) -> bool {
        self.is_builtin() || self.presence.is_online()
    }

    /// Everybody leaves once a league has ended, so then the last round tells who was there.
    pub(crate) fn status(&self, has_ended: bool) -> SeatStatus {
        let is_online = if has_ended { self.record.receipts.usual != Outcome::Offline } else { self.is_online() };
        match &self.record.seat {
            seat if seat.removed => SeatStatus::Removed,
            _ if !is_online => SeatStatus::Offline,
            seat if seat.benched => SeatStatus::Benched,
            _ => SeatStatus::Online,
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Seats {
    by_number: Arc<Vec<ServedSeat>>,
    by_token: Arc<HashMap<TokenHash, usize>>,
}

impl Seats {
    /// Seats that `earlier` also has keep their connections.
    pub(super) fn restore(records: Vec<SeatRecord>, earlier: &Self) -> Self {
        let mut seats = Self::default();
        for record in records {
            seats.push(record);
        }
        for (seat, earlier) in Arc::make_mut(&mut seats.by_number).iter_mut().zip(earlier.all()) {
            seat.presence = Arc::clone(&earlier.presence);
        }
        seats
    }

    /// By seat.
    pub(crate) fn all(&self) -> &[ServedSeat] {
        &self.by_number
    }

    pub(crate) fn seat_of(&self, token: &TokenHash) -> Option<usize> {
        self.by_token.get(token).copied()
    }

    pub(crate) fn with_alias(&self, alias: &str) -> impl Iterator<Item = usize> {
        (0..self.by_number.len()).filter(move |&seat| self.by_number[seat].record.alias.as_deref() == Some(alias))
    }

    /// The seats that outside players have, and have not been removed from.
    pub(crate) fn players(&self) -> impl Iterator<Item = (usize, &SeatRecord)> {
        let seats =
            self.by_number.iter().enumerate().filter(|(_, seat)| !seat.is_builtin() && !seat.record.seat.removed);
        seats.map(|(number, seat)| (number, &*seat.record))
    }

    pub(super) fn push(&mut self, record: SeatRecord) {
        index(Arc::make_mut(&mut self.by_token), self.by_number.len(), &record);
        let seat = ServedSeat { record: Arc::new(record), presence: Arc::new(Presence::new()) };
        Arc::make_mut(&mut self.by_number).push(seat);
    }

    pub(super) fn record_mut(&mut self, seat: usize) -> &mut SeatRecord {
        Arc::make_mut(&mut Arc::make_mut(&mut self.by_number)[seat].record)
    }

    /// Call it after changing who plays a seat, or whether it is removed.
    pub(super) fn index_tokens(&mut self) {
        let mut by_token = HashMap::new();
        for (number, seat) in self.by_number.iter().enumerate() {
            index(&mut by_token, number, &seat.record);
        }
        self.by_token = Arc::new(by_token);
    }
}

fn index(by_token: &mut HashMap<TokenHash, usize>, seat: usize, record: &SeatRecord) {
    if !record.seat.removed {
        by_token.extend(record.people.iter().flat_map(Person::tokens).map(|token| (token, seat)));
    }
}
