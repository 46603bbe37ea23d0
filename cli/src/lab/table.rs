//! The flags that say which game is played offline: the table, its classmates and the rules.

use std::{path::Path, time::Duration};

use anyhow::Context;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use gnumber_bots::{Field, Table, fields};
use gnumber_engine::record::decode;
use gnumber_protocol::{LeagueId, Range, Scoring, Settings, answers::ContestInfo, limits, parse_factor, quoted};
use reqwest::Method;

use super::session::USUAL_GRACE;
use crate::{link::Link, record_file::read_within, usage::wrong_usage};

const WHAT_A_TABLE_IS: &str = "Give --table the word default, a contest's address such as \
    http://HOST:6180/contests/final, or a file saved from http://HOST:6180/v1/contests/final.";

#[derive(clap::Args)]
pub(crate) struct TableArgs {
    /// Play a contest's seats, rules and built-in bots: its address, its saved JSON, or `default` for a default final
    #[arg(long, value_name = "CONTEST")]
    pub(crate) table: Option<String>,
    /// Seat these 20 opponents. At a --table, they stand in for the classmates [default there: class]
    #[arg(long, value_name = "NAME", value_parser = named_field())]
    pub(crate) field: Option<&'static Field>,
    #[command(flatten)]
    pub(crate) rules: Rules,
}

#[derive(clap::Args)]
#[command(next_help_heading = "League settings (a table has its own defaults)")]
pub(crate) struct Rules {
    /// Rounds in each league [default: 1700, or a contest's 300]
    #[arg(long, value_name = "N")]
    rounds: Option<u64>,
    /// 1 or 2 a seat [default: 1, or 2 where the field or a bot from --bot is made for that]
    #[arg(long, value_name = "K")]
    numbers: Option<usize>,
    /// winner or classic [default: winner]
    #[arg(long, value_name = "S")]
    scoring: Option<Scoring>,
    /// open (above 0 and below 100), closed (0 and 100 too) or whole (whole numbers from 0 to 100) [default: open]
    #[arg(long)]
    range: Option<Range>,
    /// G is this times the mean, such as 0.618 or 2/3 [default: 0.618]
    #[arg(long, value_name = "F", value_parser = parse_factor)]
    factor: Option<f64>,
    /// The chance that a round gets one more number, which counts only toward G [default: 0, or a contest's 0.02]
    #[arg(long, value_name = "P")]
    wildcard: Option<f64>,
    /// The time that a program has each round; a later answer loses it [default: 1000, with 4 s to spare]
    #[arg(long, value_name = "MS")]
    deadline_ms: Option<u64>,
}

fn named_field() -> impl TypedValueParser<Value = &'static Field> {
    let names = fields().iter().map(|field| PossibleValue::new(field.name).help(field.summary));
    PossibleValuesParser::new(names).try_map(|name| Field::named(&name))
}

impl TableArgs {
    /// With `--field` alone, all of that field. With neither flag, the table of a default final.
    pub(crate) fn chosen(&self) -> anyhow::Result<Table> {
        let mut table = match (&self.table, self.field) {
            (Some(source), _) => read_table(source)?,
            (None, None) => Table::default(),
            (None, Some(field)) => {
                let mut rules = Settings::new("sim".parse()?);
                rules.numbers = field.numbers;
                Table::of_field(field, rules)
            }
        };
        if let Some(field) = self.field {
            table = table.with_field(field);
        }
        let rules = self.rules.over(table.rules().clone())?;
        Ok(table.with_rules(rules))
    }
}

impl Rules {
    /// How far past the deadline an answer still counts.
    pub(crate) fn grace(&self) -> Duration {
        if self.deadline_ms.is_some() { Duration::ZERO } else { USUAL_GRACE }
    }

    /// The usual `settings`, with what the flags change.
    pub(crate) fn over(&self, mut settings: Settings) -> anyhow::Result<Settings> {
        settings.numbers = self.numbers.unwrap_or(settings.numbers);
        settings.rounds = self.rounds.unwrap_or(settings.rounds);
        settings.scoring = self.scoring.unwrap_or(settings.scoring);
        settings.range = self.range.unwrap_or(settings.range);
        settings.factor = self.factor.unwrap_or(settings.factor);
        settings.wildcard = self.wildcard.unwrap_or(settings.wildcard);
        settings.deadline_ms = self.deadline_ms.unwrap_or(settings.deadline_ms);
        settings.pace_ms = 0;
        if settings.rounds == 0 {
            return Err(wrong_usage("A simulated league cannot be endless. Give --rounds 1 or more."));
        }
        settings.validate().map_err(wrong_usage)?;
        Ok(settings)
    }
}

fn read_table(source: &str) -> anyhow::Result<Table> {
    let source = source.trim();
    if source.eq_ignore_ascii_case("default") {
        return Ok(Table::default());
    }
    let contest = if source.contains("://") { fetch_contest(source)? } else { saved_contest(Path::new(source))? };
    let mut settings = contest.settings;
    // The server has left out those who were removed, and `seats` has not.
    if let Some(table) = contest.table {
        settings.group_size = Some(table.classmates.saturating_add(1));
    }
    Table::of_contest(settings, contest.seats).map_err(wrong_usage)
}

/// `url` is that of the contest's page, or of its JSON.
fn fetch_contest(url: &str) -> anyhow::Result<ContestInfo> {
    let no_contest = || wrong_usage(format!("{} is not a contest's address. {WHAT_A_TABLE_IS}", quoted(url)));
    let (server, rest) = url.split_once("/contests/").ok_or_else(no_contest)?;
    let id: LeagueId = rest.split(['/', '?', '#']).next().unwrap_or_default().parse().map_err(|_| no_contest())?;
    let link = Link::without_token(server.trim_end_matches("/v1").parse().map_err(wrong_usage)?)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    Ok(runtime.block_on(link.json(link.request(Method::GET, &format!("/v1/contests/{id}"))))?)
}

fn saved_contest(path: &Path) -> anyhow::Result<ContestInfo> {
    if !path.is_file() {
        return Err(wrong_usage(format!("There is no file {}. {WHAT_A_TABLE_IS}", path.display())));
    }
    let bytes = read_within(path, limits::MESSAGE_BYTES)?;
    let text = decode(&bytes).with_context(|| path.display().to_string())?;
    serde_json::from_str(&text).map_err(|error| {
        wrong_usage(format!("{} is not a contest's JSON ({error}). {WHAT_A_TABLE_IS}", path.display()))
    })
}
