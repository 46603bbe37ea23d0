//! One of the two bots of a comparison: a spec, or a file or folder as for a hand-in.

use std::path::Path;

use anyhow::{anyhow, bail};
use gnumber_bots::{Entrant, Spec, TableLeague};
use gnumber_protocol::runner::{Code, Job, JobSeat, SeatBot};
use gnumber_protocol::{Name, Settings, Standing, quoted};
use gnumber_runner::{HandIn, Launcher, Troubles, Worker};

use super::lineup::start_afresh;
use crate::{programs::pack, stderr::say, usage::wrong_usage};

pub(crate) struct Candidate {
    /// `old` or `new`.
    pub(super) name: Name,
    /// What the user called it.
    pub(super) title: String,
    bot: Bot,
}

enum Bot {
    Spec(Spec),
    Files(HandIn),
}

/// How a candidate did in one league.
pub(super) struct Played {
    pub(super) standing: Standing,
    /// Only those of files. The launcher keeps those of a spec.
    pub(super) troubles: Option<Troubles>,
}

impl Candidate {
    /// A file or a folder comes before a built-in bot of the same name. Nothing is run yet.
    pub(crate) fn read(name: &str, title: &str) -> anyhow::Result<Self> {
        let path = Path::new(title);
        let bot = match title.parse::<Spec>() {
            _ if path.exists() => {
                let (filename, bytes) = pack(path)?;
                Bot::Files(HandIn::unpack(&filename, &bytes, None).map_err(|problem| anyhow!("{title}: {problem}"))?)
            }
            Ok(spec) if spec.count() == 1 => Bot::Spec(spec),
            Ok(_) => return Err(wrong_usage(format!("A bot has one seat. Leave `count` out of {}.", quoted(title)))),
            Err(_) if title.split(':').next().is_some_and(|start| start.contains(['.', '/', '\\'])) => {
                return Err(wrong_usage(format!("There is no file or folder {title}.")));
            }
            Err(error) => return Err(wrong_usage(error)),
        };
        Ok(Self { name: name.parse()?, title: title.to_owned(), bot })
    }

    /// Compiles files, and refuses those that would not pass their check as a hand-in.
    pub(super) fn check(&self, settings: &Settings, worker: &Worker, launcher: &Launcher) -> anyhow::Result<()> {
        let Bot::Files(hand_in) = &self.bot else { return Ok(()) };
        if hand_in.is_compiled() {
            say!("Compiling {}", self.title);
        }
        let checked = worker.check(&self.code(), settings, &|_| Ok(hand_in.clone()), launcher);
        let checked = checked.map_err(|fault| anyhow!("{}: {fault}", self.title))?;
        if !checked.is_ready {
            say!("{}", checked.report.log.trim_end());
            bail!("{} cannot play. {}", self.title, checked.report.problem.unwrap_or_default());
        }
        Ok(())
    }

    pub(super) fn play(&self, league: TableLeague, worker: &Worker, launcher: &Launcher) -> anyhow::Result<Played> {
        let seat = league.opponents.len();
        let (rankings, troubles) = match &self.bot {
            Bot::Spec(spec) => (self.play_spec(spec, &league, launcher)?, None),
            Bot::Files(hand_in) => {
                let player = JobSeat { name: self.name.clone(), bot: SeatBot::HandIn(self.code()) };
                let Job::League { settings, seed, seats } = league.job(player) else {
                    unreachable!("a table's job is a league");
                };
                let played = worker.play(&settings, seed, &seats, &|_| Ok(hand_in.clone()), launcher);
                let mut played = played.map_err(|fault| anyhow!(fault))?;
                (played.rankings, played.seats.swap_remove(seat).troubles)
            }
        };
        let standing = rankings.into_iter().find(|row| row.seat == seat).expect("every seat is ranked");
        Ok(Played { standing, troubles })
    }

    fn play_spec(&self, spec: &Spec, league: &TableLeague, launcher: &Launcher) -> anyhow::Result<Vec<Standing>> {
        // This is declared before the arena, so that the program has ended when its folder goes.
        let mut copies = Vec::new();
        let strategy = start_afresh(&Entrant::new(self.name.clone(), spec), launcher, &mut copies)?;
        let mut arena = league.arena().with(&self.name, strategy);
        for _ in (0..league.settings.rounds).take_while(|_| !launcher.is_interrupted()) {
            arena.play_round();
        }
        Ok(arena.report().rankings)
    }

    /// What the worker keeps its compiled program under.
    fn code(&self) -> Code {
        Code { sha256: self.name.to_string(), filename: self.title.clone(), start: None }
    }
}
