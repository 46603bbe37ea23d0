//! Real processes, written in sh so that the tests need nothing installed.

use std::{fs, path::Path, thread, time::Duration};

use gnumber_sdk::{Guess, Move, Numbers, Settings, Strategy, Window, seeded_rng};
use serde_json::{Value, json};

use super::*;

const ONE: Move = Move::One(12.5);
const TWO: Move = Move::Two(10.0, 20.0);

/// For programs that never answer, so that a loaded machine cannot change the outcome.
fn impatient() -> Launcher {
    let brief = Duration::from_millis(300);
    let mut launcher = Launcher::default();
    launcher.limits.classic_round = brief;
    launcher.limits.first_answer = brief;
    launcher.limits.later_answer = brief;
    launcher
}

fn start(launcher: &Launcher, spec: &str) -> Result<Box<dyn Strategy>, String> {
    launcher.clone().python("sh").strategy(&gnumber_bots::lineup(&[spec.parse().unwrap()]).unwrap()[0])
}

/// The moves of seat 1 of 3, in a league where seat 0 plays 10, seat 1 plays 30 and seat 2 is absent.
fn play_within(deadline_ms: u64, launcher: &Launcher, spec: &str, rounds: u64) -> Vec<Move> {
    let mut strategy = start(launcher, spec).unwrap();
    let mut window = Window::default();
    let mut settings = Settings::default();
    let mut rng = seeded_rng(1, 1);
    settings.deadline_ms = deadline_ms;
    let numbers = [Guess::new(10.0), Guess::new(30.0), None].map(|guess| guess.map(Numbers::one));
    let play_round = |round| {
        let chosen = strategy.choose(&window.seen_by(1, 3, &settings), &mut rng);
        window.push(gnumber_engine::settle(&settings, round, numbers.to_vec(), None).unwrap());
        chosen
    };
    (1..=rounds).map(play_round).collect()
}

fn play(launcher: &Launcher, spec: &str, rounds: u64) -> Vec<Move> {
    play_within(0, launcher, spec, rounds)
}

/// The one bot's troubles, and its failure of this kind.
#[track_caller]
fn trouble(launcher: &Launcher, cause: Cause) -> (Troubles, Failure) {
    let troubles = launcher.troubles().pop().expect("a failure");
    let failure = troubles.failures.iter().find(|failure| failure.cause == cause).cloned();
    (troubles.clone(), failure.unwrap_or_else(|| panic!("no {cause:?}: {troubles}")))
}

fn classic(script: &str) -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("get_numbers.py"), script).unwrap();
    let spec = format!("classic:{}", folder.path().display());
    (folder, spec)
}

/// A process that holds a named pipe open, and a way to wait until that process has gone.
fn lingerer(folder: &Path) -> (String, thread::JoinHandle<Vec<u8>>) {
    let pipe = folder.join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    (format!("exec 3>'{}'; sleep 600 >/dev/null 2>&1 &", pipe.display()), thread::spawn(|| fs::read(pipe).unwrap()))
}

#[test]
fn a_command_gets_each_result_once_and_the_end_of_its_stdin() {
    let folder = tempfile::tempdir().unwrap();
    let launcher = Launcher::default();
    let log = folder.path().join("log");
    let script = r#"while read -r line; do echo "$line" >&3; echo 12.5; done; echo $GNUMBER_STDIO >&3"#;
    assert_eq!(play(&launcher, &format!("cmd:exec 3>'{}'; {script}", log.display()), 3), [ONE; 3]);
    let lines: Vec<Value> = fs::read_to_string(log).unwrap().lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!((&lines[0]["g"], &lines[0]["results"], &lines[3]), (&Value::Null, &json!([]), &json!(1)));
    let result = json!({"round": 2, "g": 12.36, "winners": [0], "losers": [],
                        "numbers": [[10.0], [30.0], null], "points": [1, 0, 0]});
    let expected = json!({"round": 3, "seat": 1, "seats": 3, "left_ms": 0, "seed": lines[0]["seed"],
                          "settings": lines[0]["settings"], "g": 12.36, "results": [result]});
    assert_eq!(lines[2], expected);
    assert_eq!(lines[0]["settings"]["factor"], 0.618);
}

