//! The commands that leagues and contests have alike.

use gnumber_protocol::LeagueId;

use super::{grades, import, orders, players, remote::Remote, views};

pub(super) const TOKEN_HELP: &str =
    "The organiser's token is GNUMBER_ADMIN_TOKEN, or else the one that `gnumber serve` keeps here.";

#[derive(clap::Args)]
pub(super) struct Id {
    /// Its id
    pub(super) id: LeagueId,
}

#[derive(clap::Subcommand)]
pub(super) enum Action {
    /// Pause play
    Pause(Id),
    /// Go on after a pause or a round that you closed, or play on without the missing players
    Resume(Id),
    /// Finish for good, discarding the open round or heat; a league with --close organiser scores its round first
    Stop(Id),
    /// Change the pace or the deadline, also during play
    Set(orders::Timing),
    /// Make a seat, and print its token and link
    Add(players::Add),
    /// Make a seat for each student of a class list, and print their tokens and links
    Import(import::Import),
    /// Take a player out of the game, and a student out of her whole course; the rounds already played stand
    Remove(players::Player),
    /// Undo a removal; the player has her old token and scores again
    Restore(players::Player),
    /// Change a player's display name
    Rename(players::Rename),
    /// Give a player, or everyone, a new token and link; the old ones stop working
    Reissue(players::Reissue),
    /// Show what the organiser and the assistants have done
    Log(Id),
    /// Write the grade sheet, or fill marks into a learning platform's gradebook
    Grades(grades::Args),
    /// Delete it, with its rounds and grades
    Delete(orders::Delete),
}

pub(super) fn act(remote: &Remote, action: Action) -> anyhow::Result<()> {
    match action {
        Action::Pause(Id { id }) => orders::give(remote, &id, "pause"),
        Action::Resume(Id { id }) => orders::resume(remote, &id),
        Action::Stop(Id { id }) => orders::give(remote, &id, "stop"),
        Action::Set(args) => orders::set(remote, args),
        Action::Add(args) => players::add(remote, args),
        Action::Import(args) => import::run(remote, args),
        Action::Remove(args) => players::remove(remote, args),
        Action::Restore(args) => players::restore(remote, args),
        Action::Rename(args) => players::rename(remote, args),
        Action::Reissue(args) => players::reissue(remote, args),
        Action::Log(Id { id }) => views::log(remote, &id),
        Action::Grades(args) => grades::run(remote, args),
        Action::Delete(args) => orders::delete(remote, args),
    }
}
