//! A contest's file, written as a server writes it, and then tampered with.

use gnumber_engine::contest::file::{Contest, Entrant, Group, Heat, Line};
use gnumber_engine::contest::verify::{starts_contest, verify};
use gnumber_engine::contest::{Meetings, Scores, deal, possible_scores, standings};
use gnumber_engine::record::{Exporter, Format};
use gnumber_engine::{Standings, settle};
use gnumber_protocol::{Guess, LeagueInfo, Name, Numbers, Settings, answers::Measure};

const SEED: u64 = 5;
const SEATS: usize = 3;

/// Five entrants play three heats of two rounds. Seat 4 misses the last heat, and is excused.
fn export() -> String {
    let mut league = Settings::default();
    league.rounds = 2;
    let entrants = vec![Entrant { name: Name::lossy("Zoë"), removed: false }; 5];
    let id = "cup".parse().expect("an id");
    let possible = possible_scores(&league, SEATS);
    let contest = Contest {
        id,
        seed: Some(SEED),
        seed_hash: None,
        order: Vec::new(),
        group_size: SEATS,
        seats: SEATS,
        measure: Measure::Middle,
        played: 3,
        league,
        entrants,
    };
    let mut out = Vec::new();
    let mut meetings = Meetings::default();
    let mut scores = vec![Scores::default(); 5];
    Line::Contest(Box::new(contest.clone())).write(&mut out);
    for heat in 1..=3 {
        let present = Vec::from_iter(0..if heat == 3 { 4 } else { 5 });
        let groups = deal(SEED, heat, &present, SEATS, &meetings);
        meetings.add(&groups);
        let seated = |(index, group): (usize, &Vec<usize>)| Group {
            id: format!("cup-{heat}-{index}").parse().expect("an id"),
            entrants: (0..SEATS).map(|seat| group.get(seat).copied()).collect(),
        };
        let leagues = Vec::from_iter(groups.iter().enumerate().map(seated));
        Line::Heat(Heat { heat, present, leagues: leagues.clone() }).write(&mut out);
        for group in &leagues {
            let played = play(&contest.league, group, &mut out);
            for (seat, &entrant) in group.entrants.iter().flatten().enumerate() {
                scores[entrant].by_heat.insert(heat, played.tally(seat).score as f64);
            }
        }
    }
    scores[4].excused.insert(3);
    Line::Excuse { seat: 4, heat: 3 }.write(&mut out);
    Line::Standings { rankings: standings(contest.measure, &scores, 3, possible) }.write(&mut out);
    String::from_utf8(out).expect("JSON")
}

/// Entrant n plays 50 − 10n, and a filler 90.
fn play(rules: &Settings, group: &Group, out: &mut Vec<u8>) -> Standings {
    let number =
        |entrant: &Option<usize>| Guess::new(entrant.map_or(90.0, |n| 50.0 - 10.0 * n as f64)).map(Numbers::one);
    let round = |round| settle(rules, round, group.entrants.iter().map(number).collect(), None).expect("a result");
    let results = [1, 2].map(round);
    let mut played = Standings::default();
    results.iter().for_each(|result| played.record(result));
    let mut info = LeagueInfo::new(rules.clone(), "uid".to_owned());
    info.settings.id = group.id.clone();
    info.played = 2;
    let exporter = Exporter::new(Format::Jsonl, info, played.rankings(["a", "b", "c"].map(Name::lossy))).expect("JSON");
    exporter.begin(out);
    results.iter().for_each(|result| exporter.round(out, result));
    exporter.end(out);
    played
}

#[test]
fn an_export_verifies_also_after_an_editor_has_saved_it() {
    let clean = export();
    let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n\r\n").replace("\":", "\": "));
    let newer = clean.replacen('\n', "\n{\"type\":\"something_new\"}\n", 1);
    for text in [clean, saved, newer] {
        assert!(starts_contest(text.lines().next().unwrap()));
        let verified = verify(text.as_bytes()).unwrap();
        let late = verified.standings.iter().find(|place| place.seat == 4).unwrap();
        assert_eq!((verified.leagues, late.leagues, late.missed, late.excused), (6, 2, 0, 1));
    }
}

#[test]
fn each_kind_of_change_is_named_with_its_line() {
    let clean = export();
    for (from, to, problem) in [
        ("\"seed\":5", "\"seed\":6", "Line 2: heat 1 has the group"),
        ("\"present\":[0,", "\"present\":[70,", "Line 2: heat 1 has seat 70"),
        ("\"heat\":2", "\"heat\":3", "Line 11: heat 2 should come next"),
        ("\"played\":3", "\"played\":4", "had played 4 heats, and the file has 3"),
        ("\"played\":3", "\"played\":4000000000", "at most 2000 entrants and 1000 heats"),
        ("\"factor\":0.618", "\"factor\":0.5", "Line 3: league cup-1-0: its rules are not the contest's"),
        ("\"seats\":3", "\"seats\":4", "does not have the 4 seats"),
        ("cup-1-1", "other", "Line 7: league other: its record should come next"),
        ("[90.0]", "[91.0]", "Line 7: league cup-1-1: Round 1 does not recompute"),
        ("\"round\":2", "\"round\":3", "Line 5: round 2 should come next"),
        ("\"seat\":4,\"heat\":3", "\"seat\":3,\"heat\":3", "the standings have"),
        ("\"seat\":4,\"heat\":3", "\"seat\":9,\"heat\":3", "no entrant 9"),
        ("\"removed\":false", "\"removed\":7", "Line 1: it cannot be read"),
    ] {
        let fault = verify(clean.replacen(from, to, 1).as_bytes()).unwrap_err().to_string();
        assert!(fault.contains(problem), "{from} to {to}: {fault}");
    }
}

#[test]
fn no_line_can_be_lost_or_doubled_and_the_file_cannot_be_cut() {
    let clean = export();
    let lines = Vec::from_iter(clean.lines());
    for (index, line) in lines.iter().enumerate() {
        let before = &lines[..index];
        let after = &lines[index + 1..];
        let mut changes = vec![before.join("\n"), [before, after].concat().join("\n")];
        changes.extend((!line.contains("\"excuse\"")).then(|| [before, &[line, line], after].concat().join("\n")));
        assert!(changes.iter().all(|text| verify(text.as_bytes()).is_err()), "line {}", index + 1);
    }
}
