//! `gnumber contest`.

mod appeals;
mod create;
mod hand_ins;
mod pairs;
mod replay;
mod views;

use gnumber_protocol::LeagueId;

use super::{
    download::Target,
    orders,
    players::Player,
    remote::{Kind, Options, Remote},
    shared::{self, Id},
};

#[derive(clap::Args)]
#[command(after_help = shared::TOKEN_HELP)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the contests
    List,
    /// Show a contest's state and settings, how long it will take, and who is slowing it
    Show(Id),
    /// Create a contest from a TOML file and flags, which override the file
    Create(Box<create::Args>),
    /// Create a contest with another's players, tokens and hand-ins, and its settings unless you change them
    Again(Box<create::Again>),
    /// List the players with their real names and student numbers, and who is connected
    Players(Id),
    /// Start play; a hosted contest closes its hand-ins, and plays the final
    Start(orders::StartContest),
    #[command(flatten)]
    Shared(Box<shared::Action>),
    /// Show the standings
    Rankings(Id),
    /// List each heat's leagues, and who plays in them
    Leagues(Id),
    /// Show who was ready for whose spikes, as evidence of an agreement
    Debrief(Id),
    /// Show what became of a player's rounds, heat by heat
    Receipts(Player),
    /// Play a hosted league again on this machine, and compare it with its record
    Replay(replay::Args),
    /// Let some heats not count for a player, or take that back
    Excuse(appeals::Excuse),
    #[command(flatten)]
    HandIns(hand_ins::Action),
    /// Write the whole contest as one file, which `gnumber verify` recomputes
    Export {
        /// Its id
        id: LeagueId,
        #[command(flatten)]
        target: Target,
    },
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let remote = &Remote::new(Kind::Contest, args.options)?;
    super::ignore_closed_pipe(match args.action {
        Action::List => views::list(remote),
        Action::Show(Id { id }) => views::show(remote, &id),
        Action::Create(args) => create::run(remote, *args),
        Action::Again(args) => create::again(remote, *args),
        Action::Players(Id { id }) => views::players(remote, &id),
        Action::Start(args) => orders::start_contest(remote, args),
        Action::Shared(action) => shared::act(remote, *action),
        Action::Rankings(Id { id }) => views::rankings(remote, &id),
        Action::Leagues(Id { id }) => views::leagues(remote, &id),
        Action::Debrief(Id { id }) => pairs::show(remote, &id),
        Action::Receipts(player) => appeals::receipts(remote, &player),
        Action::Replay(args) => replay::run(remote, args),
        Action::Excuse(args) => appeals::excuse(remote, args),
        Action::HandIns(action) => hand_ins::act(remote, action),
        Action::Export { id, target } => target.receive(remote, remote.get(&remote.route(&id, "/export"))),
    })
}
