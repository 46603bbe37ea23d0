//! Who is in the league, and who is waited for.

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use gnumber_protocol::{ErrorCode, Name, Refusal, RoundResult, limits, quoted};
use serde::{Deserialize, Serialize};

use super::{Event, League, Phase};

/// Removing a player makes room for another, but seats are never reused, so they have a limit of their own.
const MOST_SEATS: usize = 2 * limits::PLAYERS;

/// Who sits in a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SeatKind {
    /// A bot that the server plays.
    Builtin,
    /// An outside player for whom the organiser made a seat, and who has yet to come.
    Reserved,
    /// An outside player who has joined.
    Joined,
}

/// What is stored of a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Seat {
    /// Unique in the league.
    pub name: Name,
    /// Who sits in it.
    pub kind: SeatKind,
    /// The first round that it could play.
    pub first_round: u64,
    /// Nobody waits for it until it makes a round in time.
    pub benched: bool,
    /// It keeps its score and plays no more.
    pub removed: bool,
}

impl Seat {
    pub(super) fn is_outside(&self) -> bool {
        self.kind != SeatKind::Builtin && !self.removed
    }
}

/// A seat's recent record, which a restart forgets.
#[derive(Debug, Default)]
pub(super) struct Attendance {
    /// The last closed round that it played or passed.
    pub(super) answered: u64,
    /// The last round for which it was late.
    pub(super) late: u64,
    /// How long it has missed every round, not counting time held.
    missing_for: Duration,
    /// The round that waits for it although it is benched, and when it earned that.
    grace: Option<(u64, Instant)>,
}

impl Attendance {
    pub(super) fn after(played: Option<&RoundResult>) -> Self {
        Self { answered: played.map_or(0, |result| result.round), ..Self::default() }
    }
}

impl League {
    /// Seats all of these players, or none, and returns the first one's seat. The open round waits for them.
    ///
    /// # Errors
    /// `not_running` in a finished league, `name_taken` or `league_full`.
    pub fn seat(&mut self, players: Vec<(Name, SeatKind)>) -> Result<usize, Refusal> {
        if self.phase == Phase::Finished {
            return Err(Refusal::new(ErrorCode::NotRunning, "This league has finished. Join another, or `practice`."));
        }
        let max_players = self.settings.max_players;
        let taken = self.seats_taken();
        if taken + players.len() > max_players || self.seats.len() + players.len() > MOST_SEATS {
            let message = format!(
                "This league has room for {max_players} players (`max_players`), not {}. Ask the organiser to make room.",
                taken + players.len()
            );
            return Err(Refusal::new(ErrorCode::LeagueFull, message));
        }
        let mut keys = HashSet::new();
        for (name, _) in &players {
            let key = name.key();
            if self.names.contains(&key) || !keys.insert(key) {
                return Err(name_taken(name));
            }
        }
        self.names.extend(keys);
        let first = self.seats.len();
        for (name, kind) in players {
            self.events.push(Event::SeatChanged(self.seats.len()));
            self.seats.push(Seat { name, kind, first_round: self.next_round(), benched: false, removed: false });
            self.attendance.push(Attendance::default());
            self.round.add_seat();
        }
        Ok(first)
    }

    /// A player has come to its seat, for the first time or again.
    ///
    /// # Errors
    /// `not_found`, unless the seat exists and has not been removed.
    pub fn arrive(&mut self, seat: usize, now: Instant) -> Result<(), Refusal> {
        self.check_seat(seat)?;
        if self.seats[seat].kind == SeatKind::Reserved {
            self.seats[seat].kind = SeatKind::Joined;
            self.events.push(Event::SeatChanged(seat));
        }
        self.offer_grace(seat, now);
        Ok(())
    }

    /// Changes a seat's name, even a removed one's, which the rankings still show.
    ///
    /// # Errors
    /// `not_found` or `name_taken`.
    pub fn rename(&mut self, seat: usize, name: Name) -> Result<(), Refusal> {
        let (old, new) = (self.seats.get(seat).ok_or_else(|| no_seat(seat))?.name.key(), name.key());
        if new != old && self.names.contains(&new) {
            return Err(name_taken(&name));
        }
        self.names.remove(&old);
        self.names.insert(new);
        self.seats[seat].name = name;
        self.events.push(Event::SeatChanged(seat));
        Ok(())
    }

    /// Takes a player out of the game. Its score, and numbers already accepted, stand.
    ///
    /// # Errors
    /// `not_found`.
    pub fn remove(&mut self, seat: usize) -> Result<(), Refusal> {
        self.seats.get_mut(seat).ok_or_else(|| no_seat(seat))?.removed = true;
        self.events.push(Event::SeatChanged(seat));
        Ok(())
    }

    pub(super) fn seats_taken(&self) -> usize {
        self.seats.iter().filter(|seat| !seat.removed).count()
    }

    pub(super) fn check_seat(&self, seat: usize) -> Result<(), Refusal> {
        self.seats.get(seat).filter(|seat| !seat.removed).map(drop).ok_or_else(|| no_seat(seat))
    }

    /// Whether the open round is waiting for this seat.
    pub fn awaits(&self, seat: usize) -> bool {
        let has_grace = || self.attendance[seat].grace.is_some_and(|(round, _)| round == self.next_round());
        let is_expected = self.seats.get(seat).is_some_and(|s| !s.removed && (!s.benched || has_grace()));
        is_expected && !self.has_answered(seat)
    }

    /// A benched seat earns one round's wait, at most once per `patience_ms`.
    pub(super) fn offer_grace(&mut self, seat: usize, now: Instant) {
        let is_due = self.attendance[seat].grace.is_none_or(|(_, earned)| now >= earned + self.patience());
        if self.seats[seat].benched && is_due {
            self.attendance[seat].grace = Some((self.next_round(), now));
            self.round.first_awaited = self.round.first_awaited.min(seat);
        }
    }

    /// Benches the seats that have been missing for too long, and brings back those that answered the closing round.
    pub(super) fn take_attendance(&mut self, charge: Option<Duration>) {
        let (round, patience) = (self.next_round(), self.patience());
        for seat in 0..self.seats.len() {
            let has_answered = self.has_answered(seat);
            let attendance = &mut self.attendance[seat];
            let was_benched = self.seats[seat].benched;
            let benched = match charge {
                _ if has_answered => {
                    (attendance.answered, attendance.missing_for) = (round, Duration::ZERO);
                    false
                }
                Some(charge) => {
                    attendance.missing_for = attendance.missing_for.saturating_add(charge);
                    was_benched || attendance.missing_for >= patience
                }
                None => was_benched,
            };
            if benched != was_benched {
                self.seats[seat].benched = benched;
                self.events.push(Event::SeatChanged(seat));
            }
        }
    }
}

fn no_seat(seat: usize) -> Refusal {
    Refusal::new(ErrorCode::NotFound, format!("This league has no player in seat {seat}. The rankings list the seats."))
}

fn name_taken(name: &Name) -> Refusal {
    let message = format!(
        "The name {} is taken in this league. If the seat is yours, join with its token (the organiser can issue a \
         new one). Otherwise choose another name.",
        quoted(name)
    );
    Refusal::new(ErrorCode::NameTaken, message)
}
