//! Making a contest, from nothing or after another.

use std::path::PathBuf;

use anyhow::Context;
use gnumber_protocol::{
    LeagueId, Settings,
    answers::{ContestInfo, Play},
    limits,
};
use reqwest::Method;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    commands::organise::{
        create::{Players, create},
        remote::{Remote, plain},
        settings::{Fields, Rules, check_bots, given},
        status,
    },
    record_file::read_within,
    usage::wrong_usage,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The new contest's id, such as final, unless the file has one
    #[arg(required_unless_present = "file")]
    id: Option<LeagueId>,
    #[command(flatten)]
    players: Players,
    #[command(flatten)]
    options: ContestOptions,
}

#[derive(clap::Args)]
pub(super) struct Again {
    /// The contest to run again
    id: LeagueId,
    /// The new contest's id
    new_id: LeagueId,
    #[command(flatten)]
    options: ContestOptions,
}

#[derive(clap::Args, Serialize)]
#[command(next_help_heading = "Settings")]
struct ContestOptions {
    /// Read settings from a TOML file
    #[arg(long)]
    #[serde(skip)]
    file: Option<PathBuf>,
    /// How often the class is dealt into new groups
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    heats: Option<u32>,
    /// Students in each league [default: from 2 to 4, by the size of the class]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    group_size: Option<u32>,
    /// Steady bots fill each league up to this many seats
    #[arg(long, value_name = "N")]
    min_seats: Option<usize>,
    /// What ranks a player: the mean of her heats without the best and the worst quarter, or of them all
    #[arg(long, value_parser = ["middle", "mean"])]
    measure: Option<String>,
    /// Makes the deals repeatable; whoever knows it can foresee them [default: a secret one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Whether the students' own machines play, or runners play their hand-ins
    #[arg(long, value_parser = ["connected", "hosted"])]
    play: Option<String>,
    /// When it starts by itself, such as 2031-05-20T18:00:00+02:00
    #[arg(long, value_name = "TIME")]
    closes_at: Option<String>,
    #[command(flatten)]
    #[serde(skip)]
    rules: Rules,
}

impl ContestOptions {
    /// `fields` with what the file and then the flags change.
    fn over(&self, remote: &Remote, mut fields: Fields) -> anyhow::Result<Fields> {
        let mut rules = given(fields.remove("league"));
        if let Some(path) = &self.file {
            let request = remote.order(Method::POST, "/v1/settings/contest")?;
            let request = request.body(read_within(path, limits::MESSAGE_BYTES)?);
            let mut filed: Fields = remote.call(request).with_context(|| path.display().to_string())?;
            rules.extend(given(filed.remove("league")));
            fields.extend(filed);
        }
        rules.extend(given(&self.rules));
        check_bots(&Settings::default().with(&rules).map_err(wrong_usage)?)?;
        fields.extend(given(self));
        fields.insert("league".to_owned(), rules.into());
        Ok(fields)
    }
}

pub(super) fn run(remote: &Remote, Args { id, players, options }: Args) -> anyhow::Result<()> {
    let mut fields = options.over(remote, Fields::new())?;
    fields.extend(given(json!({"id": id})));
    create(remote, fields, players, describe)
}

pub(super) fn again(remote: &Remote, Again { id, new_id, options }: Again) -> anyhow::Result<()> {
    let ContestInfo { mut settings, .. } = remote.call(remote.get(&remote.route(&id, "")))?;
    settings.closes_at = None;
    let mut fields = options.over(remote, given(settings))?;
    fields.extend(given(json!({"id": new_id, "from": id, "with_code": true})));
    create(remote, fields, Players::default(), describe)
}

fn describe(made: &Value, page: &str) -> anyhow::Result<String> {
    let contest = ContestInfo::deserialize(made)?;
    let id = &contest.settings.id;
    let start = match &contest.settings.closes_at {
        Some(time) => format!("It starts by itself at {}.", plain(time)),
        None if contest.settings.play == Play::Hosted => {
            format!("Students can hand in now. To close hand-ins and play the final: gnumber contest start {id}")
        }
        None => format!("Start it with: gnumber contest start {id}"),
    };
    Ok(format!("{}\nBoard: {page}\n{start}", status::of_contest(&contest)))
}
