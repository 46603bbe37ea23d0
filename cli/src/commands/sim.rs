use std::{io::Write, num::NonZeroU32, path::PathBuf};

use anyhow::anyhow;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use gnumber_bots::Spec;
use gnumber_engine::contest::default_settings;
use gnumber_protocol::Settings;
use gnumber_protocol::answers::{ContestSettings, Measure};
use gnumber_runner::Sandbox;

use crate::lab::submissions::{Class, Options};
use crate::lab::{Lineup, Results, Session, Summary, TableArgs, contest, files, leagues};
use crate::{programs::Programs, signals};

const WITHOUT_A_SANDBOX: &str = "No hand-in was run, because without the sandbox it could read and change your files. \
    Run this command with Docker Compose, or in WSL 2 on Windows: docs/lab.md shows how. If you trust every hand-in, \
    add --no-sandbox.";

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gnumber sim --bot \"cmd:python3 bot.py\" --field practice
  gnumber sim --bot \"cmd:python3 bot.py\" --table http://192.168.1.20:6180/contests/final
  gnumber sim --bot two-stage --field level-k --repeat 100 --report report.html
  gnumber sim --submissions download.zip --sheet grades.csv")]
pub(crate) struct Args {
    /// A bot to seat: a built-in one (see `gnumber bot --list`), cmd:COMMAND or classic:FOLDER
    #[arg(long = "bot", value_name = "SPEC", num_args = 1..)]
    bots: Vec<Spec>,
    /// How many leagues each bot plays [default: 1, or 20 with --table or --submissions]
    #[arg(long, value_name = "R")]
    repeat: Option<NonZeroU32>,
    /// Decides all that is drawn at random
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// How many leagues to play at once [default: enough to use every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    programs: Programs,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    grading: Grading,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Grading")]
struct Grading {
    /// Play the bots in this folder or .zip file, or in a learning platform's download, as a hosted contest does
    #[arg(long, value_name = "PATH", conflicts_with = "table")]
    submissions: Option<PathBuf>,
    /// Run the submissions with your own rights, so that they can read and change your files
    #[arg(long, requires = "submissions")]
    no_sandbox: bool,
    /// The sandbox is the default
    #[arg(long, hide = true, requires = "submissions", conflicts_with = "no_sandbox")]
    sandbox: bool,
    /// How many submissions meet in one league [default: from 2 to 4, by the size of the class]
    #[arg(long, value_name = "N", requires = "submissions", value_parser = clap::value_parser!(u16).range(1..))]
    group_size: Option<u16>,
    /// Steady built-in bots bring each league up to this many seats [default: 8]
    #[arg(long, value_name = "N", requires = "submissions")]
    min_seats: Option<u16>,
    /// How a submission's heats become its score [default: middle]
    #[arg(long, value_name = "M", requires = "submissions", value_parser = named_measure())]
    measure: Option<Measure>,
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

fn named_measure() -> impl TypedValueParser<Value = Measure> {
    let middle = PossibleValue::new("middle").help("their mean, without the best and the worst quarter");
    let mean = PossibleValue::new("mean").help("their mean");
    PossibleValuesParser::new([middle, mean]).map(|name| if name == "mean" { Measure::Mean } else { Measure::Middle })
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let launcher = args.programs.launcher().refuse_late_answers(args.table.rules.grace());
    let interrupted = launcher.clone();
    signals::on_stop_request(move || interrupted.interrupt())?;
    let threads = args.threads.map(usize::from);
    let session = Session { launcher, threads, keeps_record: args.output.record.is_some() };

    let (results, heats) = match &args.grading.submissions {
        Some(path) => {
            let settings = args.contest_settings()?;
            let heats = settings.heats as usize;
            args.output.check(&settings.league)?;
            let lineup = Lineup::new(&args.bots, args.table.field, args.seed, heats)?;
            let class = Class::find(path, args.hand_in_options()?)?;
            (contest::play(&session, lineup, class, settings, args.seed)?, heats)
        }
        None if args.table.table.is_some() => {
            let table = args.table.chosen()?;
            let settings = table.rules().clone();
            let heats = args.repeat.map_or(table.info().practice_heats, NonZeroU32::get) as usize;
            args.output.check(&settings)?;
            let lineup = Lineup::at_table(&args.bots, table, args.seed)?;
            (leagues::play(&session, &lineup, settings, heats, args.seed)?, heats)
        }
        None => {
            let settings = args.league_settings(Settings::new("sim".parse()?))?;
            let heats = args.repeat.map_or(1, |repeat| repeat.get() as usize);
            args.output.check(&settings)?;
            let lineup = Lineup::new(&args.bots, args.table.field, args.seed, heats)?;
            (leagues::play(&session, &lineup, settings, heats, args.seed)?, heats)
        }
    };
    args.output.write(&results)?;
    results.check_complete(heats)
}

impl Args {
    fn hand_in_options(&self) -> anyhow::Result<Options> {
        let mut sandbox = None;
        if !self.grading.no_sandbox {
            sandbox = Some(Sandbox::new().map_err(|cause| anyhow!("{cause}\n{WITHOUT_A_SANDBOX}"))?);
        }
        Ok(Options { python: self.programs.python(), sandbox, command: self.grading.run.clone() })
    }

    /// A contest's defaults, with what the flags change.
    fn contest_settings(&self) -> anyhow::Result<ContestSettings> {
        let usual = default_settings("sim".parse()?);
        Ok(ContestSettings {
            heats: self.repeat.map_or(usual.heats, NonZeroU32::get),
            group_size: self.grading.group_size.map(usize::from),
            min_seats: self.grading.min_seats.map_or(usual.min_seats, usize::from),
            measure: self.grading.measure.unwrap_or(usual.measure),
            league: self.league_settings(usual.league)?,
            ..usual
        })
    }

    /// The usual `settings`, with what the flags change.
    fn league_settings(&self, mut settings: Settings) -> anyhow::Result<Settings> {
        if let Some(field) = self.table.field {
            settings.numbers = field.numbers;
        }
        // One classic bot from --bot must not change the game for a whole class.
        if self.grading.submissions.is_none() && self.bots.iter().any(|spec| matches!(spec, Spec::Classic(_))) {
            settings.numbers = 2;
        }
        self.table.rules.over(settings)
    }
}

impl Output {
    fn check(&self, settings: &Settings) -> anyhow::Result<()> {
        let paths = [self.sheet.as_deref(), self.report.as_deref(), self.record.as_deref()];
        files::check_writable(&Vec::from_iter(paths.into_iter().flatten()))?;
        self.record.as_ref().map_or(Ok(()), |path| files::check_record_format(path, settings))
    }

    fn write(&self, results: &Results) -> anyhow::Result<()> {
        let summary = Summary::new(results);
        let text = if self.json { serde_json::to_string(&summary)? } else { summary.to_string() };
        // A closed pipe must not cost the files, nor a full disk the rankings.
        let printed = writeln!(std::io::stdout(), "{text}");
        if let Some(path) = &self.sheet {
            files::save(path, summary.sheet().as_bytes())?;
        }
        if let Some(path) = &self.report {
            files::save(path, summary.report().as_bytes())?;
        }
        if let Some(path) = &self.record {
            files::save_record(path, results)?;
        }
        Ok(printed?)
    }
}
