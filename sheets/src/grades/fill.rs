//! Giving each row of a gradebook its student's mark, and accounting for everyone who gets none.

use std::collections::{BTreeMap, HashMap, HashSet};

use base64::{Engine, prelude::BASE64_STANDARD};
use gnumber_protocol::{
    Refusal, Text,
    answers::{GradebookRow, Identity, Mark, Marks, NamedStudent, Unmarked, UnwrittenMark},
    quoted, text,
};

use super::{
    column::{Column, Content},
    gradebook::Gradebook,
    marks::{Marked, Scale},
    sheet::{GradedStudent, Grades, not_played},
};
use crate::{
    class_list::{Clue, Directory, Found, Picks, Student, clues, may_be_namesakes},
    spreadsheet::Cell,
};

/// The gradebook with each student's mark in `column`, and an account of who got what.
pub fn fill(bytes: &[u8], picks: &Picks, column: &str, scale: Scale, grades: &Grades) -> Result<Marks, Refusal> {
    let book = Gradebook::read(bytes, picks, column)?;
    let column = Column::find(&book, column.trim())?;
    let points = column.points(scale.points)?;
    let scale = Scale { points: Some(points), ..scale };
    scale.check()?;
    let marking = scale.mark(points, grades);
    if marking.students.iter().all(|marked| marked.rank.is_none()) {
        return Err(not_played(text!("No student has played a round that counts, so there are no marks yet.")));
    }
    let mut answer = Marks {
        column: column.heading.clone(),
        new_column: column.is_new,
        platform: book.layout.platform.map(|platform| platform.name().to_owned()),
        points,
        floor: marking.floor,
        same_hand_ins: same_hand_ins(&marking.students),
        notes: [&book.notes[..], &grades.notes, &marking.notes].concat(),
        ..Marks::default()
    };
    answer.notes.extend(column.note_on_total(&book));
    hand_out(&book, &column, &marking.students, &mut answer);
    if answer.only_in_gradebook.len() == book.students.len() {
        return Err(Refusal::bad_request(text!(
            "Nobody in this gradebook matches a player, by number, login, e-mail or name. Is it this course's?"
        )));
    }

    let mut changes = column.make_room(&book, points);
    for mark in &answer.marks {
        changes.set(mark.student.row, column.index, Cell::Number(mark.mark, 2));
    }
    let copies = book.write(changes, column.index, column.is_new)?;
    answer.file = copies.file.map(|file| BASE64_STANDARD.encode(file));
    answer.csv = copies.csv.map(|file| BASE64_STANDARD.encode(file));
    Ok(answer)
}

/// Puts every row of the gradebook, and every player who has none, into one of the answer's lists.
fn hand_out(book: &Gradebook<'_>, column: &Column, players: &[Marked<'_>], answer: &mut Marks) {
    let identities: Vec<Identity> = players.iter().map(|player| known_as(player.student)).collect();
    let directory = Directory::new(&identities);
    let people = rows_by_person(&book.students);
    let all_found = directory.find_each(people.iter().map(|rows| &rows[0].identity));
    let mut has_row = HashSet::new();
    for (rows, found) in people.iter().zip(all_found) {
        let Found::One(index, clue) = found else {
            answer.only_in_gradebook.extend(rows.iter().copied().map(listed));
            continue;
        };
        let line = rows[0].line;
        if !may_be_namesakes(&identities[index], &rows[0].identity) {
            let owner = quoted(identities[index].real_name.as_deref().unwrap_or_default());
            let by_name = Identity { real_name: rows[0].identity.real_name.clone(), ..Identity::default() };
            if directory.find(&by_name).is_some() {
                answer.notes.push(text!(
                    "Row {line} has one student's name, and the number or login of {owner}.",
                    line,
                    owner
                ));
                answer.only_in_gradebook.extend(rows.iter().copied().map(listed));
                continue;
            }
            answer.notes.push(text!("Row {line} gets the mark of {owner}, whose number or login it has.", line, owner));
        }
        has_row.insert(index);
        mark_rows(book, column, rows, &players[index], clue, answer);
    }
    for (_, player) in players.iter().enumerate().filter(|(index, _)| !has_row.contains(index)) {
        let student = named(player.student);
        match player.mark {
            Some(mark) => answer.not_in_gradebook.push(UnwrittenMark { student, mark }),
            None => answer.unmarked.push(Unmarked { row: None, student, reason: excused_here() }),
        }
    }
    answer.marks.sort_by_key(|mark| mark.student.row);
    answer.only_in_gradebook.sort_by_key(|student| student.row);

    let replaced = answer.marks.iter().filter(|mark| Content::of(&mark.before) == Content::Mark).count();
    if replaced > 0 {
        answer.notes.push(text!("Marks that were in the column, and are replaced: {replaced}.", replaced));
    }
    if has_row.iter().any(|&index| players[index].student.is_guest()) {
        let note =
            text!("Players who were on no class list are matched by the names that they chose. Anyone could take any.");
        answer.notes.push(note);
    }
}

