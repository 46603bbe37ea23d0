//! `gnumber league`.

use super::{
    create, download, orders, players,
    remote::{Kind, Options, Remote},
    room, settings,
    shared::{self, Id},
    views,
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
    /// List the leagues
    List,
    /// Show a league's state and settings
    Show(Id),
    /// List the presets that `create` takes
    Presets,
    /// Create a league from a preset, a TOML file and flags; each overrides the one before
    Create(Box<create::Args>),
    /// Create a league with another's players and tokens, and its settings unless you change them
    Again(Box<create::Again>),
    /// Create a room for classic bots, which can require tokens; the server needs --classic
    Room(Box<room::Args>),
    /// List the players with their real names and student numbers, and show the join code
    Players(Id),
    /// Start play
    Start(Id),
    /// Score the open round now; with --close organiser, `resume` then opens the next
    Close(Id),
    #[command(flatten)]
    Shared(Box<shared::Action>),
    /// Show the rankings
    Rankings(Id),
    /// Show what became of a player's rounds
    Receipts(players::Receipts),
    /// Write every round so far as JSON Lines, CSV or a classic table
    Export(download::Export),
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let remote = &Remote::new(Kind::League, args.options)?;
    super::ignore_closed_pipe(match args.action {
        Action::List => views::list(remote),
        Action::Show(Id { id }) => views::show(remote, &id),
        Action::Presets => settings::list_presets(remote),
        Action::Create(args) => create::run(remote, *args),
        Action::Again(args) => create::again(remote, *args),
        Action::Room(args) => room::run(remote, *args),
        Action::Players(Id { id }) => players::list(remote, &id),
        Action::Start(Id { id }) => orders::give(remote, &id, "start"),
        Action::Close(Id { id }) => orders::give(remote, &id, "close"),
        Action::Shared(action) => shared::act(remote, *action),
        Action::Rankings(Id { id }) => views::rankings(remote, &id),
        Action::Receipts(args) => players::receipts(remote, args),
        Action::Export(args) => download::export(remote, args),
    })
}
