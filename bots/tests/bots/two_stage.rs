use gnumber_sdk::Move;

use crate::table::{Table, strategy};

const FIXED: &str = "two-stage:damping=0.5";

fn three_levels() -> Table {
    let mut table = Table::default();
    table.had_gs(&[20.0]).play(&[&[12.0], &[21.0], &[6.0]]);
    table
}

#[test]
fn three_players_on_three_levels() {
    three_levels().expect(FIXED, 0, &[2.742338923725]);
    three_levels().expect("two-stage:damping=0.5,correct=false", 0, &[3.266125658156]);
}

#[test]
fn a_tie_between_levels_goes_to_the_smaller() {
    Table::default().had_gs(&[10.0]).play(&[&[4.0], &[8.09], &[99.0], &[2.5]]).expect(FIXED, 0, &[12.286369104182]);
}

#[test]
fn a_negative_answer_falls_back_to_level_one() {
    Table::default().play(&[&[19.0962], &[1.0], &[2.0], &[8.0], &[0.5]]).expect(FIXED, 0, &[2.33708461776]);
}

#[test]
fn it_opens_at_level_two() {
    Table::default().expect("two-stage", 0, &[19.0962]);
}

#[test]
fn after_a_missed_round_it_still_counts_itself() {
    let mut table = Table::default();
    table.had_gs(&[20.0]).play(&[&[12.0], &[21.0], &[6.0], &[], &[]]);
    table.expect(FIXED, 3, &[5.284992974363 * 0.618 * 3.0 / (4.0 - 0.618)]);
}

#[test]
fn with_two_numbers_each_counts_as_a_player() {
    let mut table = Table::with_numbers(2);
    table.had_gs(&[10.0]).play(&[&[4.0, 8.09], &[99.0, 2.5]]);
    table.expect(FIXED, 0, &[22.412351839451 * 0.618 * 2.0 / (4.0 - 2.0 * 0.618); 2]);
    assert!(matches!(table.ask(&mut strategy("two-stage"), 0, 1), Move::Two(first, second) if first != second));
}

#[test]
fn damping_is_drawn_for_each_player_between_its_bounds() {
    // The offsets are -0.36, 1 and 1.279…, so these are the least and the most that three draws can give.
    let played = |down: f64, up: f64| 0.518891687657 * (14.895269243088 - 0.36 * down + 2.27941936 * up) / 3.0;
    let ask = |seed| match three_levels().ask(&mut strategy("two-stage"), 0, seed) {
        Move::One(number) => number,
        other => panic!("{other:?}"),
    };
    let numbers: Vec<f64> = (0..2000).map(ask).collect();
    assert!(numbers.iter().all(|number| (played(0.75, 0.35)..played(0.35, 0.75)).contains(number)));
    assert!(numbers.iter().any(|&number| number > played(0.75, 0.75)), "one draw served all players");
}
