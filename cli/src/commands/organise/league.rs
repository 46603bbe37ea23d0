//! Everything that the organiser's page does, from a terminal or a script.

use gnumber_protocol::LeagueId;

use super::{
    create, download, grades, import, orders, players,
    remote::{Kind, Options, Remote},
    room, settings, views,
};

#[derive(clap::Args)]
#[command(
    after_help = "The organiser's token is GNUMBER_ADMIN_TOKEN, or else the one that `gnumber serve` keeps here."
)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
struct League {
    /// The league's id
    id: LeagueId,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the leagues
    List,
    /// Show a league's state and settings
    Show(League),
    /// List the presets that `create` takes
    Presets,
    /// Create a league from a preset, a TOML file and flags; each overrides the one before
    Create(Box<create::Args>),
    /// Create a room for classic bots, which can require tokens; the server needs --classic
    Room(room::Args),
    /// Start a league that is waiting
    Start(League),
    /// Pause a league
    Pause(League),
    /// Go on after a pause, or play on without the missing players of a held league
    Resume(League),
    /// Finish a league for good, discarding the open round
    Stop(League),
    /// Change the pace or the deadline, also during play
    Set(orders::Timing),
    /// List the players with their real names and student numbers, and show the join code
    Players(League),
    /// Make a seat, and print its token and link
    Add(players::Add),
    /// Make a seat for each student of a class list, and print their tokens and links
    Import(import::Import),
    /// Take a player out of the game; the rounds that it played stand
    Remove(players::Player),
    /// Change a player's display name
    Rename(players::Rename),
    /// Give a player, or everyone, a new token and link; the old ones stop working
    Reissue(players::Reissue),
    /// Create a league with another's players and tokens, and its settings unless you change them
    Again(Box<create::Again>),
    /// Delete a league with its players and rounds
    Delete(orders::Delete),
    /// Show the rankings
    Rankings(League),
    /// Show what became of a player's rounds
    Receipts(players::Receipts),
    /// Show what the organiser has done
    Log(League),
    /// Write every round so far as JSON Lines, CSV or a classic table
    Export(download::Export),
    /// Write the grade sheet of one league or several, as CSV for Excel
    Grades(grades::Args),
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    super::ignore_closed_pipe(act(&Remote::new(Kind::League, args.options)?, args.action))
}

fn act(remote: &Remote, action: Action) -> anyhow::Result<()> {
    match action {
        Action::List => views::list(remote),
        Action::Show(League { id }) => views::show(remote, &id),
        Action::Presets => settings::list_presets(remote),
        Action::Create(args) => create::run(remote, *args),
        Action::Room(args) => room::run(remote, args),
        Action::Start(League { id }) => orders::give(remote, &id, "start"),
        Action::Pause(League { id }) => orders::give(remote, &id, "pause"),
        Action::Resume(League { id }) => orders::resume_league(remote, &id),
        Action::Stop(League { id }) => orders::give(remote, &id, "stop"),
        Action::Set(args) => orders::set(remote, args),
        Action::Players(League { id }) => players::list(remote, &id),
        Action::Add(args) => players::add(remote, args),
        Action::Import(args) => import::import(remote, args),
        Action::Remove(args) => players::remove(remote, args),
        Action::Rename(args) => players::rename(remote, args),
        Action::Reissue(args) => players::reissue(remote, args),
        Action::Again(args) => create::again(remote, *args),
        Action::Delete(args) => orders::delete(remote, args),
        Action::Rankings(League { id }) => views::rankings(remote, &id),
        Action::Receipts(args) => players::receipts(remote, args),
        Action::Log(League { id }) => views::log(remote, &id),
        Action::Export(args) => download::export(remote, args),
        Action::Grades(args) => grades::run(remote, args),
    }
}
