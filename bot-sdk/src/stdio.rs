//! Playing as a `cmd:` bot of `gnumber bot`, `sim` or `backtest`: a JSON line a round on stdin, the numbers on stdout.
//!
//! Stdout is then for the answers alone. Use `eprintln!` for your own notes.

use std::{
    io::{self, BufRead, Write},
    panic::{AssertUnwindSafe, catch_unwind},
};

use serde::Deserialize;

use crate::{Move, RoundResult, Settings, Strategy, Window, seeded_rng};

#[derive(Deserialize)]
struct Question {
    seat: usize,
    seats: usize,
    left_ms: u64,
    seed: u64,
    settings: Settings,
    results: Vec<RoundResult>,
}

/// Whether gnumber has started this program as a `cmd:` bot.
pub fn is_wanted() -> bool {
    std::env::var_os("GNUMBER_STDIO").is_some_and(|value| value == "1")
}

/// Answers until stdin ends. A panic or an illegal number is shown on stderr, and costs only its round.
///
/// # Errors
/// If a line is not gnumber's, or stdin or stdout fails.
pub fn serve(strategy: impl Strategy) -> io::Result<()> {
    answer_all(strategy, io::stdin().lock(), io::stdout())
}

fn answer_all(mut strategy: impl Strategy, questions: impl BufRead, mut answers: impl Write) -> io::Result<()> {
    let mut window = Window::default();
    let mut rng = None;
    for line in questions.lines() {
        let Question { seat, seats, left_ms, seed, settings, results } = serde_json::from_str(&line?)?;
        for result in results {
            window.push(result);
        }
        let history = window.seen_by(seat, seats, &settings).with_left_ms(left_ms);
        let rng = rng.get_or_insert_with(|| seeded_rng(seed, 0));
        let chosen = catch_unwind(AssertUnwindSafe(|| strategy.choose(&history, rng))).unwrap_or_else(|panic| {
            let words = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            let _ =
                writeln!(io::stderr(), "Round {} is skipped: it panicked: {}", history.round(), words.unwrap_or("?"));
            Move::Skip
        });
        let numbers = chosen.numbers(&settings).unwrap_or_else(|refusal| {
            let _ = writeln!(io::stderr(), "Round {} is skipped: {refusal}", history.round());
            None
        });
        let answer = match numbers {
            Some(numbers) => Vec::from_iter(numbers.iter().map(|number| format!("{number:?}"))).join(" "),
            None => "skip".to_owned(),
        };
        writeln!(answers, "{answer}")?;
        answers.flush()?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{History, Rng};

    struct Shaky;

    impl Strategy for Shaky {
        fn choose(&mut self, history: &History, _rng: &mut Rng) -> Move {
            Move::One([f64::NAN, 12.5][history.left_ms() as usize])
        }
    }

    #[test]
    fn a_panic_or_an_illegal_number_costs_only_its_round() {
        let question = |left_ms| {
            let settings = Settings::default();
            json!({"seat": 0, "seats": 2, "left_ms": left_ms, "seed": 1, "settings": settings, "results": []})
        };
        let questions = [2, 0, 1].map(|left_ms| question(left_ms).to_string());
        let mut answers = Vec::new();
        answer_all(Shaky, questions.join("\n").as_bytes(), &mut answers).unwrap();
        assert_eq!(answers, b"skip\nskip\n12.5\n");
    }
}
