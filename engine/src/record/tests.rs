use gnumber_protocol::{Guess, LeagueInfo, Name, Numbers, Range, RoundResult, Scoring, Settings};
use proptest::{collection::vec, option, prelude::*, sample::Index, test_runner::RngSeed};

use super::*;
use crate::{Standings, settle};

/// A league of three seats, of which the last joins in round 2, in `format`.
fn export(format: Format) -> String {
    let rounds = [vec![Some(30.0), Some(10.0)], vec![Some(1e-300), None, Some(2.5)], vec![Some(7.0); 3]];
    let numbers = |round: Vec<Option<f64>>| round.iter().map(|x| x.and_then(Guess::new).map(Numbers::one)).collect();
    write(format, &Settings::default(), &["=1+1", "a,\"b\"", "李雷"], rounds.map(numbers).into()).0
}

fn write(
    format: Format,
    settings: &Settings,
    names: &[&str],
    rounds: Vec<Vec<Option<Numbers>>>,
) -> (String, Vec<RoundResult>) {
    let played = rounds.into_iter().filter(|numbers| numbers.iter().any(Option::is_some));
    let results: Vec<_> = (1..).zip(played).filter_map(|(round, all)| settle(settings, round, all, None)).collect();
    let mut standings = Standings::default();
    results.iter().for_each(|result| standings.record(result));
    let mut league = LeagueInfo::new(settings.clone(), "uid");
    league.played = standings.rounds();
    league.seats = names.len();
    let exporter = Exporter::new(format, league, standings.rankings(names.iter().map(|n| Name::lossy(n)))).unwrap();
    let mut out = Vec::new();
    exporter.begin(&mut out);
    results.iter().for_each(|result| exporter.round(&mut out, result));
    exporter.end(&mut out);
    (String::from_utf8(out).unwrap(), results)
}

fn complaint(text: &str) -> String {
    match Record::parse(text.as_bytes()) {
        Ok(record) => record.verify().unwrap_err().to_string(),
        Err(error) => error.to_string(),
    }
}

const TABLE: &str = "2\t5\r\n12.36\t30\t30\t10\t10\r\n1.2359999999999\t0\t0\t1.5\t2.5\r\n";

#[test]
fn the_csv_has_a_row_for_each_seat_that_played() {
    let csv = export(Format::Csv);
    let rows: Vec<_> = csv.split_terminator("\r\n").collect();
    assert_eq!(rows.len(), 8);
    assert_eq!(rows[0], "\u{feff}round,seat,name,number1,number2,g,points");
    assert_eq!(rows[1..3], ["1,0,'=1+1,30.0,,12.36,0", "1,1,\"a,\"\"b\"\"\",10.0,,12.36,1"]);
    assert_eq!(rows[3..5], ["2,0,'=1+1,1e-300,,0.7725,1", "2,2,李雷,2.5,,0.7725,0"]);
}

#[test]
fn the_csv_keeps_names_that_look_like_numbers() {
    let round = vec![Guess::new(1.0).map(Numbers::one)];
    let (csv, _) = write(Format::Csv, &Settings::default(), &["007"], vec![round]);
    assert!(csv.ends_with("1,0,\"=\"\"007\"\"\",1.0,,0.618,0\r\n"), "{csv}");
}

#[test]
fn the_table_doubles_single_numbers_and_pads_absent_seats() {
    assert!(export(Format::Classic).starts_with("3\t7\r\n12.36\t30.0\t30.0\t10.0\t10.0\t0\t0\r\n"));
}

#[test]
fn a_table_refuses_rules_that_it_cannot_express() {
    for (factor, wildcard) in [(0.5, 0.0), (0.618, 0.1)] {
        let mut league = LeagueInfo::new(Settings::default(), "uid");
        league.settings.factor = factor;
        league.settings.wildcard = wildcard;
        assert!(Exporter::new(Format::Classic, league, Vec::new()).is_err());
    }
}