#[test]
fn a_crash_costs_one_round_and_the_next_process_is_told_everything() {
    let launcher = Launcher::default();
    let script = r#"cmd:while read -r line; do case "$line" in
        '{"round":2,'*) exit 3;; '{"round":3,'*'[{"round":1,'*) echo 10 20;; *) echo 12.5;; esac; done"#;
    assert_eq!(play(&launcher, script, 4), [ONE, Move::Skip, TWO, ONE]);
    let (troubles, failure) = trouble(&launcher, Cause::Crash);
    assert_eq!((troubles.rounds_lost, troubles.given_up, failure.round), (1, false, 2));
    assert!(failure.message.contains("exit status: 3"), "{failure}");
}

#[test]
fn a_command_that_can_only_fail_is_given_up() {
    for (spec, cause, rounds) in [
        ("cmd:./no-such-program 2>/dev/null", Cause::NotStarted, 1),
        ("cmd:exit 1", Cause::Crash, 10),
        ("cmd:yes chatter", Cause::Flood, 10),
    ] {
        let launcher = Launcher::default();
        assert!(play(&launcher, spec, rounds).iter().all(|&chosen| chosen == Move::Skip));
        let (troubles, _) = trouble(&launcher, cause);
        assert_eq!((troubles.rounds_lost, troubles.given_up), (rounds, true), "{spec}");
    }
}

#[test]
fn stray_output_is_named_and_costs_nothing() {
    let launcher = Launcher::default();
    assert_eq!(play(&launcher, "cmd:while read -r line; do echo thinking; echo 12.5; done", 2), [ONE; 2]);
    let (troubles, failure) = trouble(&launcher, Cause::StrayOutput);
    assert!(troubles.rounds_lost == 0 && failure.message.contains("\"thinking\""), "{troubles}");
}

#[test]
fn an_illegal_number_costs_the_round_and_a_skip_is_no_failure() {
    let launcher = Launcher::default();
    let script = "cmd:for answer in 12,5 skip 12.5; do read -r line; echo $answer; done";
    assert_eq!(play(&launcher, script, 3), [Move::Skip, Move::Skip, ONE]);
    let (troubles, failure) = trouble(&launcher, Cause::BadAnswer);
    assert!(troubles.rounds_lost == 1 && failure.message.contains("decimal comma"), "{troubles}");
}

#[test]
fn a_forgotten_flush_is_told_from_a_hang() {
    for (spec, cause) in [("cmd:cat >/dev/null; echo 12.5", Cause::Unflushed), ("cmd:cat >/dev/null", Cause::Hang)] {
        let launcher = impatient();
        assert_eq!(play(&launcher, spec, 2), [Move::Skip; 2]);
        let (troubles, failure) = trouble(&launcher, cause);
        assert!(troubles.given_up && failure.round == 1, "{troubles}");
    }
}

#[test]
fn a_slow_start_is_named_and_waited_for() {
    let launcher = Launcher::default();
    assert_eq!(play_within(1, &launcher, "cmd:read -r line; sleep 0.05; echo 12.5", 1), [ONE]);
    assert_eq!(trouble(&launcher, Cause::SlowStart).1.round, 1);
}

#[test]
fn offline_a_late_answer_loses_its_round_unless_it_is_the_first() {
    let script = "cmd:while read -r line; do sleep 0.05; echo 12.5; done";
    let strict = Launcher::default().refuse_late_answers(Duration::ZERO);
    assert_eq!(play_within(1, &strict, script, 3), [ONE, Move::Skip, Move::Skip]);
    let (troubles, failure) = trouble(&strict, Cause::Late);
    assert_eq!((troubles.rounds_lost, troubles.given_up, failure.round), (2, false, 2));
    for lenient in [Launcher::default(), Launcher::default().refuse_late_answers(Duration::from_secs(600))] {
        assert_eq!(play_within(1, &lenient, script, 3), [ONE; 3]);
        assert_eq!(lenient.losses(), []);
    }
}

