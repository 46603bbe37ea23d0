use std::{io::Write, path::Path};

use anyhow::Context;
use gnumber_bots::{Entrant, field, lineup};
use gnumber_protocol::{LeagueId, Standing, Token, limits};
use gnumber_sdk::{
    RngExt,
    client::{Client, Event, Events, Finish},
    seeded_rng,
};
use gnumber_server::{Addresses, Config, Database, Server, StartError, new_token};
use indicatif::{ProgressBar, ProgressStyle};
use reqwest::Method;
use serde_json::json;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::{link::Link, signals::stop_requested, stderr::say, table};

/// One bot in this many plays over HTTP, and the others over TCP.
const HTTP_EVERY: usize = 4;
/// So long that no bot is ever late, and a seed gives the same league on a busy machine.
const DEADLINE_MS: u64 = 10 * 60 * 1000;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many rounds to play
    #[arg(long, default_value_t = 1700, value_parser = clap::value_parser!(u64).range(1..=limits::ROUNDS))]
    rounds: u64,
    /// The same seed gives the same rankings [default: a new one]
    #[arg(long)]
    seed: Option<u64>,
    /// Print one JSON object and exit, rather than keep serving
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let scratch = tempfile::Builder::new().prefix("gnumber-demo-").tempdir();
    let scratch = scratch.context("The demo's database needs a temporary folder")?;
    tokio::runtime::Runtime::new()?.block_on(async {
        let stop = stop_requested()?;
        let organiser = new_token();
        let server = bind(scratch.path(), &organiser, !args.json).await?;
        let addresses = server.addresses().clone();
        let over = CancellationToken::new();
        let serving = tokio::spawn(server.run(over.clone().cancelled_owned()));
        tokio::pin!(stop);
        let outcome = tokio::select! {
            outcome = show(&args, &addresses, &organiser) => outcome,
            () = &mut stop => Err(anyhow::anyhow!("The demo was stopped before its last round.")),
        };
        if outcome.is_ok() && !args.json {
            say!("Still serving. Press Ctrl-C to stop.");
            stop.await;
        }
        over.cancel();
        serving.await?;
        outcome
    })
}

async fn bind(folder: &Path, organiser: &Token, try_usual_ports: bool) -> Result<Server, StartError> {
    let mut config = Config::new(Database::Sqlite(folder.join("demo.db")), organiser.clone());
    if try_usual_ports && let Ok(server) = Server::bind(config.clone()).await {
        return Ok(server);
    }
    config.http.set_port(0);
    config.tcp.set_port(0);
    Server::bind(config).await
}

async fn show(args: &Args, addresses: &Addresses, organiser: &Token) -> anyhow::Result<()> {
    let entrants = lineup(&field("demo").context("there is no field named demo")?)?;
    let seed = args.seed.map_or_else(|| getrandom::u32().map(u64::from), Ok)?;
    let bots = entrants.len();
    let rounds = args.rounds;
    let page = addresses.league_url(&LeagueId::main());
    create_league(addresses, organiser, rounds, bots).await.context("The demo's league could not be made")?;
    say!("{bots} bots play {rounds} rounds over TCP and HTTP, with seed {seed}. Watch at {page}");

    let started = std::time::Instant::now();
    let rankings = play(&entrants, addresses, seed, rounds).await?;
    let seconds = started.elapsed().as_secs_f64();
    say!("{rounds} rounds took {seconds:.1} s, each stored on disk before it was announced.\n");

    let mut out = std::io::stdout().lock();
    if args.json {
        let summary = json!({"seed": seed, "played": rounds, "rankings": rankings});
        writeln!(out, "{summary}")?;
    } else {
        writeln!(out, "{}\n", table::rankings(&rankings))?;
        writeln!(out, "Rankings as JSON:       {}/rankings", addresses.http_url)?;
        writeln!(out, "Replay, round by round: {page}/replay")?;
    }
    Ok(())
}

/// Replaces the new database's own `main`, which is the league that `/rankings` shows.
async fn create_league(addresses: &Addresses, organiser: &Token, rounds: u64, bots: usize) -> anyhow::Result<()> {
    let settings = json!({
        "id": "main", "rounds": rounds, "start_when_players": bots, "pace_ms": 0, "deadline_ms": DEADLINE_MS,
    });
    let link = Link::new(addresses.http_url.parse()?, organiser.clone())?;
    link.send(link.request(Method::DELETE, "/v1/leagues/main?confirm=main")).await?;
    link.send(link.request(Method::POST, "/v1/leagues").json(&settings)).await?;
    Ok(())
}

async fn play(entrants: &[Entrant], addresses: &Addresses, seed: u64, rounds: u64) -> anyhow::Result<Vec<Standing>> {
    let mut bots = JoinSet::new();
    let mut seeds = seeded_rng(seed, 0);
    let mut last_events = None;
    for (seat, entrant) in entrants.iter().enumerate() {
        let server = if (seat + 1) % HTTP_EVERY == 0 { &addresses.http_url } else { &addresses.tcp_url };
        let mut client = Client::new(server.parse()?).league("main").name(&*entrant.name).seed(seeds.random());
        let events = last_events.insert(client.events());
        bots.spawn(client.save_nothing().play_async(entrant.strategy()?));
        // One at a time, so that each bot has the same seat in every run.
        while events.recv().await.is_some_and(|event| !matches!(event, Event::Joined { .. })) {}
    }
    let everyone = async {
        let mut finish: Option<Finish> = None;
        while let Some(bot) = bots.join_next().await {
            finish = Some(bot??);
        }
        finish.context("the field is empty")
    };
    let (finish, ()) = tokio::try_join!(everyone, show_progress(last_events, rounds))?;
    Ok(finish.rankings)
}

async fn show_progress(events: Option<Events>, rounds: u64) -> anyhow::Result<()> {
    let Some(mut events) = events else { return Ok(()) };
    let style = ProgressStyle::with_template("{bar:40} round {pos}/{len}   {msg}")?;
    // Dropping it clears it.
    let bar = ProgressBar::new(rounds).with_style(style);
    while let Some(event) = events.recv().await {
        match event {
            Event::Round { round, g, .. } => {
                bar.set_message(format!("G = {g:.3}"));
                bar.set_position(round);
            }
            Event::Retrying { cause, .. } => bar.set_message(format!("waiting for {cause}")),
            _ => {}
        }
    }
    Ok(())
}
