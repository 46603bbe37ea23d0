//! What must hold for any input to each of our parsers, beyond not panicking.

use std::fmt::Display;

use gnumber_bots::{Spec, lineup};
use gnumber_engine::{contest, record::Record};
use gnumber_protocol::{ClientMessage, Name, ServerMessage, Settings, Submit, parse_object, steers_text};
use gnumber_runner::{Download, HandIn, Limits};
use gnumber_sdk::{Window, seeded_rng};
use gnumber_sheets::{
    class_list::{self, Choices, Picks, Remembered},
    settings_file,
};
use serde_json::to_vec;

/// The value, once it is sure that an error in its place would be short and safe to show on a terminal.
fn accepted<T>(outcome: Result<T, impl Display>) -> Option<T> {
    if let Err(message) = outcome.as_ref().map_err(ToString::to_string) {
        assert!(message.len() < 2000 && !message.contains(steers_text), "{message:?}");
    }
    outcome.ok()
}

fn check_name(name: &Name) {
    assert_eq!(name.parse::<Name>().as_ref(), Ok(name));
}

pub fn client_messages(input: &[u8]) {
    accepted(Submit::parse(input));
    let Some(message) = accepted(ClientMessage::parse(input)) else { return };
    match &message {
        ClientMessage::Submit(submit) => match accepted(submit.numbers.clone()) {
            Some(numbers) => assert!(numbers.iter().all(|number| (0.0..=100.0).contains(&number))),
            None => return,
        },
        ClientMessage::Join(join) => {
            join.name.iter().filter_map(|name| accepted(name.parse())).for_each(|name| check_name(&name));
            join.name.iter().for_each(|name| check_name(&Name::lossy(name)));
        }
        _ => {}
    }
    assert_eq!(ClientMessage::parse(&to_vec(&message).unwrap()), Ok(message));
}

pub fn server_messages(input: &[u8]) {
    let Ok(message) = serde_json::from_slice::<ServerMessage>(input) else { return };
    if let Ok(written) = to_vec(&message) {
        assert_eq!(serde_json::from_slice::<ServerMessage>(&written).unwrap(), message);
    }
}

pub fn settings(input: &[u8]) {
    let read = |bytes: &[u8]| Settings::from_json(&parse_object(bytes)?);
    if let Some(settings) = accepted(read(input)) {
        assert_eq!(read(&to_vec(&settings).unwrap()), Ok(settings));
    }
}

pub fn settings_files(input: &[u8]) {
    if let Some(fields) = accepted(settings_file::read_league(input)) {
        Settings::default().with(&fields).unwrap().validate().unwrap();
    }
}

pub fn specs(input: &[u8]) {
    let Some(spec) = accepted(String::from_utf8_lossy(input).parse::<Spec>()) else { return };
    assert_eq!(spec.to_string().parse::<Spec>().unwrap().to_string(), spec.to_string());
    if spec.count() > 20 {
        return;
    }
    let entrants = lineup(&[spec]).unwrap();
    entrants.iter().for_each(|entrant| check_name(&entrant.name));
    if let Ok(mut strategy) = entrants[0].strategy() {
        let settings = Settings::default();
        let first = strategy.choose(&Window::default().seen_by(0, 2, &settings), &mut seeded_rng(0, 0));
        first.numbers(&settings).unwrap();
    }
}

pub fn records(input: &[u8]) {
    let Some(record) = accepted(Record::parse(input)) else { return };
    assert!(record.results.iter().all(|result| result.numbers.len() <= record.names.len()));
    if let Some(rankings) = accepted(record.verify()) {
        assert_eq!(rankings.len(), record.names.len());
    }
}

pub fn contest_files(input: &[u8]) {
    if let Some(verified) = accepted(contest::verify::verify(input)) {
        assert_eq!(verified.standings.len(), verified.contest.entrants.len());
    }
}

pub fn class_lists(input: &[u8]) {
    let choices = Choices { show_names: Some(true), ..Choices::default() };
    let Some(list) = accepted(class_list::read(input, &Picks::default(), choices, &Remembered::default())) else {
        return;
    };
    assert!(!list.notes.concat().contains(steers_text), "{:?}", list.notes);
    for student in accepted(list.students).unwrap_or_default() {
        student.name.iter().for_each(check_name);
    }
}

pub fn hand_ins(input: &[u8]) {
    for filename in ["bot.zip", "bot.py", "Bot.java"] {
        accepted(HandIn::unpack(filename, input, None));
    }
    let Some(download) = accepted(Download::from_zip(input)) else { return };
    for files in download.submissions().iter().filter_map(|one| accepted(download.files(one, Limits::UPLOAD))) {
        assert!(files.paths().all(|path| path.split('/').all(|part| !["", ".."].contains(&part))));
    }
}

pub fn program_output(input: &[u8]) {
    let mut settings = Settings::default();
    settings.range = gnumber_protocol::Range::Closed;
    for chosen in gnumber_runner::fuzz::program_line(&String::from_utf8_lossy(input)).filter_map(accepted) {
        chosen.numbers(&settings).unwrap();
    }
}

#[test]
fn every_seed_passes() {
    macro_rules! run {
        ($($target:ident)*) => {$(
            for seed in std::fs::read_dir(concat!("seeds/", stringify!($target))).unwrap() {
                $target(&std::fs::read(seed.unwrap().path()).unwrap());
            }
        )*};
    }
    run!(class_lists client_messages contest_files hand_ins program_output);
    run!(records server_messages settings settings_files specs);
}