#[test]
fn a_long_round_does_not_put_off_the_first_diagnosis() {
    let launcher = impatient();
    assert_eq!(play_within(3_600_000, &launcher, "cmd:cat >/dev/null; echo 12.5", 1), [Move::Skip]);
    assert!(trouble(&launcher, Cause::Unflushed).0.given_up);
}

#[test]
fn a_silence_that_ends_in_an_answer_leaves_no_record() {
    let launcher = Launcher::default();
    assert_eq!(play_within(600_000, &launcher, "cmd:read -r line; sleep 2.1; echo 12.5", 1), [ONE]);
    assert_eq!(launcher.troubles(), []);
}

#[test]
fn a_stray_number_that_puts_a_command_behind_is_named() {
    let launcher = Launcher::default();
    let script = "cmd:read -r line; echo 7; sleep 0.02; echo 12.5; while read -r line; do sleep 0.02; echo 12.5; done";
    assert_eq!(play(&launcher, script, 3)[0], Move::One(7.0));
    assert!(trouble(&launcher, Cause::ExtraAnswer).1.message.contains("a round behind"));
}

#[test]
fn a_command_that_ends_at_once_is_given_up_before_it_is_asked() {
    let launcher = Launcher::default().watch_starts(Duration::from_secs(600));
    start(&launcher, "cmd:exit 2").unwrap();
    assert!(trouble(&launcher, Cause::Crash).0.given_up);
}

#[test]
fn a_watched_command_has_loaded_before_it_can_join_and_reads_whole_questions() {
    let folder = tempfile::tempdir().unwrap();
    let launcher = Launcher::default().watch_starts(Duration::ZERO);
    let loaded = folder.path().join("loaded");
    let answer = r#"while read -r line; do case "$line" in '{"round":'*'}') echo 12.5;; *) echo 0;; esac; done"#;
    let spec = format!("cmd:sleep 0.2; touch '{}'; {answer}", loaded.display());
    let _strategy = start(&launcher, &spec).unwrap();
    assert!(loaded.exists());
    assert_eq!(play(&launcher, &spec, 2), [ONE; 2]);
    assert_eq!(launcher.troubles(), []);
}

#[test]
fn a_command_that_fails_on_half_a_line_is_started_again_with_whole_ones() {
    let launcher = Launcher::default().watch_starts(Duration::from_secs(2));
    let script = "cmd:while [ $(dd bs=9999 count=1 2>/dev/null | wc -l) = 1 ]; do echo 12.5; done";
    assert_eq!(play(&launcher, script, 2), [ONE; 2]);
    assert_eq!(launcher.troubles(), []);
}

#[test]
fn a_classic_bot_that_can_only_fail_is_given_up() {
    let (_folder, spec) = classic("sleep 600");
    let launcher = impatient();
    for (rounds, given_up) in [(2, false), (3, true)] {
        play(&launcher, &spec, rounds);
        assert_eq!(trouble(&launcher, Cause::Hang).0.given_up, given_up);
    }

    let (folder, spec) = classic("printf . >>starts");
    let launcher = Launcher::default();
    play(&launcher, &spec, 60);
    let (troubles, _) = trouble(&launcher, Cause::Crash);
    let starts = fs::read(folder.path().join("starts")).unwrap().len();
    assert_eq!((starts, troubles.rounds_lost, troubles.given_up), (50, 60, true));

    let launcher = Launcher::default();
    fs::write(folder.path().join("bot.exe"), "").unwrap();
    play(&launcher, &spec, 1);
    assert!(trouble(&launcher, Cause::NotStarted).0.given_up);
}

#[test]
fn an_interpreter_that_only_fails_is_refused() {
    let (_folder, spec) = classic("");
    let entrants = gnumber_bots::lineup(&[spec.parse().unwrap()]).unwrap();
    let refusal = Launcher::default().python("false").strategy(&entrants[0]).err().unwrap();
    assert!(refusal.contains("--python"), "{refusal}");
}

