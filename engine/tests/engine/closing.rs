//! When a round closes, who is waited for, and when a league is held.

use std::time::Duration;

use gnumber_engine::league::{Event, League, Order, Saved, SeatKind};
use gnumber_protocol::{ErrorCode, Hold, Name, State};
use serde_json::json;

use crate::table::{Table, name, numbers};

/// Three outside seats, the last of which has just been benched, in round 4.
fn with_a_benched_seat() -> Table {
    let mut table = Table::running(0, 3, json!({}));
    for round in 1..=3 {
        table.play([0, 1]);
        table.wait(999);
        assert_eq!(table.league.played(), round - 1, "the silent seat is waited for");
        table.wait(1);
    }
    assert!(table.league.seats()[2].benched);
    table
}

/// A built-in seat and five outside ones, only one of which has played round 2.
fn in_an_outage() -> Table {
    let mut table = Table::running(1, 5, json!({}));
    table.play(0..6);
    table.play([0, 1]);
    table.wait(60_000);
    assert_eq!((table.league.hold(), table.league.played()), (Some(Hold::Quorum), 1));
    table
}

#[test]
fn a_round_closes_when_all_have_played_but_never_before_the_pace() {
    let mut table = Table::running(0, 2, json!({"pace_ms": 100, "rounds": 2}));
    table.play([0, 1]);
    table.wait(99);
    assert_eq!(table.league.played(), 0);
    table.wait(200);
    table.play([0, 1]);
    assert_eq!((table.league.played(), table.league.state()), (2, State::Finished));
}

#[test]
fn each_mistake_has_its_code_and_costs_nothing() {
    let mut table = Table::waiting(0, 2, json!({}));
    assert_eq!(table.submit(0, 9, &[1.0, 2.0]), Err(ErrorCode::InvalidNumber));
    assert_eq!(table.submit(0, 1, &[5.0]), Err(ErrorCode::NotRunning));
    table.order(Order::Start).unwrap();
    assert_eq!([0, 2].map(|round| table.submit(0, round, &[5.0])), [Err(ErrorCode::WrongRound); 2]);
    assert_eq!([5.0, 5.0, 6.0].map(|x| table.submit(0, 1, &[x])), [Ok(()), Ok(()), Err(ErrorCode::AlreadySubmitted)]);
    table.wait(1250);
    assert_eq!(table.results[0].numbers, [numbers(&[5.0]), None]);

    let late = table.league.submit(1, 1, numbers(&[7.0]).unwrap(), table.now).unwrap_err();
    assert!(late.code == ErrorCode::Late && late.message.contains("250 ms"), "{late:?}");
    assert_eq!(table.league.take_events(), [Event::Late { seat: 1, round: 1, by: Some(Duration::from_millis(250)) }]);
}

#[test]
fn a_benched_seat_is_not_waited_for_until_it_makes_a_round() {
    let mut table = with_a_benched_seat();
    table.play([0, 1]);
    table.play([2, 0, 1]);
    table.play([0, 1]);
    assert_eq!(table.league.played(), 5);
    assert!(table.league.awaits(2));
}

#[test]
fn a_join_or_a_late_submission_earns_one_wait_per_patience() {
    let mut table = with_a_benched_seat();
    table.play([0]);
    table.league.arrive(2, table.now).unwrap();
    table.play([1]);
    assert_eq!(table.league.played(), 3);
    table.wait(1000);

    assert_eq!(table.submit(2, 4, &[5.0]), Err(ErrorCode::Late));
    assert!(!table.league.awaits(2), "one wait per patience");
    for _ in 0..6 {
        table.wait(500);
        table.play([0, 1]);
    }
    assert_eq!(table.submit(2, 5, &[5.0]), Err(ErrorCode::Late));
    assert!(table.league.awaits(2));
}

#[test]
fn the_open_round_waits_for_a_newcomer() {
    let mut table = Table::running(0, 2, json!({}));
    table.play([0]);
    assert_eq!(table.league.seat(vec![(name(2), SeatKind::Joined)]), Ok(2));
    table.play([1]);
    assert_eq!(table.league.played(), 0);
    table.play([2]);
    assert_eq!(table.league.played(), 1);
}

#[test]
fn built_in_bots_do_not_play_on_without_the_class_but_run_alone() {
    let mut table = Table::running(2, 1, json!({}));
    table.play([0, 1]);
    table.wait(60_000);
    assert_eq!(table.league.hold(), Some(Hold::NoSubmissions));

    let mut alone = Table::running(2, 0, json!({}));
    alone.play([0]);
    alone.wait(1000);
    assert_eq!((alone.league.played(), alone.league.state()), (1, State::Running));
}

#[test]
fn once_the_quorum_is_back_the_rest_get_the_patience_and_are_not_benched() {
    let mut table = in_an_outage();
    table.play([2, 3]);
    table.wait(2999);
    table.play([4]);
    assert_eq!(table.league.state(), State::Held);
    table.wait(1);
    assert_eq!(table.results[1].numbers.iter().flatten().count(), 5);
    assert!(table.league.state() == State::Running && table.league.awaits(5));
}

