use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{anyhow, ensure};
use gnumber_debrief::{Debrief, Debriefer, Player, Table, TextTable, report, screens};
use gnumber_engine::record::{Record, RecordText};
use gnumber_protocol::{Locale, Name, Range, Refusal, Text, nearest, quoted};
use gnumber_sheets::answers::{self, AnswerPicks, AnswerTable, LeftOut, is_table};
use serde::Serialize;

use crate::{
    lab::files,
    record_file::{read_within, record_in},
    stderr::say,
    table,
    usage::wrong_usage,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gnumber debrief week-1.jsonl --report week-1.html
  gnumber debrief week-1.jsonl --player ada
  gnumber debrief answers.xlsx --column guess --factor 2/3 --report answers.html")]
pub(crate) struct Args {
    /// A league's JSON Lines export, a classic table, or a table of answers as CSV or a workbook; - is standard input
    file: PathBuf,
    /// Say why this player wins or loses, and what to try next
    #[arg(long, value_name = "NAME", conflicts_with = "json")]
    player: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Save one HTML page with charts, which needs no network and prints well
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Save a CSV table with a row for each seat
    #[arg(long, value_name = "FILE")]
    players_csv: Option<PathBuf>,
    /// Save a CSV table with a row for each round
    #[arg(long, value_name = "FILE")]
    rounds_csv: Option<PathBuf>,
    #[command(flatten)]
    picks: Picks,
}

#[derive(clap::Args)]
#[group(id = "answers")]
#[command(next_help_heading = "A table of answers")]
struct Picks {
    /// The column of answers: a heading, or a number from 1. With a column for each round: A,B,C or FIRST..LAST
    /// [default: the only one that fits]
    #[arg(long, value_name = "COLUMN")]
    column: Option<String>,
    /// The column that says which round a row belongs to, or none [default: one headed "round"]
    #[arg(long, value_name = "COLUMN")]
    round_column: Option<String>,
    /// The column of names, or none [default: one with a known heading]
    #[arg(long, value_name = "COLUMN")]
    name_column: Option<String>,
    /// The factor that was played with, such as 2/3 [default: 0.618]
    #[arg(long)]
    factor: Option<String>,
    /// The numbers that were legal: closed (0 to 100), whole, or open (without 0 and 100) [default: closed]
    #[arg(long)]
    range: Option<Range>,
    /// The row that holds the headings; 0 if there is none
    #[arg(long, value_name = "N")]
    header_row: Option<usize>,
    /// The sheet of a workbook [default: the first with answers]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

impl From<Picks> for AnswerPicks {
    fn from(Picks { column, round_column, name_column, factor, range, header_row, sheet }: Picks) -> Self {
        Self { sheet, header_row, column, round_column, name_column, factor, range }
    }
}

/// What `--json` prints.
#[derive(Serialize)]
struct Findings {
    #[serde(flatten)]
    debrief: Debrief,
    /// Only for a table of answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    left_out: Option<Vec<LeftOut>>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let paths = [args.report.as_deref(), args.players_csv.as_deref(), args.rounds_csv.as_deref()];
    let paths = Vec::from_iter(paths.into_iter().flatten());
    let input = args.file.canonicalize().ok();
    let is_overwritten = input.is_some() && paths.iter().any(|path| path.canonicalize().ok() == input);
    ensure!(!is_overwritten, wrong_usage("That would overwrite the record. Give the output another name."));
    files::check_writable(&paths)?;

    let findings = read(&args.file, &args.picks.into())?;
    let debrief = &findings.debrief;
    let text = match &args.player {
        Some(name) => Text::lines(debrief.advice(find(debrief, name)?.seat)).into(),
        None if args.json => serde_json::to_string(&findings)?,
        None => overview(debrief),
    };
    // A closed pipe must not cost the files.
    let printed = writeln!(std::io::stdout(), "{text}");
    if let Some(path) = &args.report {
        files::save(path, report(debrief, Locale::english()).as_bytes())?;
    }
    if let Some(path) = &args.players_csv {
        files::save(path, Table::Players.csv(debrief).as_bytes())?;
    }
    if let Some(path) = &args.rounds_csv {
        files::save(path, Table::Rounds.csv(debrief).as_bytes())?;
    }
    Ok(printed?)
}

fn read(path: &Path, picks: &AnswerPicks) -> anyhow::Result<Findings> {
    let bytes = read_within(path, Record::MOST_BYTES)?;
    if picks.column.is_some() {
        return of_table(path, &bytes, picks);
    }
    match record_in(path, &bytes) {
        Err(_) if is_table(&bytes) => of_table(path, &bytes, picks),
        record => {
            let record = record?.league(path)?;
            let misplaced = "This is a record, which has its own rules and players. Leave out the flags for a table.";
            ensure!(*picks == AnswerPicks::default(), wrong_usage(misplaced));
            Ok(Findings { debrief: of_record(&record), left_out: None })
        }
    }
}

fn of_table(path: &Path, bytes: &[u8], picks: &AnswerPicks) -> anyhow::Result<Findings> {
    let explained = |refusal: Refusal| match &refusal.field {
        Some(field) => wrong_usage(format!("{}: {refusal} (--{})", path.display(), field.replace('_', "-"))),
        None => anyhow!("{}: {refusal}", path.display()),
    };
    let AnswerTable { game, notes, .. } = answers::read(bytes, picks, Locale::english()).map_err(explained)?;
    let game = game.map_err(explained)?;
    for note in &notes {
        say!("{note}");
    }
    let debrief = Debrief::of_table(&game.settings, game.rankings, &game.results, game.follows_players, notes);
    Ok(Findings { debrief, left_out: Some(game.left_out) })
}

fn of_record(record: &RecordText) -> Debrief {
    let rankings = record.verify().unwrap_or_else(|mismatch| {
        say!("warning: the record does not verify, and is used as it is. {mismatch}");
        record.rankings()
    });
    let mut debriefer = Debriefer::new(&record.outline.settings, record.outline.rounds, rankings);
    for mut result in record.results() {
        // In a record that does not verify, G can be any number, and no chart has room for 1e308.
        result.g = result.g.clamp(0.0, 100.0);
        debriefer.record(&result);
    }
    debriefer.finish()
}

fn find<'a>(debrief: &'a Debrief, name: &str) -> anyhow::Result<&'a Player> {
    let key = Name::lossy(name).key();
    debrief.players.iter().find(|player| player.name.key() == key).ok_or_else(|| {
        let hint = nearest(name, debrief.players.iter().map(|player| &*player.name));
        let hint = hint.map_or(String::new(), |name| format!(" Did you mean {}?", quoted(name)));
        wrong_usage(format!("The record has no player {}.{hint}", quoted(name)))
    })
}

fn overview(debrief: &Debrief) -> String {
    let mut parts = vec![debrief.scope().to_string()];
    parts.extend(screens(debrief).iter().map(|screen| format!("{}\n  {}", screen.title, screen.sentence)));
    if debrief.players.is_empty() {
        parts.push("For the charts, add --report FILE.".to_owned());
    } else {
        let TextTable { header, text_columns, rows } = debrief.player_table();
        parts.push(table::columns(&Vec::from_iter(header.iter().map(|heading| &**heading)), &text_columns, rows));
        parts.extend(debrief.notes().into_iter().map(String::from));
        parts.push("For one player's advice, add --player NAME. For the charts, add --report FILE.".to_owned());
    }
    parts.join("\n\n")
}
