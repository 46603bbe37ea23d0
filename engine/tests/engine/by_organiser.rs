//! Leagues whose rounds the organiser closes.

use std::time::Duration;

use gnumber_engine::league::{Order, SeatKind};
use gnumber_protocol::{ErrorCode, State};
use serde_json::json;

use crate::table::{Table, name, numbers};

const DAY_MS: u64 = 86_400_000;

fn homework(builtin: usize, outside: usize) -> Table {
    Table::running(builtin, outside, json!({"close": "organiser", "deadline_ms": DAY_MS, "rounds": 3}))
}

fn close(table: &mut Table) -> Result<(), ErrorCode> {
    let outcome = table.league.close_round(table.now);
    table.tick();
    outcome.map_err(|refusal| refusal.code)
}

fn progress(table: &Table) -> (u64, State) {
    (table.league.played(), table.league.state())
}

#[test]
fn a_round_stays_open_for_newcomers_until_she_closes_it_and_the_next_waits_for_her() {
    let mut table = homework(0, 1);
    table.play([0]);
    table.wait(DAY_MS - 1);
    table.league.seat(vec![(name(1), SeatKind::Joined)]).unwrap();
    table.play([1]);
    assert_eq!(progress(&table), (0, State::Running));

    assert_eq!([close(&mut table), close(&mut table)], [Ok(()); 2]);
    table.wait(2 * DAY_MS);
    assert_eq!(progress(&table), (1, State::Paused));
    assert_eq!(table.results[0].numbers, [numbers(&[10.0]), numbers(&[11.0])]);
    assert_eq!(table.submit(0, 2, &[5.0]), Err(ErrorCode::NotRunning));

    table.order(Order::Resume).unwrap();
    table.play(0..2);
    assert_eq!(progress(&table), (1, State::Running));
}

#[test]
fn the_deadline_closes_a_round_however_few_have_answered_and_benches_nobody() {
    let mut table = homework(0, 9);
    table.play(0..9);
    table.wait(DAY_MS);
    assert_eq!(progress(&table), (1, State::Paused));
    table.order(Order::Resume).unwrap();
    table.play([0]);
    table.wait(DAY_MS);
    assert_eq!(progress(&table), (2, State::Paused));
    assert!(table.league.seats().iter().all(|seat| !seat.benched));
}

#[test]
fn stop_scores_the_open_round_even_during_a_pause() {
    for orders in [&[Order::Stop][..], &[Order::Pause, Order::Stop, Order::Stop]] {
        let mut table = homework(0, 3);
        table.play(0..2);
        orders.iter().for_each(|&order| table.order(order).unwrap());
        assert_eq!(progress(&table), (1, State::Finished));
    }
}

#[test]
fn a_round_that_only_built_in_bots_have_answered_is_never_scored_over_the_players_heads() {
    let mut table = homework(2, 1);
    table.play(0..2);
    assert_eq!(close(&mut table), Err(ErrorCode::NotRunning));
    table.wait(DAY_MS);
    table.order(Order::Stop).unwrap();
    assert_eq!(progress(&table), (0, State::Finished));
}

#[test]
fn an_interruption_keeps_the_deadline_but_leaves_the_patience_to_come_back() {
    let mut table = homework(0, 2);
    table.play([0]);
    let left = |table: &Table| table.league.deadline().unwrap() - table.now;
    table.league.keep_deadline(Duration::from_secs(60), table.now);
    assert_eq!(left(&table), Duration::from_secs(60));

    table.now += Duration::from_secs(62);
    table.tick();
    assert_eq!((table.league.played(), left(&table)), (0, Duration::from_secs(3)));
    table.wait(3000);
    table.order(Order::Resume).unwrap();
    assert_eq!((table.league.played(), left(&table)), (1, Duration::from_millis(DAY_MS)));
}

#[test]
fn a_league_that_closes_its_own_rounds_plays_on_after_a_close() {
    let mut table = Table::waiting(0, 3, json!({}));
    assert_eq!(close(&mut table), Err(ErrorCode::NotRunning));
    table.order(Order::Start).unwrap();
    table.play(0..2);
    assert_eq!([close(&mut table), close(&mut table)], [Ok(()), Err(ErrorCode::NotRunning)]);
    assert_eq!(progress(&table), (1, State::Running));
}