#[test]
fn resume_plays_on_without_the_missing_seats() {
    let mut table = in_an_outage();
    table.order(Order::Resume).unwrap();
    table.play([0, 1]);
    assert_eq!((table.league.played(), table.league.state()), (3, State::Running));
}

#[test]
fn a_pause_keeps_accepted_numbers_and_a_second_resume_cuts_nobody_short() {
    let mut table = Table::running(0, 2, json!({}));
    table.play([0]);
    table.order(Order::Pause).unwrap();
    assert_eq!([0, 1].map(|seat| table.submit(seat, 1, &[10.0])), [Ok(()), Err(ErrorCode::NotRunning)]);
    table.wait(60_000);
    table.order(Order::Resume).unwrap();
    table.order(Order::Resume).unwrap();
    assert_eq!(table.league.hold(), Some(Hold::Pause));
    table.wait(999);
    table.play([1]);
    assert_eq!(table.results[0].numbers, [numbers(&[10.0]), numbers(&[11.0])]);
}

#[test]
fn a_restored_league_is_held_with_its_accepted_numbers() {
    let mut table = Table::running(0, 3, json!({}));
    table.play(0..3);
    let saved = Saved {
        settings: table.league.settings().clone(),
        phase: table.league.phase(),
        seats: table.league.seats().to_vec(),
        standings: table.league.standings().clone(),
        last: table.results.last().cloned(),
        accepted: vec![(0, numbers(&[3.0]).unwrap())],
        ..Saved::default()
    };
    table.league = League::restore(saved, Hold::Restart, [1; 32], table.now);
    table.tick();
    table.wait(60_000);
    assert_eq!(table.league.hold(), Some(Hold::Restart));
    table.play([1, 2]);
    assert_eq!(table.results[1].numbers[0], numbers(&[3.0]));
}

#[test]
fn a_server_that_slept_through_a_deadline_benches_nobody() {
    let mut table = Table::running(0, 3, json!({}));
    table.play([0, 1]);
    table.now += Duration::from_secs(600);
    table.tick();
    assert_eq!(table.league.hold(), Some(Hold::Suspended));
    table.play([2]);
    assert_eq!(table.results[0].numbers.iter().flatten().count(), 3);
}

#[test]
fn a_pass_moves_a_league_on_and_keeps_the_seat_awaited() {
    let mut table = Table::running(2, 1, json!({"patience_ms": 0}));
    table.league.pass(2, 1);
    table.play([0, 1]);
    assert_eq!(table.results[0].numbers[2], None);
    assert!(table.league.awaits(2));
}

#[test]
fn a_shorter_deadline_starts_from_the_change() {
    let mut table = Table::running(0, 2, json!({"deadline_ms": 60_000}));
    table.play([0]);
    table.wait(30_000);
    table.league.retime(0, 1000, table.now).unwrap();
    table.wait(999);
    assert_eq!(table.league.played(), 0);
    table.wait(1);
    assert_eq!(table.league.played(), 1);
}

#[test]
fn impossible_orders_are_refused_and_stop_discards_the_open_round() {
    use Order::{Pause, Resume, Start, Stop};
    let mut table = Table::waiting(0, 2, json!({}));
    assert_eq!([Pause, Resume].map(|order| table.order(order)), [Err(ErrorCode::NotRunning); 2]);
    assert_eq!([Start, Start, Resume].map(|order| table.order(order)), [Ok(()); 3]);
    table.play([0]);
    assert_eq!([Pause, Pause, Stop, Stop].map(|order| table.order(order)), [Ok(()); 4]);
    assert_eq!([Start, Pause, Resume].map(|order| table.order(order)), [Err(ErrorCode::NotRunning); 3]);
    assert_eq!(table.submit(0, 1, &[10.0]), Err(ErrorCode::NotRunning));
    assert!(table.results.is_empty());
}

#[test]
fn seats_are_taken_all_or_none_and_reserved_ones_count_once_they_come() {
    let mut table = Table::waiting(1, 1, json!({"max_players": 4, "start_when_players": 2}));
    let mut reserve = |names: &[&str]| {
        let players = names.iter().map(|name| (Name::lossy(name), SeatKind::Reserved)).collect();
        table.league.seat(players).map_err(|refusal| refusal.code)
    };
    assert_eq!(reserve(&["ada", "PLAYER 1"]), Err(ErrorCode::NameTaken));
    assert_eq!(reserve(&["ada", "bob", "eve"]), Err(ErrorCode::LeagueFull));
    assert_eq!(reserve(&["ada", "bob"]), Ok(2));
    table.tick();
    assert_eq!(table.league.state(), State::Waiting);
    table.league.arrive(3, table.now).unwrap();
    table.league.set_removed(2, true).unwrap();
    table.tick();
    table.play([0, 1, 3]);
    assert_eq!(table.league.played(), 1);
}