/// Gives one player's mark to her `rows`, unless she is excused or a cell holds a remark.
fn mark_rows(
    book: &Gradebook<'_>,
    column: &Column,
    rows: &[&Student],
    player: &Marked<'_>,
    clue: Clue,
    answer: &mut Marks,
) {
    let mut cells = rows.iter().map(|row| column.before(book, row.line));
    let excuse = cells.find(|cell| Content::of(cell) == Content::Excuse);
    for row in rows {
        let before = column.before(book, row.line);
        let reason = match (excuse, player.mark) {
            (Some(excuse), _) => text!("excused in the gradebook ({excuse})", excuse = quoted(excuse)),
            (None, None) => excused_here(),
            (None, Some(mark)) if Content::of(before) == Content::Remark => {
                text!("the cell says {before}; empty it to give the mark {mark}", before = quoted(before), mark)
            }
            (None, Some(mark)) => {
                answer.marks.push(Mark {
                    student: listed(row),
                    name: player.student.name.clone(),
                    rank: player.rank,
                    result: player.result,
                    mark,
                    before: before.to_owned(),
                    matched_by: word_for(clue).to_owned(),
                });
                continue;
            }
        };
        let student = NamedStudent { name: player.student.name.clone(), identity: row.identity.clone() };
        answer.unmarked.push(Unmarked { row: Some(row.line), student, reason });
    }
}

/// A student who is in two sections has two rows. Only an id can tell that from two students with one name.
fn rows_by_person(rows: &[Student]) -> Vec<Vec<&Student>> {
    let mut people: Vec<Vec<&Student>> = Vec::new();
    let mut by_id: HashMap<(Clue, String), usize> = HashMap::new();
    for row in rows {
        let Some(id) = clues(&row.identity).into_iter().next().filter(|(clue, _)| *clue != Clue::Name) else {
            people.push(vec![row]);
            continue;
        };
        match by_id.get(&id) {
            Some(&person) if is_same_person(id.0, &people[person][0].identity, &row.identity) => {
                people[person].push(row);
            }
            _ => {
                by_id.insert(id, people.len());
                people.push(vec![row]);
            }
        }
    }
    people
}

/// Two sisters may have given one address.
fn is_same_person(shared: Clue, one: &Identity, other: &Identity) -> bool {
    if shared == Clue::Account { one == other } else { may_be_namesakes(one, other) }
}

/// In an open league nobody has a real name, and students are told to play under their name or number.
fn known_as(student: &GradedStudent) -> Identity {
    let name = Some(student.name.to_string());
    if !student.is_guest() {
        student.identity.clone()
    } else if student.name.contains(|c: char| c.is_ascii_digit() || c == '@') {
        Identity { student_id: name, ..Identity::default() }
    } else {
        Identity { real_name: name, ..Identity::default() }
    }
}

/// The students whose hand-in is, byte for byte, that of someone outside their team.
fn same_hand_ins(players: &[Marked<'_>]) -> Vec<Vec<NamedStudent>> {
    let mut by_file: BTreeMap<&str, Vec<&GradedStudent>> = BTreeMap::new();
    for Marked { student, .. } in players {
        if let Some(fingerprint) = &student.hand_in {
            by_file.entry(fingerprint).or_default().push(student);
        }
    }
    let shared = by_file.into_values().filter(|students| students.iter().any(|it| it.seats != students[0].seats));
    shared.map(|students| students.into_iter().map(named).collect()).collect()
}

fn listed(row: &Student) -> GradebookRow {
    GradebookRow { row: row.line, identity: row.identity.clone() }
}

fn named(student: &GradedStudent) -> NamedStudent {
    NamedStudent { name: student.name.clone(), identity: student.identity.clone() }
}

fn excused_here() -> Text {
    text!("excused from every heat")
}

fn word_for(clue: Clue) -> &'static str {
    match clue {
        Clue::Number => "number",
        Clue::PlatformId | Clue::Account => "login",
        Clue::Name | Clue::Letters => "name",
    }
}
