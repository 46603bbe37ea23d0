//! Progress for people, written from a thread of its own so that a blocked terminal cannot hold up play.

use std::{
    io::{IsTerminal, Write},
    time::{Duration, Instant},
};

use gnumber_protocol::{ErrorCode, Heat, State, rank_in_words, steers_text};
use tokio::sync::oneshot;

use super::{Error, Event, Events};

const REDRAW_TERMINAL: Duration = Duration::from_millis(100);
const REDRAW_LOG: Duration = Duration::from_secs(10);

pub(super) struct Showing(oneshot::Receiver<()>);

impl Showing {
    /// Lets the last lines out, if anyone is reading them.
    pub(super) async fn finish(self) {
        let _ = tokio::time::timeout(Duration::from_secs(1), self.0).await;
    }
}

pub(super) fn show(events: Events) -> Result<Showing, Error> {
    let (done, showing) = oneshot::channel();
    let write = move || {
        let mut console = Console::new(std::io::stderr(), std::io::stderr().is_terminal());
        for event in events {
            console.show(event);
        }
        console.draw("");
        let _ = done.send(());
    };
    std::thread::Builder::new().name("gnumber-console".to_owned()).spawn(write).map_err(Error::System)?;
    Ok(Showing(showing))
}

struct Console<W> {
    out: W,
    is_terminal: bool,
    drawn_at: Instant,
    drawn_width: usize,
    /// The league's length, once the bot has joined.
    rounds: Option<u64>,
    league_uid: String,
    waiting_for: String,
    retrying: bool,
    late: u64,
    lost: u64,
}

impl<W: Write> Console<W> {
    fn new(out: W, is_terminal: bool) -> Self {
        Self {
            out,
            is_terminal,
            drawn_at: Instant::now(),
            drawn_width: 0,
            rounds: None,
            league_uid: String::new(),
            waiting_for: String::new(),
            retrying: false,
            late: 0,
            lost: 0,
        }
    }

    fn show(&mut self, event: Event) {
        match event {
            Event::Joined { name, league, url } => {
                self.rounds = Some(league.settings.rounds);
                if std::mem::replace(&mut self.league_uid, league.uid.clone()) != league.uid {
                    let heat = league.contest.as_ref().map(heading).unwrap_or_default();
                    let link = url.map(|url| format!(" Watch it at {url}")).unwrap_or_default();
                    self.say(&format!("{heat}Joined {} as {name}.{link}", league.settings.id));
                    self.retrying = false;
                    self.show(Event::State(league.state));
                }
            }
            Event::State(State::Waiting) => self.say("Waiting for the league to start."),
            Event::State(State::Paused) => self.say("The league is paused. Waiting for the organiser to resume it."),
            Event::State(State::Held) => self.say("The league is held. Waiting for missing players or the organiser."),
            Event::State(_) => {}
            Event::Round { round, g, rank, seats } => {
                if std::mem::take(&mut self.retrying) {
                    self.say("Back in the league.");
                }
                self.progress(round, g, rank.map(|rank| rank_in_words(rank, seats).to_string()));
            }
            Event::Retrying { cause } => {
                if !std::mem::replace(&mut self.retrying, true) {
                    let advice = if self.rounds.is_none() { " Is it running, and is that its address?" } else { "" };
                    self.say(&format!("Waiting for the server at {}.{advice}", cause.trim_end_matches('.')));
                }
            }
            Event::Refused(refusal) if refusal.code == ErrorCode::Late => {
                self.late += 1;
                self.complain(&refusal.message, self.late);
            }
            Event::Refused(refusal) => self.lose(refusal.round, &refusal.message),
            Event::Panicked { round } => self.lose(Some(round), "The strategy panicked, so the bot sits it out."),
            Event::AwaitingHeat { waiting_for } => {
                if std::mem::take(&mut self.retrying) || waiting_for != self.waiting_for {
                    self.say(&waiting_for);
                    self.waiting_for = waiting_for;
                }
            }
            Event::HeatFinished { heat, finish } => {
                if let Some(row) = finish.standing() {
                    let place = rank_in_words(row.rank, finish.rankings.len());
                    self.say(&format!("{}{place} with a score of {}.", heading(&heat), row.score));
                }
            }
            Event::Debrief { lines } => {
                for line in lines {
                    self.say(&line);
                }
            }
        }
    }

    fn lose(&mut self, round: Option<u64>, cause: &str) {
        self.lost += 1;
        let round = round.map(|round| format!("Round {round}: ")).unwrap_or_default();
        self.complain(&format!("{round}{cause}"), self.lost);
    }

    /// Says it the first time, the tenth, the hundredth and so on.
    fn complain(&mut self, complaint: &str, times: u64) {
        if times == 1 {
            self.say(complaint);
        } else if times == 10u64.pow(times.ilog10()) {
            self.say(&format!("{complaint} ({times} such rounds so far)"));
        }
    }

    fn progress(&mut self, round: u64, g: f64, place: Option<String>) {
        if self.drawn_at.elapsed() < if self.is_terminal { REDRAW_TERMINAL } else { REDRAW_LOG } {
            return;
        }
        self.drawn_at = Instant::now();
        let of = self.rounds.filter(|&rounds| rounds > 0).map(|rounds| format!(" of {rounds}")).unwrap_or_default();
        let g = if g < 0.001 { format!("{g:.2e}") } else { format!("{g:.4}") };
        let line = format!("round {round}{of}   G = {g}   {}", place.unwrap_or_default());
        if self.is_terminal { self.draw(&line) } else { self.say(line.trim_end()) }
    }

    fn say(&mut self, line: &str) {
        self.draw("");
        write_line(&mut self.out, line);
    }

    /// Replaces the live line. It uses no escape codes, which old Windows consoles would print.
    fn draw(&mut self, line: &str) {
        let width = std::mem::replace(&mut self.drawn_width, line.len());
        if width > 0 || !line.is_empty() {
            let _ = self.out.write_all(format!("\r{line:width$}\r").as_bytes());
        }
    }
}

/// Much of it is the server's text, which must not steer the terminal. A closed pipe is no reason to panic.
pub(super) fn write_line(mut out: impl Write, line: &str) {
    let line = line.replace(|c| steers_text(c) && c != '\n', "\u{fffd}");
    let _ = out.write_all(format!("{line}\n").as_bytes());
}

fn heading(heat: &Heat) -> String {
    format!("Heat {} of {}: ", heat.heat, heat.heats)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(events: impl IntoIterator<Item = Event>) -> Vec<String> {
        let mut console = Console::new(Vec::new(), false);
        for event in events {
            console.show(event);
        }
        String::from_utf8(console.out).unwrap().lines().map(str::to_owned).collect()
    }

    #[test]
    fn a_fault_in_every_round_fills_no_screen() {
        let lines = shown((1..=500).map(|round| Event::Panicked { round }));
        assert_eq!(lines.len(), 3);
        assert!(lines[2].starts_with("Round 100: ") && lines[2].ends_with("(100 such rounds so far)"));
    }

    #[test]
    fn an_outage_is_told_once() {
        let lines = shown(vec![Event::Retrying { cause: "tcp://host: refused".to_owned() }; 5]);
        assert_eq!(lines, ["Waiting for the server at tcp://host: refused. Is it running, and is that its address?"]);
    }
}