#[test]
fn a_record_holds_the_numbers_of_its_range_and_no_others() {
    let mut settings = Settings::default();
    settings.range = Range::Whole;
    let round = vec![Guess::new(0.0).map(Numbers::one), Guess::new(100.0).map(Numbers::one), None];
    let (record, results) = write(Format::Jsonl, &settings, &["a", "b", "c"], vec![round]);
    let read = Record::parse(record.as_bytes()).unwrap();
    assert!(read.results == results && read.verify().is_ok());

    let relabelled = Record::parse(record.replace("whole", "open").as_bytes()).unwrap();
    assert!(relabelled.verify().unwrap_err().to_string().contains("seat 0 has a number outside"));
    let refusal = Exporter::new(Format::Classic, LeagueInfo::new(settings, "uid"), Vec::new()).unwrap_err();
    assert!(refusal.message.contains("cannot hold the 0"));

    let mut shown_to_a_classic_bot = Vec::new();
    write_table_row(&mut shown_to_a_classic_bot, &results[0], 3);
    assert!(shown_to_a_classic_bot.ends_with(b"\t1e-300\t1e-300\t100.0\t100.0\t0\t0\r\n"));
}

#[test]
fn a_changed_record_is_caught_where_it_was_changed() {
    let record = export(Format::Jsonl);
    for (from, to, expected) in [
        ("[2.5]", "[2.5000000000000004]", "Round 2 does not recompute: the record has G = 0.7725,"),
        ("[2.5]", "[2.5,2.5]", "Round 2 does not recompute: seat 2"),
        ("[2.5]", "[250]", "Line 3: round 2 cannot be read"),
        ("\"winners\":[1]", "\"winners\":[0]", "Round 1 does not recompute: the record's winners"),
        ("\"winners\":[1]", "\"winners\":[9]", "Line 2: round 1 has numbers for 2 seats"),
        ("\"losers\":[]", "\"losers\":[0]", "Round 1 does not recompute: the record's losers"),
        ("\"losers\":[]", "\"losers\":[],\"wildcard\":20", "Round 1 does not recompute: it has a wildcard"),
        ("[0,1]", "[0,2]", "Round 1 does not recompute: the record's points for seat 1"),
        ("\"round\":2", "\"round\":3", "Line 3: round 2 should come next"),
        ("\"rounds\":1700", "\"rounds\":2", "Round 3 does not recompute"),
        ("\"played\":3", "\"played\":4", "Line 5: the league had played 4 rounds"),
        ("\"seat\":2", "\"seat\":1", "Line 5: the rankings must have each seat once"),
        ("\"score\":2", "\"score\":3", "The rankings do not follow"),
        ("\"rank\":3", "\"rank\":2", "The rankings do not follow"),
        ("\"wins\":1", "\"wins\":0", "The rankings do not follow"),
        ("\"wins\":1,\"played\":2", "\"wins\":1,\"played\":3", "The rankings do not follow"),
    ] {
        assert!(record.contains(from), "{from} is not in {record}");
        let complaint = complaint(&record.replacen(from, to, 1));
        assert!(complaint.starts_with(expected), "{to}: {complaint}");
    }
}

#[test]
fn a_record_cut_anywhere_gets_its_line() {
    let record = export(Format::Jsonl);
    for (end, _) in record.trim_end().char_indices().skip(1) {
        let line = record[..end].lines().count();
        assert!(complaint(&record[..end]).starts_with(&format!("Line {line}: ")), "{end}");
    }
}

#[test]
fn lines_from_a_newer_version_are_passed_over() {
    let record = export(Format::Jsonl).replacen('\n', "\r\n\r\n{\"note\": 1, \"type\": \"news\"}\r\n", 1);
    assert_eq!(Record::parse(record.as_bytes()).unwrap().verify().unwrap().len(), 3);
}

