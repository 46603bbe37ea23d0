use gnumber_protocol::answers::Marks;
use gnumber_sheets::grades::{Measure, Scale, marks_by_score, of_leagues};

use crate::results::{SCALE, class, contest, fill, league, seat};

const CLASS: &str = "name\nAda Li\nBob Wu\nCy Ng\nDi Ho\nEve Oz\nFay Ek\n";
const OF_TEN: Scale = Scale { points: Some(10.0), floor: None, by: Measure::Score };

fn marks(answer: &Marks) -> Vec<f64> {
    answer.marks.iter().map(|mark| mark.mark).collect()
}

/// The default marks, of 10, for a contest with these scores.
fn marks_for(scores: &[f64]) -> Vec<f64> {
    let mut gradebook = "student id\n".to_owned();
    let mut entrants = Vec::new();
    for (index, &score) in scores.iter().enumerate() {
        gradebook += &format!("s{index}\n");
        entrants.push((seat("cup", &format!("bot-{index}||s{index}")), Some(score)));
    }
    let marks = marks(&fill(gradebook, OF_TEN, &contest(1, entrants).unwrap()).unwrap());
    assert_eq!(marks, marks_by_score(scores, 5.0, 10.0));
    marks
}

#[test]
fn a_mark_rises_evenly_with_the_score_from_half_the_points() {
    assert_eq!(marks_for(&[200.0, 180.0, 149.7, 149.55, 100.0]), [10.0, 9.0, 7.49, 7.48, 5.0]);
    assert_eq!(marks_for(&[10.0, 0.0, -40.0]), [10.0, 9.0, 5.0]);
    assert_eq!(marks_for(&[100.0, 50.0, 0.0]), [10.0, 7.5, 5.0]);
    assert_eq!(marks_for(&[3.0, 3.0]), [10.0, 10.0]);
    assert_eq!(marks_for(&[9.0, 0.0, 0.0]), [10.0, 5.0, 5.0]);
}

#[test]
fn runaway_winners_do_not_push_the_others_to_the_floor() {
    assert_eq!(marks_for(&[9000.0, 30.0, 20.0, 10.0]), [10.0, 7.5, 6.25, 5.0]);
    let mut scores = vec![9000.0, 8000.0];
    scores.extend((0..=10).rev().map(f64::from));
    assert_eq!(marks_for(&scores)[..4], [10.0, 10.0, 8.33, 8.0]);
}

#[test]
fn only_who_never_played_gets_0_and_a_team_counts_once() {
    let by = |by| marks(&fill(CLASS, Scale { by, ..OF_TEN }, &class()).unwrap());
    assert_eq!(by(Measure::Score), [10.0, 10.0, 7.5, 7.5, 5.0, 0.0]);
    assert_eq!(by(Measure::Participation), [10.0, 10.0, 10.0, 10.0, 5.71, 0.0]);
    assert_eq!(by(Measure::Percentile)[4], 5.0, "one good round is not enough");
    assert_eq!(marks(&fill(CLASS, SCALE, &class()).unwrap()), [10.0, 10.0, 8.67, 8.67, 6.0, 0.0]);
}

#[test]
fn the_excused_get_no_mark_and_move_nobodys() {
    let entrants = [("a|Ada Li", Some(30.0)), ("b|Bob Wu", Some(20.0)), ("c|Cy Ng", None), ("z|Zoe Ut", None)];
    let grades = contest(2, entrants.map(|(who, score)| (seat("cup", who), score)).into()).unwrap();
    let answer = fill(CLASS, OF_TEN, &grades).unwrap();
    assert_eq!(marks(&answer), [10.0, 5.0]);
    let unmarked: Vec<_> = answer.unmarked.iter().map(|it| (it.row, &*it.student.name, &*it.reason)).collect();
    assert_eq!(unmarked, [(Some(4), "c", "excused from every heat"), (None, "z", "excused from every heat")]);
}

#[test]
fn hand_ins_that_are_the_same_file_are_named_unless_one_team_shares_it() {
    let mut entrants = Vec::new();
    for (who, file) in [("a|Ada Li", "x"), ("b|Bob Wu & |Cy Ng", "y"), ("d|Di Ho", "x"), ("e|Eve Oz", "z")] {
        let mut seat = seat("cup", who);
        seat.hand_in = Some(file.to_owned());
        entrants.push((seat, Some(1.0)));
    }
    let answer = fill(CLASS, OF_TEN, &contest(1, entrants).unwrap()).unwrap();
    let [same] = &answer.same_hand_ins[..] else { panic!("{answer:?}") };
    assert_eq!(Vec::from_iter(same.iter().map(|student| &*student.name)), ["a", "d"]);
}

#[test]
fn there_are_no_marks_before_anyone_has_played() {
    let grades = of_leagues(&[league("a", &["a|Ada Li"], &[])]);
    assert!(fill(CLASS, OF_TEN, &grades).unwrap_err().is("not_played"));
}

#[test]
fn numbers_that_make_no_scale_are_refused() {
    for (points, floor) in [(0.0, 0.0), (f64::NAN, 0.0), (f64::INFINITY, 0.0), (10.0, 11.0), (10.0, -1.0)] {
        assert!(Scale { points: Some(points), floor: Some(floor), ..SCALE }.check().is_err());
    }
    let above_the_columns_points = fill("name,Cup /5\nAda Li,", Scale { points: None, ..SCALE }, &class());
    assert_eq!(above_the_columns_points.unwrap_err().field.as_deref(), Some("floor"));
}
