use std::io::Write;

use gnumber_protocol::{
    Settings,
    answers::{Comparison, Verdict},
};
use gnumber_runner::{Sandbox, Toolchains, Troubles, Worker};
use serde::Serialize;

use crate::lab::{Candidate, Findings, Pairs, Session, TableArgs};
use crate::{programs::Programs, signals, table::count};

#[derive(clap::Args)]
#[command(
    after_help = "Each bot plays the same leagues as the other, and never against it. They are those of a default \
final, unless --table or --field says otherwise. Ctrl-C gives the answer so far.

Examples:
  gnumber compare old.py bot.py
  gnumber compare old-bot/ my-bot/ --table http://192.168.1.20:6180/contests/final
  gnumber compare forecaster \"cmd:python3 bot.py\" --field champion"
)]
pub(crate) struct Args {
    /// The bot to beat: a file or a folder as for a hand-in, a built-in bot, cmd:COMMAND or classic:FOLDER
    old: String,
    /// The bot that the verdict is about
    new: String,
    /// Decides all that is drawn at random
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Stop once any difference must be less than this percentage of the old bot's points
    #[arg(long, value_name = "PERCENT", default_value_t = 100.0 * Comparison::USUAL_MARGIN, value_parser = percentage)]
    within: f64,
    /// The most leagues that each bot plays
    #[arg(long, value_name = "R", default_value_t = Comparison::MOST_LEAGUES as u16)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=10_000))]
    repeat: u16,
    /// How many leagues to play at once [default: enough to use every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Run files and folders in the sandbox. Use it for code that is not your own, which otherwise has your rights
    #[arg(long)]
    sandbox: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    programs: Programs,
    #[command(flatten)]
    table: TableArgs,
}

/// What `--json` prints.
#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    comparison: &'a Comparison,
    seed: u64,
    seats: usize,
    field: &'a str,
    settings: &'a Settings,
    troubles: &'a [Troubles],
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("give a number from 0 to 100")
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let pairs = Pairs {
        old: Candidate::read("old", &args.old)?,
        new: Candidate::read("new", &args.new)?,
        table: args.table.chosen()?,
        seed: args.seed,
        most_leagues: args.repeat.into(),
        margin: args.within / 100.0,
    };
    let sandbox = args.sandbox.then(Sandbox::new).transpose().map_err(|cause| anyhow::anyhow!("{cause}"))?;
    let worker = Worker::new(Toolchains::new(args.programs.python(), sandbox));
    let launcher = args.programs.launcher().refuse_late_answers(args.table.rules.grace());
    let interrupted = launcher.clone();
    signals::on_stop_request(move || interrupted.interrupt())?;
    let session = Session { launcher, threads: args.threads.map(usize::from), keeps_record: false };

    let Findings { comparison, troubles, failure } = pairs.play(&session, &worker)?;
    let answer = Answer {
        comparison: &comparison,
        seed: args.seed,
        seats: pairs.table.seats(),
        field: pairs.table.field().name,
        settings: pairs.table.rules(),
        troubles: &troubles,
    };
    let text = if args.json { serde_json::to_string(&answer)? } else { in_words(&answer, &args) };
    writeln!(std::io::stdout(), "{text}")?;
    failure.map_or(Ok(()), Err)
}

fn in_words(answer: &Answer, args: &Args) -> String {
    let Answer { comparison, seed, seats, field, settings, troubles } = *answer;
    let leagues = count(comparison.leagues, "league");
    let rounds = count(settings.rounds, "round");
    let mut lines = vec![
        format!("Each played the same {leagues}: {rounds}, {seats} seats, the field {field}, seed {seed}."),
        String::new(),
        format!("old {:8.2} points a league  {}", comparison.old, args.old),
        format!("new {:8.2} points a league  {}", comparison.new, args.new),
        String::new(),
    ];
    lines.extend(troubles.iter().map(Troubles::to_string));
    lines.push(comparison.to_string());
    if comparison.verdict == Verdict::Unclear && comparison.largest_difference() != Some(0.0) {
        if comparison.is_settled(args.within / 100.0) {
            lines.push("To look for a smaller difference, give a lower --within.".to_owned());
        } else if comparison.leagues == usize::from(args.repeat) {
            lines.push("To look for a smaller difference, give a higher --repeat.".to_owned());
        }
    }
    lines.join("\n")
}
