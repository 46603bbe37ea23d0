use gnumber_protocol::Name;
use gnumber_sheets::class_list::{self, Choices, Picks, Remembered, Student};

use super::seating::{Place, Plan, Seated, plan};

fn students(list: &str, query: &str) -> Result<Vec<Student>, String> {
    let choices = Choices { teams: Some(query == "teams=true"), ..Choices::default() };
    let list = class_list::read(list.as_bytes(), &Picks::default(), choices, &Remembered::default());
    list.and_then(|list| list.students).map_err(|refusal| refusal.message)
}

/// Seats are a display name and a class list of their people.
fn plan_for(list: &str, query: &str, seats: &[(&str, &str)]) -> Result<Plan, String> {
    let seat = |&(name, people): &(&str, &str)| Seated {
        name: Name::lossy(name),
        people: students(people, "").unwrap().into_iter().map(|student| student.identity).collect(),
        is_removed: name == "gone",
    };
    plan(&students(list, query)?, &Vec::from_iter(seats.iter().map(seat))).map_err(|refusal| refusal.message)
}

#[test]
fn a_second_import_finds_who_is_new_and_who_has_left() {
    let seats = [("owl", "Ada Li,007"), ("bat", "name,email\nBob Wu,bwu@x.edu"), ("elk", "Cy,009"), ("gone", "Di,010")];
    let list = "name,id,email\n\"Ng, Ada\",007,\nBob Wu,008,BWU@x.edu\nCy,011,\nDi,010,";
    let plan = plan_for(list, "", &seats).unwrap();
    assert_eq!(plan.places, [Place::Keeps(0), Place::Keeps(1), Place::New(0), Place::New(1)]);
    assert_eq!((plan.missing, plan.notes), (vec![(2, 0)], vec![]));

    assert!(plan_for("Zed,007", "", &seats).unwrap().notes[0].contains("has the number or login of \"Ada Li\""));
    assert!(plan_for("name,alias\nZed,OWL", "", &seats).unwrap_err().contains("\"OWL\" is taken already"));
    assert!(plan_for("name,id,alias\nDi,010,gone", "", &seats).is_ok(), "she may have her old name back");
    assert!(plan_for("王伟", "", &[("a", "王伟,007"), ("b", "王伟,008")]).unwrap_err().contains("namesake"));
    let plan = plan_for("alias\nowl\ncod", "", &[("owl", "alias\nowl"), ("bat", "alias\nbat")]).unwrap();
    assert_eq!((plan.places, plan.missing), (vec![Place::Keeps(0), Place::New(0)], vec![(1, 0)]));
}

#[test]
fn a_newcomer_joins_her_teams_seat_and_nobody_is_moved() {
    let seats = [("renamed", "Ada,007\nBob,008"), ("Bats", "Cy,009\nDi,010")];
    let list = "name,id,team\nEve,011,Owls\nAda,007,Owls\nFay,012,Bats\nBob,008,Bats\nGil,013,Elks";
    let plan = plan_for(list, "teams=true", &seats).unwrap();
    assert_eq!(plan.places, [Place::Joins(0), Place::Keeps(0), Place::Joins(1), Place::Keeps(0), Place::New(0)]);
    assert_eq!(plan.missing, [(1, 0), (1, 1)]);
    assert_eq!(plan.notes, ["Row 5 is in \"Bats\", and stays with \"renamed\". An import moves nobody."]);
}

#[test]
fn a_team_takes_one_seat_and_no_two_seats_have_one_name() {
    let plan = plan_for("Name,Team\nAda,Team 1\nBob,\nCy,team  1\nDi,Team 2", "teams=true", &[]).unwrap();
    assert_eq!(plan.places, [0, 1, 0, 2].map(Place::New));
    assert_eq!(plan.new_seats, [Some(Name::lossy("Team 1")), None, Some(Name::lossy("Team 2"))]);
    let plan = plan_for("Name,Team,Bot\nAda,1,owl\nCy,1,owl", "teams=true", &[]).unwrap();
    assert_eq!(plan.new_seats, [Some(Name::lossy("owl"))]);
    let message = plan_for("nickname\nowl\nOWL", "", &[]).unwrap_err();
    assert!(message.starts_with("Row 3: the display name \"OWL\" is in row 2 too"));
}