#[test]
fn a_commands_children_end_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let (linger, gone) = lingerer(folder.path());
    assert_eq!(play(&Launcher::default(), &format!("cmd:{linger} read -r line; echo 12.5"), 1), [ONE]);
    assert!(gone.join().is_ok());
}

#[test]
fn a_classic_bot_gets_the_table_in_its_own_folder_and_its_exit_code_is_ignored() {
    let (folder, spec) = classic(r"cat >>tables; printf '10\t20'; exit 1");
    let launcher = Launcher::default();
    assert_eq!(play(&launcher, &spec, 2), [TWO; 2]);
    let tables = fs::read_to_string(folder.path().join("tables")).unwrap();
    let cells: Vec<Vec<f64>> = tables
        .split_terminator("\r\n")
        .map(|line| line.split('\t').map(|cell| cell.parse().unwrap()).collect())
        .collect();
    assert_eq!(cells, [vec![0.0, 7.0], vec![1.0, 7.0], vec![12.36, 10.0, 10.0, 30.0, 30.0, 0.0, 0.0]]);
    assert_eq!(launcher.troubles(), []);
}

#[test]
fn a_classic_bots_failure_costs_only_that_round() {
    for (misdeed, cause, words) in [
        ("echo Traceback >&2; echo IndexError >&2; exit 1", Cause::Crash, "IndexError"),
        ("echo 10 20; exit", Cause::BadAnswer, "tab"),
        (r"printf '10\t20\n'; yes", Cause::Flood, "MiB"),
        ("yes >&2", Cause::Flood, "MiB"),
    ] {
        let (_folder, spec) = classic(&format!(r"if [ ! -e seen ]; then : >seen; {misdeed}; fi; printf '10\t20'"));
        let launcher = Launcher::default();
        assert_eq!(play(&launcher, &spec, 2), [Move::Skip, TWO], "{misdeed}");
        let (troubles, failure) = trouble(&launcher, cause);
        assert!(troubles.rounds_lost == 1 && failure.message.contains(words), "{troubles}");
    }
}

#[test]
fn a_classic_bot_must_exit_in_time_even_if_it_has_answered() {
    let (_folder, spec) = classic(r"printf '10\t20\n'; sleep 600");
    let launcher = impatient();
    assert_eq!(play(&launcher, &spec, 1), [Move::Skip]);
    assert_eq!(trouble(&launcher, Cause::Hang).0.rounds_lost, 1);
}

#[test]
fn children_that_a_classic_bot_leaves_are_ended_and_cost_it_the_round() {
    let pipes = tempfile::tempdir().unwrap();
    let launcher = Launcher::default();
    let (linger, gone) = lingerer(pipes.path());
    let (_folder, spec) = classic(&format!(r"{linger} printf '10\t20'"));
    assert_eq!(play(&launcher, &spec, 1), [Move::Skip]);
    assert_eq!(trouble(&launcher, Cause::LeftChildren).0.rounds_lost, 1);
    assert!(gone.join().is_ok());
}

#[test]
fn a_folder_without_one_clear_entry_point_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = |path: &Path| start(&Launcher::default(), &format!("classic:{}", path.display())).err().unwrap();
    assert!(refusal(&folder.path().join("missing")).contains("cannot be read"));
    assert!(refusal(folder.path()).contains("get_numbers.py") && !is_classic_bot(folder.path()));
    for name in ["a.exe", "B.EXE"] {
        fs::write(folder.path().join(name), "").unwrap();
    }
    assert!(refusal(folder.path()).contains("2 .exe files") && is_classic_bot(folder.path()));
}

#[test]
fn a_killed_bot_is_the_machines_fault_only_if_that_ran_out_of_memory() {
    use super::process::is_killed_from_outside;

    assert!(is_killed_from_outside(None, false) && is_killed_from_outside(Some(137), true));
    assert!(!is_killed_from_outside(Some(137), false) && !is_killed_from_outside(Some(1), true));
}
