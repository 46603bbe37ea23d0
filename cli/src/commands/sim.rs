use std::{io::Write, num::NonZeroUsize, path::PathBuf, time::Duration};

use anyhow::{Context, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use gnumber_bots::{Field, Spec, fields};
use gnumber_protocol::{Scoring, Settings};
use gnumber_runner::{Launcher, Sandbox};

use crate::lab::{Plan, Summary, USUAL_GRACE, files, html, submissions};
use crate::{programs::Programs, signals, stderr::say, usage::wrong_usage};

const GRADING_HEATS: usize = 20;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gnumber sim --bot \"cmd:python3 bot.py\" --field practice
  gnumber sim --bot two-stage --field level-k --repeat 100 --report report.html
  gnumber sim --submissions download.zip --sandbox --sheet grades.csv")]
pub(crate) struct Args {
    /// A bot to seat: a built-in one (see `gnumber bot --list`), cmd:COMMAND or classic:FOLDER
    #[arg(long = "bot", value_name = "SPEC", num_args = 1..)]
    bots: Vec<Spec>,
    /// Also seat these 20 opponents
    #[arg(long, value_name = "NAME", value_parser = named_field())]
    field: Option<&'static Field>,
    /// How many leagues each bot plays [default: 1, or 20 with --submissions]
    #[arg(long, value_name = "R")]
    repeat: Option<NonZeroUsize>,
    /// Decides all that is drawn at random
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// How many leagues to play at once [default: enough to use every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    programs: Programs,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    grading: Grading,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
#[command(next_help_heading = "League settings")]
struct Rules {
    /// Rounds in each league
    #[arg(long, value_name = "N", default_value_t = Settings::default().rounds)]
    rounds: u64,
    /// 1 or 2 a seat [default: 1, or 2 where the field or the bots are made for that]
    #[arg(long, value_name = "K")]
    numbers: Option<usize>,
    /// winner or classic
    #[arg(long, value_name = "S", default_value_t)]
    scoring: Scoring,
    /// G is this times the mean
    #[arg(long, value_name = "F", default_value_t = Settings::default().factor)]
    factor: f64,
    /// The chance that a round gets one more number, which counts only toward G
    #[arg(long, value_name = "P", default_value_t = Settings::default().wildcard)]
    wildcard: f64,
    /// The time that a cmd: bot has each round; a later answer loses it [default: 1000, with 4 s to spare]
    #[arg(long, value_name = "MS")]
    deadline_ms: Option<u64>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Grading")]
struct Grading {
    /// Play each bot in this folder or .zip file, or in a learning platform's download, in new groups for every heat
    #[arg(long, value_name = "PATH")]
    submissions: Option<PathBuf>,
    /// Compile and play the submissions in a sandbox (Linux with bubblewrap). Without it, they run with your rights
    #[arg(long, requires = "submissions")]
    sandbox: bool,
    /// How many submissions meet in one league [default: a fifth of them, from 4 to 10]
    #[arg(long, value_name = "N", requires = "submissions")]
    group_size: Option<NonZeroUsize>,
    /// Start every submission with this command, in its folder, instead of going by its files
    #[arg(long, value_name = "COMMAND", requires = "submissions")]
    run: Option<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
struct Output {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Save the rankings as a CSV sheet
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
    /// Save a self-contained HTML report with charts
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Save the first league's rounds: .csv, .txt (a classic table), or else JSON Lines
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

fn named_field() -> impl TypedValueParser<Value = &'static Field> {
    let names = fields().iter().map(|field| PossibleValue::new(field.name).help(field.summary));
    PossibleValuesParser::new(names).try_map(|name| Field::named(&name))
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let grace = if args.rules.deadline_ms.is_some() { Duration::ZERO } else { USUAL_GRACE };
    let (launcher, output) = (args.programs.launcher().refuse_late_answers(grace), &args.output);
    let interrupted = launcher.clone();
    signals::on_stop_request(move || interrupted.interrupt())?;
    let saved = [&output.sheet, &output.report, &output.record].map(Option::as_deref);
    files::check_writable(&Vec::from_iter(saved.into_iter().flatten()))?;
    let mut plan = args.plan(&launcher)?;
    if let Some(path) = &output.record {
        files::check_record_fits(path, &plan)?;
    }

    let heats = plan.heats();
    let played = plan.play(&launcher, args.threads.map(usize::from), output.record.is_some())?;
    let summary = Summary::new(&plan, &played);
    let text = if output.json { serde_json::to_string(&summary)? } else { summary.to_string() };
    // A closed pipe must not cost the files, nor a full disk the rankings.
    let printed = writeln!(std::io::stdout(), "{text}");
    if let Some(path) = &output.sheet {
        files::save(path, summary.sheet().as_bytes())?;
    }
    if let Some(path) = &output.report {
        files::save(path, html::page(&summary, &played.first).context("cannot draw the report")?.as_bytes())?;
    }
    if let Some(path) = &output.record {
        files::save_record(path, &plan, &played.first)?;
    }
    printed?;
    ensure!(plan.heats() == heats, "Interrupted. These results are from {} of the {heats} heats.", plan.heats());
    summary.check_attendance(&plan)
}

impl Args {
    fn hand_in_options(&self) -> anyhow::Result<submissions::Options<'_>> {
        if !self.grading.sandbox {
            say!(
                "warning: the submissions run with your rights, and can read and change your files. Add --sandbox to prevent that."
            );
        }
        let sandbox = self.grading.sandbox.then(Sandbox::new).transpose().map_err(anyhow::Error::msg)?;
        Ok(submissions::Options { python: self.programs.python(), sandbox, command: self.grading.run.as_deref() })
    }

    fn plan(&self, launcher: &Launcher) -> anyhow::Result<Plan> {
        let field = self.field;
        let specs: Vec<Spec> =
            self.bots.iter().cloned().chain(field.into_iter().flat_map(|field| field.drawn(self.seed))).collect();
        let handed_in = match &self.grading.submissions {
            Some(folder) => submissions::find(folder, self.hand_in_options()?, launcher)?,
            None => submissions::Found::default(),
        };
        // One stray classic bot must not change the game for a whole class.
        let is_classic = match self.grading.submissions {
            Some(_) => handed_in.are_all_classic(),
            None => specs.iter().any(|spec| matches!(spec, Spec::Classic(_))),
        };
        let settings = self.rules.settings(if is_classic { 2 } else { field.map_or(1, |field| field.numbers) })?;
        let usual_repeat = if self.grading.submissions.is_some() { GRADING_HEATS } else { 1 };
        let repeat = self.repeat.map_or(usual_repeat, usize::from);
        Plan::new(settings, &specs, handed_in, self.grading.group_size.map(usize::from), repeat, self.seed)
    }
}

impl Rules {
    fn settings(&self, usual_numbers: usize) -> anyhow::Result<Settings> {
        if self.rounds == 0 {
            return Err(wrong_usage("A simulated league cannot be endless. Give --rounds 1 or more."));
        }
        let mut settings = Settings::new("sim".parse()?);
        settings.rounds = self.rounds;
        settings.numbers = self.numbers.unwrap_or(usual_numbers);
        settings.scoring = self.scoring;
        settings.factor = self.factor;
        settings.wildcard = self.wildcard;
        settings.deadline_ms = self.deadline_ms.unwrap_or(settings.deadline_ms);
        settings.pace_ms = 0;
        settings.validate().map_err(wrong_usage)?;
        Ok(settings)
    }
}
