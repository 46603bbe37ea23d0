//! One file per command.

mod arena;
mod backtest;
mod backup;
mod bench;
mod bot;
mod compare;
mod completions;
mod debrief;
mod demo;
mod doctor;
mod hand_in;
mod health;
mod new;
mod organise;
mod runner;
mod serve;
mod sim;
mod verify;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Watch 20 bots play a whole league on a real server
    Demo(demo::Args),
    /// Run leagues for bots and people to join
    Serve(serve::Args),
    /// Check that this machine is ready for a class
    Doctor(doctor::Args),
    /// Play a bot on a server, or explain the built-in ones
    Bot(Box<bot::Args>),
    /// Write a starter bot, with one function to change
    New(new::Args),
    /// Hand your bot in to a hosted contest
    HandIn(hand_in::Args),
    /// Play the hand-ins of a server's hosted contests, in a sandbox
    Runner(runner::Args),
    /// Keep a term's students, for all its leagues and contests
    Course(Box<organise::course::Args>),
    /// Create, steer and grade leagues
    League(Box<organise::league::Args>),
    /// Rank a class over many small leagues
    Contest(Box<organise::contest::Args>),
    /// Let teaching assistants run leagues and contests
    Assistant(organise::assistant::Args),
    /// Play leagues offline, to compare bots or to grade a folder of them
    Sim(Box<sim::Args>),
    /// Find out whether a new bot is better than an old one
    Compare(Box<compare::Args>),
    /// Add a bot to a recorded league
    Backtest(backtest::Args),
    /// Show how the players reasoned, and why each wins or loses
    Debrief(debrief::Args),
    /// Recompute a record, and name the first round that is wrong
    Verify(verify::Args),
    /// Exit with 0 if a server answers and can write to its database
    Health(health::Args),
    /// Measure how fast this machine plays
    Bench(bench::Args),
    /// Copy the database, even while a server is using it
    Backup(backup::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
    /// Play, score and read for the Python SDK, on stdin and stdout
    #[command(hide = true)]
    Arena(Box<arena::Args>),
}

impl Command {
    /// `parser` builds the whole command line, for completions.
    pub(crate) fn run(self, parser: fn() -> clap::Command) -> anyhow::Result<()> {
        match self {
            Self::Demo(args) => demo::run(args),
            Self::Serve(args) => serve::run(args),
            Self::Doctor(args) => doctor::run(args),
            Self::Bot(args) => bot::run(*args),
            Self::New(args) => new::run(args),
            Self::HandIn(args) => hand_in::run(args),
            Self::Runner(args) => runner::run(args),
            Self::Course(args) => organise::course::run(*args),
            Self::League(args) => organise::league::run(*args),
            Self::Contest(args) => organise::contest::run(*args),
            Self::Assistant(args) => organise::assistant::run(args),
            Self::Sim(args) => sim::run(*args),
            Self::Compare(args) => compare::run(*args),
            Self::Backtest(args) => backtest::run(args),
            Self::Debrief(args) => debrief::run(args),
            Self::Verify(args) => verify::run(args),
            Self::Health(args) => health::run(args),
            Self::Bench(args) => bench::run(args),
            Self::Backup(args) => backup::run(args),
            Self::Completions(args) => completions::run(args, parser()),
            Self::Arena(args) => arena::run(*args),
        }
    }
}
