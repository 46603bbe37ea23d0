//! The bots from `--bot`, `--field` and `--table`, which sit in every league.

use anyhow::{Context, ensure};
use gnumber_bots::{Entrant, Field, Spec, Table, lineup, number_namesakes};
use gnumber_protocol::{Name, answers::Measure};
use gnumber_runner::{Cause, Files, FolderCopy, Launcher, Limits, Troubles, is_classic_bot};
use gnumber_sdk::{RngExt, Strategy, seeded_rng};

use crate::{table::count, usage::wrong_usage};

/// Apart from the streams that the leagues' seeds and a class are drawn from.
const CLASS_SEED_STREAMS: u64 = 2 << 32;

pub(crate) struct Lineup {
    /// The bots of the first heat.
    pub(super) entrants: Vec<Entrant>,
    /// A field whose last seats are drawn again for every heat.
    redrawn_field: Option<&'static Field>,
    /// A table whose opponents have the first seats, and how many seats those are. They too are drawn for every heat.
    table: Option<(Table, usize)>,
    seed: u64,
    is_repeated: bool,
}

impl Lineup {
    pub(crate) fn new(bots: &[Spec], field: Option<&'static Field>, seed: u64, heats: usize) -> anyhow::Result<Self> {
        let mut specs = bots.to_vec();
        specs.extend(field.into_iter().flat_map(|field| field.drawn(seed)));
        // With one class for all leagues, the intervals would be about that class only, and far too narrow.
        let redrawn_field = field.filter(|field| heats > 1 && !field.drawn_seats().is_empty());
        let redrawn_seats = redrawn_field.map_or(0, |field| field.drawn_seats().len());
        let (fixed, redrawn) = specs.split_at(specs.len() - redrawn_seats);
        let entrants = lineup(fixed).map_err(wrong_usage)?;
        let mut classmates = Vec::from_iter(redrawn.iter().map(|spec| Entrant::new(Name::lossy("class"), spec)));
        number_namesakes(&mut classmates, &Vec::from_iter(entrants.iter().map(|entrant| entrant.name.clone())));
        Ok(Self { entrants: [entrants, classmates].concat(), redrawn_field, table: None, seed, is_repeated: heats > 1 })
    }

    /// The `bots` take the student's seat, and as many of her classmates' as they need.
    pub(crate) fn at_table(bots: &[Spec], table: Table, seed: u64) -> anyhow::Result<Self> {
        let mut bots = lineup(bots).map_err(wrong_usage)?;
        let students = table.info().classmates + 1;
        if !(1..=students).contains(&bots.len()) {
            let seats = count(students, "student");
            return Err(wrong_usage(format!(
                "This table seats {seats}. Give at least one --bot, and no more than that."
            )));
        }
        let opponents = table.seats() - bots.len();
        let mut entrants = table.league(seed, 1).opponents;
        entrants.truncate(opponents);
        number_namesakes(&mut bots, &Vec::from_iter(entrants.iter().map(|entrant| entrant.name.clone())));
        entrants.extend(bots);
        Ok(Self { entrants, redrawn_field: None, table: Some((table, opponents)), seed, is_repeated: true })
    }

    /// How a bot's leagues become its score.
    pub(super) fn measure(&self) -> Measure {
        self.table.as_ref().map_or(Measure::Mean, |(table, _)| table.settings().measure)
    }

    /// A table has seeds of its own, so that its leagues are those that `compare` plays.
    pub(super) fn seed_at_table(&self, heat: usize) -> Option<u64> {
        self.table.as_ref().map(|(table, _)| table.league(self.seed, heat as u32 + 1).seed)
    }

    pub(super) fn programs(&self) -> usize {
        self.entrants.iter().filter(|entrant| !entrant.spec.is_builtin()).count()
    }

    /// By seat: its spec, or what it is drawn from.
    pub(super) fn descriptions(&self) -> Vec<String> {
        let drawn = self.redrawn_field.map(Field::drawn_seats).unwrap_or_default();
        let fixed = &self.entrants[..self.entrants.len() - drawn.len()];
        let mut descriptions = Vec::from_iter(fixed.iter().map(|entrant| entrant.spec.to_string()).chain(drawn));
        if let Some((table, opponents)) = &self.table {
            descriptions.splice(..*opponents, table.descriptions().into_iter().take(*opponents));
        }
        descriptions
    }

    /// The bots of one heat, counted from 0.
    pub(super) fn of_heat(&self, heat: usize) -> Vec<Entrant> {
        let mut entrants = self.entrants.clone();
        if let Some(field) = self.redrawn_field.filter(|_| heat > 0) {
            let class_seed = seeded_rng(self.seed, CLASS_SEED_STREAMS + heat as u64).random();
            let redrawn = field.drawn(class_seed).into_iter().rev().take(field.drawn_seats().len());
            for (entrant, spec) in entrants.iter_mut().rev().zip(redrawn) {
                entrant.spec = spec;
            }
        }
        if let Some((table, opponents)) = &self.table {
            let redrawn = table.league(self.seed, heat as u32 + 1).opponents;
            for (entrant, opponent) in entrants[..*opponents].iter_mut().zip(redrawn) {
                entrant.spec = opponent.spec;
            }
        }
        entrants
    }

    /// Has each league play a fresh copy of a classic bot's folder, even if there is only one heat.
    pub(super) fn plays_several_leagues(&mut self) {
        self.is_repeated = true;
    }

    /// Starts a bot for one league. Keep `copies` until it has ended.
    pub(super) fn start(
        &self,
        entrant: &Entrant,
        launcher: &Launcher,
        copies: &mut Vec<FolderCopy>,
    ) -> anyhow::Result<Box<dyn Strategy>> {
        if self.is_repeated {
            start_afresh(entrant, launcher, copies)
        } else {
            launcher.strategy(entrant).map_err(wrong_usage)
        }
    }
}

/// Starts a bot for one of several leagues. Keep `copies` until it has ended.
pub(super) fn start_afresh(
    entrant: &Entrant,
    launcher: &Launcher,
    copies: &mut Vec<FolderCopy>,
) -> anyhow::Result<Box<dyn Strategy>> {
    let mut entrant = entrant.clone();
    // A classic bot keeps its state in its folder, and none of it may carry over to the next league.
    if let Spec::Classic(folder) = &mut entrant.spec
        && is_classic_bot(folder)
    {
        let files = Files::read_folder(folder, Limits { keeps_tool_folders: true, ..Limits::TRUSTED });
        let copy = files.with_context(|| format!("cannot copy {}", folder.display()))?.copy()?;
        *folder = copy.path();
        copies.push(copy);
    }
    launcher.strategy(&entrant).map_err(wrong_usage)
}

/// For a bot that was named with `--bot` and played no round. A classic bot that ran and failed has merely lost.
pub(crate) fn check_has_played(entrant: &Entrant, losses: &[Troubles]) -> anyhow::Result<()> {
    let mut failures = losses.iter().filter(|lost| lost.name == entrant.name).flat_map(|lost| &lost.failures);
    let has_run = failures.all(|failure| failure.cause != Cause::NotStarted);
    ensure!(matches!(entrant.spec, Spec::Classic(_)) && has_run, "{} never played a round.", entrant.name);
    Ok(())
}