#[test]
fn sleeping_through_the_wait_for_stragglers_starts_it_again() {
    let mut table = in_an_outage();
    table.play([2, 3]);
    table.now += Duration::from_secs(600);
    table.tick();
    table.play([4, 5]);
    assert!(table.results[1].numbers.iter().all(Option::is_some));
}

/// Two honest seats answer at once, for a minute at the default pace, while a new name that never plays asks to join
/// this often. Returns the rounds played, of the 600 that the pace allows.
fn rounds_beside_no_shows(every_ms: u64) -> u64 {
    let mut table = Table::running(0, 2, json!({"pace_ms": 100, "patience_ms": 15_000, "max_players": 2000}));
    let mut asking = 0;
    for ms in (0..60_000).step_by(10) {
        if !table.league.has_answered(0) {
            table.play([0, 1]);
        }
        asking += usize::from(table.league.played() > 0 && ms % every_ms == 0);
        if table.league.newcomers_from().is_none_or(|opening| table.now >= opening) {
            for _ in 0..std::mem::take(&mut asking) {
                let seats = table.league.seats().len();
                table.league.seat(vec![(name(seats), SeatKind::Joined)]).expect("room for all");
                assert!(table.league.awaits(seats), "the open round waits for every new seat");
            }
        }
        table.wait(10);
    }
    table.league.played()
}

#[test]
fn a_stream_of_new_names_leaves_a_league_more_than_half_its_pace() {
    for every_ms in [50, 500, 1100, 3000] {
        let rounds = rounds_beside_no_shows(every_ms);
        assert!(rounds > 300, "{rounds} rounds with a new name every {every_ms} ms");
    }
}

#[test]
fn a_few_silent_newcomers_get_all_the_patience() {
    let mut table = Table::running(0, 1, json!({}));
    table.play([0]);
    table.league.seat((1..=4).map(|seat| (name(seat), SeatKind::Joined)).collect()).unwrap();
    for _ in 0..3 {
        assert!(table.league.awaits(4));
        table.play([0]);
        table.wait(1000);
    }
    assert!(!table.league.awaits(4) && table.league.newcomers_from().is_none());
}

#[test]
fn a_seat_that_is_always_just_late_is_waited_for_half_the_time_at_most() {
    let mut table = Table::running(0, 3, json!({"pace_ms": 100, "patience_ms": 1000}));
    for _ in 0..6000 {
        if !table.league.has_answered(0) {
            table.submit(2, table.league.played(), &[5.0]).unwrap_err();
            table.play([0, 1]);
        }
        table.wait(10);
    }
    assert!(table.league.played() > 300, "{} rounds of 600", table.league.played());
}

#[test]
fn a_round_that_everyone_passed_is_asked_again_after_a_join_or_a_pause() {
    let mut table = Table::running(0, 2, json!({}));
    (0..2).for_each(|seat| table.league.pass(seat, 1));
    table.tick();
    table.wait(60_000);
    table.league.arrive(0, table.now).unwrap();
    assert_eq!([0, 1].map(|seat| table.league.awaits(seat)), [true, false]);
    table.order(Order::Pause).unwrap();
    table.order(Order::Resume).unwrap();
    table.play([0]);
    assert!(table.league.awaits(1) && table.results.is_empty());
}

#[test]
fn a_dead_seat_is_benched_even_if_every_round_is_held_for_a_slow_one() {
    let mut table = Table::running(0, 2, json!({}));
    for _ in 0..3 {
        assert!(table.league.awaits(1));
        table.wait(1050);
        table.play([0]);
        table.wait(3000);
    }
    assert!(table.league.seats()[1].benched);
}

#[test]
fn a_double_click_on_resume_does_not_leave_the_league_to_its_built_in_bots() {
    let mut table = Table::running(1, 1, json!({}));
    table.play([0]);
    assert_eq!([Order::Pause, Order::Resume, Order::Resume].map(|order| table.order(order)), [Ok(()); 3]);
    table.wait(60_000);
    assert_eq!(table.league.hold(), Some(Hold::Pause));
}

#[test]
fn resume_on_an_empty_round_gives_everyone_one_more_deadline() {
    let mut table = Table::running(0, 3, json!({}));
    table.wait(60_000);
    table.order(Order::Resume).unwrap();
    table.play([0]);
    table.wait(999);
    table.play([1]);
    table.wait(1);
    assert!(table.league.played() == 1 && table.league.seats()[2].benched);
}

#[test]
fn the_first_player_back_long_after_a_resume_does_not_have_the_round_to_herself() {
    let mut table = Table::running(0, 30, json!({}));
    table.wait(60_000);
    table.order(Order::Resume).unwrap();
    table.wait(60_000);
    table.play(0..30);
    assert_eq!(table.results[0].numbers.iter().flatten().count(), 30);
}
