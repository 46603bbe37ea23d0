//! Who is in the league, and who is waited for.

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use gnumber_protocol::{ErrorCode, Name, Refusal, Text, limits, quoted, text};

use super::{Event, League, Phase, Seat, SeatKind, state::Attendance};

/// Removing a player makes room for another, but seats are never reused, so they have a limit of their own.
const MOST_SEATS: usize = 2 * limits::PLAYERS;
/// No-shows are seats that joined in mid-league and have never answered. While a league has more than this many, each
/// gets the one round's wait that its join earned, and not all of `patience_ms`.
const NO_SHOWS: usize = 4;
/// After such a wait, new names stay outside for this many times as long, up to the longest.
const PLAY_PER_WAIT: u32 = 3;
const LONGEST_WAIT_OUTSIDE: Duration = Duration::from_secs(5);

impl League {
    /// Seats all of these players, or none, and returns the first one's seat. The open round waits for them.
    ///
    /// # Errors
    /// `not_running` in a finished league, `name_taken` or `league_full`.
    pub fn seat(&mut self, players: Vec<(Name, SeatKind)>) -> Result<usize, Refusal> {
        if self.phase == Phase::Finished {
            return Err(Refusal::new(
                ErrorCode::NotRunning,
                text!("This league has finished. Join another, or `practice`."),
            ));
        }
        self.check_room_for(&players)?;
        let mut keys = HashSet::new();
        for (name, kind) in &players {
            let key = name.key();
            if self.names.contains(&key) || !keys.insert(key) {
                return Err(name_taken(name, *kind));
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

    fn check_room_for(&self, players: &[(Name, SeatKind)]) -> Result<(), Refusal> {
        let max_players = self.settings.max_players;
        let wanted = self.seats_taken() + players.len();
        let is_a_join = matches!(players, [(_, SeatKind::Joined)]);
        if is_a_join && wanted > max_players {
            return Err(full(max_players, wanted, text!("Ask the organiser to make room.")));
        }
        check_room(max_players, wanted)?;
        if self.seats.len() + players.len() > MOST_SEATS {
            let fix = if is_a_join {
                text!("Ask the organiser for a new league.")
            } else {
                text!("Run it again under a new id.")
            };
            let message = text!(
                "A league has {most} seats at most, counting those of removed players. {fix}",
                most = MOST_SEATS,
                fix
            );
            return Err(Refusal::new(ErrorCode::LeagueFull, message));
        }
        Ok(())
    }

    /// Stops waiting for a seat until it has answered a round.
    pub fn bench(&mut self, seat: usize) {
        self.seats[seat].benched = true;
        self.events.push(Event::SeatChanged(seat));
    }

    /// Sets the names of these seats, and whether each is removed. The caller keeps the names distinct.
    ///
    /// There is no event, because the caller has these from elsewhere and does not store them with the league.
    pub fn show_as(&mut self, seats: Vec<(usize, Name, bool)>) {
        for (seat, name, is_removed) in seats {
            self.seats[seat].name = name;
            self.seats[seat].removed = is_removed;
            self.round.first_awaited = self.round.first_awaited.min(seat);
        }
        self.names = self.seats.iter().map(|seat| seat.name.key()).collect();
    }

    /// Until when the caller should put off [seating](Self::seat) a new name. The open round waits for every new seat, so
    /// names that never play would otherwise hold every round to its deadline.
    pub fn newcomers_from(&self) -> Option<Instant> {
        self.newcomers_from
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
        // A round that everyone passed cannot close, so a bot that has been mended is asked again.
        if !self.round.has_numbers() {
            self.round.passed[seat] = false;
            self.round.first_awaited = self.round.first_awaited.min(seat);
        }
        self.offer_grace(seat, now);
        Ok(())
    }

    /// Changes a seat's name, even a removed one's, which the rankings still show.
    ///
    /// # Errors
    /// `not_found` or `name_taken`.
    pub fn rename(&mut self, seat: usize, name: Name) -> Result<(), Refusal> {
        let old = self.seats.get(seat).ok_or_else(|| no_seat(seat))?.name.key();
        let new = name.key();
        if new != old && self.names.contains(&new) {
            return Err(name_taken(&name, SeatKind::Reserved));
        }
        self.names.remove(&old);
        self.names.insert(new);
        self.seats[seat].name = name;
        self.events.push(Event::SeatChanged(seat));
        Ok(())
    }

    /// Takes a player out of the game, or brings it back. Its score, and numbers already accepted, stand.
    ///
    /// # Errors
    /// `not_found`.
    pub fn set_removed(&mut self, seat: usize, is_removed: bool) -> Result<(), Refusal> {
        self.seats.get_mut(seat).ok_or_else(|| no_seat(seat))?.removed = is_removed;
        self.round.first_awaited = self.round.first_awaited.min(seat);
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
        let is_due = self.attendance[seat].grace.is_none_or(|(_, since)| now >= since + self.patience());
        if self.seats[seat].benched && is_due {
            self.attendance[seat].grace = Some((self.next_round(), now));
            self.round.first_awaited = self.round.first_awaited.min(seat);
        }
    }

    fn is_no_show(&self, seat: usize) -> bool {
        let Seat { kind, first_round, .. } = self.seats[seat];
        let has_ever_answered =
            || self.attendance[seat].answered > 0 || self.has_answered(seat) || self.standings.tally(seat).played > 0;
        first_round > 1 && kind == SeatKind::Joined && !has_ever_answered()
    }

    /// Benches the seats that have been missing for too long, and brings back those that answered the closing round.
    pub(super) fn take_attendance(&mut self, charge: Option<Duration>, now: Instant) {
        let round = self.next_round();
        let patience = self.patience();
        let has_many_no_shows = (0..self.seats.len()).filter(|&seat| self.is_no_show(seat)).count() > NO_SHOWS;
        for seat in 0..self.seats.len() {
            let has_answered = self.has_answered(seat);
            let was_benched = self.seats[seat].benched;
            let has_had_its_wait = has_many_no_shows && !was_benched && self.is_no_show(seat);
            let attendance = &mut self.attendance[seat];
            // The next wait is counted from the end of this one. Counted from its start, a wait of 15 s would use up
            // a patience of 15 s, and the seat would earn another in the very next round.
            if let Some((_, since)) = attendance.grace.as_mut().filter(|(waiting, _)| *waiting == round) {
                *since = now;
            }
            let benched = match charge {
                _ if has_answered => {
                    attendance.answered = round;
                    attendance.missing_for = Duration::ZERO;
                    false
                }
                Some(charge) if has_had_its_wait => {
                    self.newcomers_from = Some(now + charge.saturating_mul(PLAY_PER_WAIT).min(LONGEST_WAIT_OUTSIDE));
                    true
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

/// Whether the organiser can seat this many players in all.
///
/// # Errors
/// `league_full`.
pub fn check_room(max_players: usize, wanted: usize) -> Result<(), Refusal> {
    let fix = if max_players < limits::PLAYERS {
        text!("Seat fewer, or make a league with a larger `max_players`.")
    } else {
        text!("No league can have more. Split the class.")
    };
    if wanted > max_players { Err(full(max_players, wanted, fix)) } else { Ok(()) }
}

fn full(max_players: usize, wanted: usize, fix: Text) -> Refusal {
    let message = text!(
        "This league has room for {max_players} players (`max_players`), not {wanted}. {fix}",
        max_players,
        wanted,
        fix
    );
    Refusal::new(ErrorCode::LeagueFull, message)
}

fn no_seat(seat: usize) -> Refusal {
    Refusal::new(
        ErrorCode::NotFound,
        text!("This league has no player in seat {seat}. The rankings list the seats.", seat),
    )
}

fn name_taken(name: &Name, kind: SeatKind) -> Refusal {
    let fix = match kind {
        SeatKind::Joined => {
            text!(
                "If the seat is yours, join with its token (the organiser can issue a new one). Otherwise choose \
                 another name."
            )
        }
        _ => text!("Choose another name."),
    };
    Refusal::new(
        ErrorCode::NameTaken,
        text!("The name {name} is taken in this league. {fix}", name = quoted(name), fix),
    )
}