#[test]
fn a_table_reads_the_same_after_a_spreadsheet_or_an_editor() {
    let clean = Record::parse(TABLE.as_bytes()).unwrap();
    assert_eq!(clean.results[0].points, [-2, 2]);
    assert_eq!(&*clean.verify().unwrap()[0].name, "bot-2");
    for saved in [
        TABLE.replace('\t', "   "),
        TABLE.replace("\r\n", "\t\r"),
        TABLE.replace('\t', ",").replacen("\r\n", ",,,\r\n,,,,\r\n", 1),
        format!("sep=;\nWeek 1;;\n\n{}", TABLE.replace('\t', ";").replace('.', ",")),
        format!("\"{}\"", TABLE.trim().replace('.', ",").replace('\t', "\",\"").replace("\r\n", "\"\n\"")),
        TABLE.replace("1.5", "1.50E+00").replacen("2\t5", "2.00\t5.000", 1),
    ] {
        assert_eq!(Record::parse(saved.as_bytes()).as_ref(), Ok(&clean), "{saved}");
    }
}

#[test]
fn a_broken_table_gets_its_line() {
    for (from, to, expected) in [
        ("2\t5", "3\t5", "Line 3: the table ends after 2 of its 3 rounds"),
        ("2\t5", "1,700\t5", "Line 3: the table ends after 2 of its 1700 rounds"),
        ("2\t5", "1\t5", "Line 3: the header announces 1 rounds"),
        ("2\t5", "2\t4", "Line 1: 4 columns"),
        ("2\t5", "2\t99999999999", "Line 1: 99999999999 columns"),
        ("2\t5\r\n", "", "Line 1: this is no record"),
        ("\t2.5", "", "Line 3: round 2 has 4 columns"),
        ("\t30", "\t", "Line 2: round 1 has \"\" in column 2"),
        ("\t10", "\t110", "Line 2: round 1 has \"110\" in column 4"),
        ("1.5\t2.5", "0\t0", "Line 3: round 2 has only zeros"),
        ("1.2359999999999", "1.23599999999", "Round 2 does not recompute"),
    ] {
        let complaint = complaint(&TABLE.replacen(from, to, 1));
        assert!(complaint.starts_with(expected), "{to}: {complaint}");
    }
    assert!(complaint(&export(Format::Csv)).contains("Export the league as jsonl"));
}

fn any_numbers() -> impl Strategy<Value = Numbers> {
    let guess = || prop_oneof![0.0..100.0, (1..100f64.to_bits()).prop_map(f64::from_bits)].prop_map(Guess::nearest);
    (guess(), guess()).prop_map(|(first, second)| Numbers::two(first, second))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(618), failure_persistence: None, ..Default::default() })]

    #[test]
    fn exports_read_back_to_the_bit(rounds in vec(vec(option::of(any_numbers()), 3), 0..6)) {
        let mut settings = Settings::default();
        settings.numbers = 2;
        settings.scoring = Scoring::Classic;
        for format in [Format::Jsonl, Format::Classic] {
            let (text, results) = write(format, &settings, &["a", "b", "c"], rounds.clone());
            let record = Record::parse(text.as_bytes())?;
            record.verify()?;
            prop_assert_eq!(record.results, results);
        }
    }

    #[test]
    fn whatever_reads_has_a_sound_shape(is_table: bool, edits in vec((any::<Index>(), any::<Index>()), 1..4)) {
        let mut bytes = export(if is_table { Format::Classic } else { Format::Jsonl }).into_bytes();
        for (at, with) in edits {
            *at.get_mut(&mut bytes) = *with.get(b"0123456789-.,;e\t\r\n\"[]{} \0\xff");
        }
        if let Ok(record) = Record::parse(&bytes) {
            prop_assert!(record.results.iter().all(|result| result.numbers.len() <= record.names.len()));
            prop_assert!(record.verify().ok().is_none_or(|rankings| rankings.len() == record.names.len()));
        }
    }

    #[test]
    fn any_bytes_decode_to_plain_lines_or_not_at_all(bytes in vec(any::<u8>(), 0..12)) {
        let unwanted = ['\r', '\0', '\u{feff}'];
        prop_assert!(decode(&bytes).ok().is_none_or(|text| !text.contains(unwanted)));
    }
}
