//! How classic rooms close their rounds.

use std::time::Duration;

use gnumber_engine::league::{Closing, League, Order, Phase, Saved, SeatKind};
use gnumber_protocol::{Hold, State};
use serde_json::json;

use crate::table::{Table, name, numbers};

#[test]
fn an_uncapped_room_waits_for_the_clock_even_when_all_have_played() {
    let mut room = Table::room(Closing::Clock, 0, 2, json!({"max_players": 2}));
    room.play(0..2);
    room.wait(999);
    assert_eq!(room.league.played(), 0);
    room.wait(1);
    assert_eq!(room.league.played(), 1);
}

#[test]
fn a_capped_room_closes_early_only_once_it_is_full() {
    let mut room = Table::room(Closing::ClockOrFull, 0, 2, json!({"max_players": 3}));
    room.play(0..2);
    assert_eq!(room.league.played(), 0);
    room.league.seat(vec![(name(2), SeatKind::Joined)]).unwrap();
    room.play([2]);
    assert_eq!(room.league.played(), 1);
}

#[test]
fn a_room_with_a_roster_is_full_from_the_start() {
    let mut room = Table::room(Closing::ClockOrFull, 0, 2, json!({"entry": "roster"}));
    room.play(0..2);
    assert_eq!(room.league.played(), 1);
}

#[test]
fn there_is_no_quorum_and_a_missing_seat_is_awaited_to_the_deadline_for_ever() {
    let mut room = Table::room(Closing::ClockOrFull, 0, 5, json!({"max_players": 5}));
    room.play(0..5);
    for played in 1..20 {
        room.play([0]);
        room.wait(999);
        assert_eq!(room.league.played(), played);
        room.wait(1);
        assert_eq!((room.league.played(), room.league.state()), (played + 1, State::Running));
    }
    assert!(room.league.seats().iter().all(|seat| !seat.benched));
}

#[test]
fn a_round_that_nobody_enters_is_not_counted_and_the_clock_goes_on() {
    let mut room = Table::room(Closing::Clock, 0, 1, json!({"rounds": 1}));
    room.wait(10_300);
    assert_eq!((room.league.played(), room.league.state()), (0, State::Running));
    assert_eq!(room.league.deadline(), Some(room.now + Duration::from_millis(700)));
    room.play([0]);
    room.wait(700);
    assert_eq!(room.league.state(), State::Finished);
}

#[test]
fn built_in_bots_play_on_only_with_a_player_or_a_watcher() {
    for closing in [Closing::Clock, Closing::ClockOrFull] {
        let mut room = Table::room(closing, 2, 0, json!({"max_players": 2}));
        room.play(0..2);
        room.wait(60_000);
        assert_eq!(room.league.played(), 0);
        room.league.watch();
        room.wait(1000);
        assert_eq!(room.league.played(), 1);
        room.play(0..2);
        room.wait(60_000);
        assert_eq!(room.league.played(), 1);
    }
}

#[test]
fn a_pause_or_a_restart_gives_the_open_round_its_whole_time_and_holds_nothing() {
    let mut room = Table::room(Closing::Clock, 0, 2, json!({}));
    room.play([0]);
    room.wait(900);
    room.order(Order::Pause).unwrap();
    room.wait(5000);
    room.order(Order::Resume).unwrap();
    let whole_time = (State::Running, Some(room.now + Duration::from_secs(1)));
    assert_eq!((room.league.state(), room.league.deadline()), whole_time);

    let mut saved = Saved::default();
    (saved.settings, saved.seats) = (room.league.settings().clone(), room.league.seats().to_vec());
    (saved.phase, saved.closing) = (Phase::Playing, Closing::Clock);
    saved.accepted = vec![(0, numbers(&[5.0]).unwrap())];
    room.league = League::restore(saved, Hold::Restart, [7; 32], room.now);
    assert_eq!((room.league.state(), room.league.deadline()), whole_time);
    room.wait(1000);
    assert_eq!(room.results[0].numbers, [numbers(&[5.0]), None]);
}

#[test]
fn a_room_that_slept_through_its_deadline_gives_the_round_its_whole_time_again() {
    let mut room = Table::room(Closing::ClockOrFull, 0, 2, json!({"max_players": 2}));
    room.play([0]);
    room.now += Duration::from_secs(60);
    room.tick();
    assert_eq!((room.league.played(), room.league.deadline()), (0, Some(room.now + Duration::from_secs(1))));
    room.now += Duration::from_secs(60);
    room.play([1]);
    assert!(room.results[0].numbers.iter().all(Option::is_some), "a complete round has nobody to wait for");
}
