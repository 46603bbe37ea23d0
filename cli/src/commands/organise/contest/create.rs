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
        create::seat_roster,
        import::{ImportOptions, Importer},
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
    /// Seat the players of this league or contest, who keep their tokens
    #[arg(long, value_name = "ID")]
    from: Option<LeagueId>,
    /// Seat this class list
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    #[command(flatten)]
    import: ImportOptions,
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
    /// Players in each league [default: a fifth of the class, from 4 to 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    group_size: Option<u32>,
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
        let take_rules = |fields: &mut Fields| given(fields.remove("league"));
        let mut rules = take_rules(&mut fields);
        if let Some(path) = &self.file {
            let request = remote.order(Method::POST, "/v1/settings/contest")?;
            let request = request.body(read_within(path, limits::MESSAGE_BYTES)?);
            let mut filed = remote.call(request).with_context(|| path.display().to_string())?;
            rules.extend(take_rules(&mut filed));
            fields.extend(filed);
        }
        rules.extend(given(&self.rules));
        check_bots(&Settings::default().with(&rules).map_err(wrong_usage)?)?;
        fields.extend(given(self));
        fields.insert("league".to_owned(), rules.into());
        Ok(fields)
    }
}

pub(super) fn run(remote: &Remote, Args { id, from, roster, import, options }: Args) -> anyhow::Result<()> {
    let mut fields = options.over(remote, Fields::new())?;
    fields.extend(given(json!({"id": id, "from": from})));
    let importer = Importer::if_wanted(roster, import)?;
    if let Some(importer) = importer.as_ref().filter(|importer| importer.is_dry_run()) {
        return importer.preview(remote, None);
    }
    create(remote, &fields, importer)
}

pub(super) fn again(remote: &Remote, Again { id, new_id, options }: Again) -> anyhow::Result<()> {
    let ContestInfo { mut settings, .. } = remote.call(remote.get(&remote.route(&id, "")))?;
    settings.closes_at = None;
    let mut fields = options.over(remote, given(settings))?;
    fields.extend(given(json!({"id": new_id, "from": id})));
    create(remote, &fields, None)
}

fn create(remote: &Remote, fields: &Fields, importer: Option<Importer>) -> anyhow::Result<()> {
    let mut made: Value = remote.call(remote.order(Method::POST, "/v1/contests")?.json(fields))?;
    let id = ContestInfo::deserialize(&made)?.settings.id;
    let seated = importer.map(|importer| seat_roster(remote, importer, &id, &mut made)).transpose()?;
    let contest = ContestInfo::deserialize(&made)?;
    let start = match &contest.settings.closes_at {
        Some(time) => format!("It starts by itself at {}.", plain(time)),
        None if contest.settings.play == Play::Hosted => {
            format!("Students can hand in now. To close hand-ins and play the final: gnumber contest start {id}")
        }
        None => format!("Start it with: gnumber contest start {id}"),
    };
    let seated = seated.map(|text| text + "\n\n").unwrap_or_default();
    remote.report(&made, format!("{seated}{}\nBoard: {}\n{start}", status::of_contest(&contest), remote.page(&id)?))
}
