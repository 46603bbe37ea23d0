use std::{
    io::{self, Write},
    sync::Arc,
    thread,
    time::Duration,
};

use anyhow::{Context, anyhow, ensure};
use gnumber_protocol::{
    Token,
    runner::{Installed, RunnerInfo},
};
use gnumber_runner::{Inventory, SLOW_JOBS_A_PLACE, Sandbox, Toolchains, Worker};
use gnumber_sdk::client::Address;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use tracing::level_filters::LevelFilter;

use crate::{
    link::Link,
    logs::{self, LogFormat},
    programs::Programs,
    runner::leases::Runner,
    saved_token, signals,
    stderr::say,
};

/// How often a runner asks for a server that is not up yet.
const ASK_EVERY: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
#[command(after_help = "The token is GNUMBER_RUNNER_TOKEN. For a server on this machine it is found by itself.\n\
                        A runner needs Linux with bubblewrap, and tests its sandbox before it takes any work.")]
pub(crate) struct Args {
    /// The server's web address
    #[arg(long, value_name = "URL", env = "GNUMBER_SERVER", default_value = "http://127.0.0.1:6180")]
    server: Address,
    /// Exit once the server has no more work, as a batch job should
    #[arg(long)]
    once: bool,
    /// The most leagues to play at once [default: one for each core, and more beside slow ones]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    leagues: Option<u16>,
    #[command(flatten)]
    programs: Programs,
    /// Only test the sandbox, and list the languages and Python packages that bots have in it
    #[arg(long, conflicts_with = "once")]
    list: bool,
    /// Only compile the Rust SDK, which otherwise the first Rust hand-in waits for. It needs crates.io
    #[arg(long, conflicts_with_all = ["once", "list"])]
    prepare: bool,
    /// How to write logs
    #[arg(long, env = "GNUMBER_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,
    /// For `serve --runner`.
    #[arg(long, hide = true)]
    until_stdin_closes: bool,
}

impl Args {
    /// How many quick leagues are played at once, and how many slow ones in the place of each.
    fn league_places(&self) -> (usize, usize) {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        self.leagues.map_or((cores, SLOW_JOBS_A_PLACE), |leagues| (leagues.into(), 1))
    }
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    logs::start(args.log_format, LevelFilter::INFO);
    if args.prepare {
        say!("Compiling the Rust SDK. The first time, that takes a few minutes.");
        let libraries = Toolchains::new(args.programs.python(), None).prepare_rust();
        let libraries =
            libraries.map_err(|problem| anyhow!(if problem.log.is_empty() { problem.message } else { problem.log }))?;
        return Ok(writeln!(io::stdout(), "The Rust SDK is ready in {}", libraries.display())?);
    }
    let toolchains = Toolchains::new(args.programs.python(), Some(Sandbox::new().map_err(anyhow::Error::msg)?));
    let Inventory { languages, missing, python_packages } = toolchains.inventory();
    let has = listed(&languages);
    if args.list {
        let mut out = io::stdout().lock();
        writeln!(out, "The sandbox works.\nLanguages: {has}\nPython packages: {}", listed(&python_packages))?;
        for (language, why) in missing {
            writeln!(out, "No {language}: {why}")?;
        }
        return Ok(());
    }
    for (language, why) in missing {
        tracing::info!("this runner cannot play {language}: {why}");
    }
    ensure!(!languages.is_empty(), "No language works in the sandbox. Install python3, or name it with --python.");

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let link = Link::new(args.server.clone(), runtime.block_on(token_for_server(&args))?)?;
    let name = std::fs::read_to_string("/proc/sys/kernel/hostname").unwrap_or_default().trim().to_owned();
    let id = format!("{:016x}", getrandom::u64()?);
    let version = env!("CARGO_PKG_VERSION").to_owned();
    let (leagues_at_once, _) = args.league_places();
    let info = RunnerInfo { id, name, version, languages, python_packages, leagues_at_once };
    tracing::info!("the runner's sandbox works, with {has}; taking work from {}", args.server);
    let worker = Worker::new(toolchains);
    let stop = CancellationToken::new();
    let runner =
        Runner { link, info, worker, is_once: args.once, stop, is_cut_off: false.into(), failures_in_a_row: 0.into() };

    let outcome = runtime.block_on(work(Arc::new(runner), &args));
    // A compiler may still be running. It ends with this process.
    runtime.shutdown_background();
    outcome
}

async fn token_for_server(args: &Args) -> anyhow::Result<Token> {
    let no_token = "A runner needs its server's token. Set GNUMBER_RUNNER_TOKEN to the same value as there, or to what \
                    is in the file runner-token in the server's GNUMBER_HOME.";
    let found = saved_token::RUNNER.find()?.context(no_token)?;
    let link = Link::without_token(args.server.clone())?;
    let may_send = loop {
        match saved_token::RUNNER.may_send(&found, &link).await {
            Err(error) if error.may_pass() && !args.once => tracing::warn!("the runner waits for its server: {error}"),
            answer => break answer?,
        }
        tokio::time::sleep(ASK_EVERY).await;
    };
    ensure!(may_send, no_token);
    Ok(found.token)
}

async fn work(runner: Arc<Runner>, args: &Args) -> anyhow::Result<()> {
    let signal = signals::stop_requested()?;
    let stop = runner.stop.clone();
    tokio::spawn(async move {
        signal.await;
        stop.cancel();
    });
    if args.until_stdin_closes {
        let stop = runner.stop.clone();
        thread::spawn(move || {
            let _ = io::copy(&mut io::stdin(), &mut io::sink());
            stop.cancel();
        });
    }

    let mut places = JoinSet::new();
    let (league_places, leagues_a_place) = args.league_places();
    for _ in 0..league_places {
        places.spawn(Arc::clone(&runner).take_jobs(false, leagues_a_place));
    }
    places.spawn(Arc::clone(&runner).take_jobs(true, SLOW_JOBS_A_PLACE));
    let mut outcome = Ok(());
    while let Some(ended) = places.join_next().await {
        if let Err(error) = ended.context("the runner failed").flatten() {
            runner.stop.cancel();
            outcome = outcome.and(Err(error));
        }
    }
    outcome
}

fn listed(all: &[Installed]) -> String {
    let each = Vec::from_iter(all.iter().map(|Installed { name, version }| format!("{name} {version}")));
    if each.is_empty() { "none".to_owned() } else { each.join(", ") }
}
