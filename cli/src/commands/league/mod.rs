//! Everything that the organiser's page does, from a terminal or a script.

mod create;
mod download;
mod handouts;
mod orders;
mod players;
mod remote;
mod room;
mod views;

use std::io;

use gnumber_protocol::LeagueId;
use gnumber_sdk::client::Address;

use self::remote::Remote;

#[derive(clap::Args)]
#[command(
    after_help = "The organiser's token is GNUMBER_ADMIN_TOKEN, or else the one that `gnumber serve` keeps here."
)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
    /// The server's web address
    #[arg(long, global = true, value_name = "URL", default_value = "http://127.0.0.1:6180", display_order = 100)]
    server: Address,
    /// Print one JSON object
    #[arg(long, global = true, display_order = 100)]
    json: bool,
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
    Import(handouts::Import),
    /// Take a player out of the game; the rounds that it played stand
    Remove(players::Player),
    /// Change a player's display name
    Rename(players::Rename),
    /// Give a player a new token and link; the old ones stop working
    Reissue(players::Player),
    /// Create a league with another's settings, players and tokens
    Again(orders::Again),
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
    Grades(download::Grades),
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    match act(&Remote::new(args.server, args.json)?, args.action) {
        // As in `gnumber league export week-1 | head`.
        Err(error)
            if error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            Ok(())
        }
        outcome => outcome,
    }
}

fn act(remote: &Remote, action: Action) -> anyhow::Result<()> {
    match action {
        Action::List => views::list(remote),
        Action::Show(League { id }) => views::show(remote, &id),
        Action::Presets => create::list_presets(remote),
        Action::Create(args) => create::run(remote, *args),
        Action::Room(args) => room::run(remote, args),
        Action::Start(League { id }) => orders::give(remote, &id, "start"),
        Action::Pause(League { id }) => orders::give(remote, &id, "pause"),
        Action::Resume(League { id }) => orders::give(remote, &id, "resume"),
        Action::Stop(League { id }) => orders::give(remote, &id, "stop"),
        Action::Set(args) => orders::set(remote, args),
        Action::Players(League { id }) => players::list(remote, &id),
        Action::Add(args) => players::add(remote, args),
        Action::Import(args) => handouts::import(remote, args),
        Action::Remove(args) => players::remove(remote, args),
        Action::Rename(args) => players::rename(remote, args),
        Action::Reissue(args) => players::reissue(remote, args),
        Action::Again(args) => orders::again(remote, args),
        Action::Delete(args) => orders::delete(remote, args),
        Action::Rankings(League { id }) => views::rankings(remote, &id),
        Action::Receipts(args) => players::receipts(remote, args),
        Action::Log(League { id }) => views::log(remote, &id),
        Action::Export(args) => download::export(remote, args),
        Action::Grades(args) => download::grades(remote, args),
    }
}
