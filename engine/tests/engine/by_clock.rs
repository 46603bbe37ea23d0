//! Leagues that close their rounds by the clock.

use std::time::Duration;

use gnumber_engine::league::{Closing, League, Order, Phase, Saved, SeatKind};
use gnumber_protocol::{Hold, State};
use serde_json::json;

use crate::table::{Table, name, numbers};

#[test]
fn an_uncapped_league_waits_for_the_clock_even_when_all_have_played() {
    let mut table = Table::by_clock(Closing::Clock, 0, 2, json!({"max_players": 2}));
    table.play(0..2);
    table.wait(999);
    assert_eq!(table.league.played(), 0);
    table.wait(1);
    assert_eq!(table.league.played(), 1);
}

#[test]
fn a_capped_league_closes_early_only_once_it_is_full() {
    let mut table = Table::by_clock(Closing::ClockOrFull, 0, 2, json!({"max_players": 3}));
    table.play(0..2);
    assert_eq!(table.league.played(), 0);
    table.league.seat(vec![(name(2), SeatKind::Joined)]).unwrap();
    table.play([2]);
    assert_eq!(table.league.played(), 1);
}

#[test]
fn a_league_with_a_roster_is_full_from_the_start() {
    let mut table = Table::by_clock(Closing::ClockOrFull, 0, 2, json!({"entry": "roster"}));
    table.play(0..2);
    assert_eq!(table.league.played(), 1);
}

#[test]
fn there_is_no_quorum_and_a_missing_seat_is_awaited_to_the_deadline_for_ever() {
    let mut table = Table::by_clock(Closing::ClockOrFull, 0, 5, json!({"max_players": 5}));
    table.play(0..5);
    for played in 1..20 {
        table.play([0]);
        table.wait(999);
        assert_eq!(table.league.played(), played);
        table.wait(1);
        assert_eq!((table.league.played(), table.league.state()), (played + 1, State::Running));
    }
    assert!(table.league.seats().iter().all(|seat| !seat.benched));
}

#[test]
fn a_round_that_nobody_enters_is_not_counted_and_the_clock_goes_on() {
    let mut table = Table::by_clock(Closing::Clock, 0, 1, json!({"rounds": 1}));
    table.wait(10_300);
    assert_eq!((table.league.played(), table.league.state()), (0, State::Running));
    assert_eq!(table.league.deadline(), Some(table.now + Duration::from_millis(700)));
    table.play([0]);
    table.wait(700);
    assert_eq!(table.league.state(), State::Finished);
}

#[test]
fn built_in_bots_play_on_only_with_a_player_or_a_watcher() {
    for closing in [Closing::Clock, Closing::ClockOrFull] {
        let mut table = Table::by_clock(closing, 2, 0, json!({"max_players": 2}));
        table.play(0..2);
        table.wait(60_000);
        assert_eq!(table.league.played(), 0);
        table.league.watch();
        table.wait(1000);
        assert_eq!(table.league.played(), 1);
        table.play(0..2);
        table.wait(60_000);
        assert_eq!(table.league.played(), 1);
    }
}

#[test]
fn a_pause_or_a_restart_gives_the_open_round_its_whole_time_and_holds_nothing() {
    let mut table = Table::by_clock(Closing::Clock, 0, 2, json!({}));
    table.play([0]);
    table.wait(900);
    table.order(Order::Pause).unwrap();
    table.wait(5000);
    table.order(Order::Resume).unwrap();
    let whole_time = (State::Running, Some(table.now + Duration::from_secs(1)));
    assert_eq!((table.league.state(), table.league.deadline()), whole_time);

    let mut saved = Saved::default();
    (saved.settings, saved.seats) = (table.league.settings().clone(), table.league.seats().to_vec());
    (saved.phase, saved.closing) = (Phase::Playing, Closing::Clock);
    saved.accepted = vec![(0, numbers(&[5.0]).unwrap())];
    table.league = League::restore(saved, Hold::Restart, [7; 32], table.now);
    assert_eq!((table.league.state(), table.league.deadline()), whole_time);
    table.wait(1000);
    assert_eq!(table.results[0].numbers, [numbers(&[5.0]), None]);
}

#[test]
fn a_league_that_slept_through_its_deadline_gives_the_round_its_whole_time_again() {
    let mut table = Table::by_clock(Closing::ClockOrFull, 0, 2, json!({"max_players": 2}));
    table.play([0]);
    table.now += Duration::from_secs(60);
    table.tick();
    assert_eq!((table.league.played(), table.league.deadline()), (0, Some(table.now + Duration::from_secs(1))));
    table.now += Duration::from_secs(60);
    table.play([1]);
    assert!(table.results[0].numbers.iter().all(Option::is_some), "a complete round has nobody to wait for");
}
