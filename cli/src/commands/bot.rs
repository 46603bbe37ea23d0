use std::{io::Write, path::Path, time::Duration};

use anyhow::{Context, ensure};
use gnumber_bots::{BotOption, Entrant, Spec, catalogue, lineup};
use gnumber_protocol::{LeagueId, Name, PRACTICE_DOOR};
use gnumber_runner::Launcher;
use gnumber_sdk::{
    History, Move, Rng, Strategy,
    client::{Address, Client},
};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use crate::{
    programs::{Programs, starters_token},
    stderr::say,
    usage::wrong_usage,
};

/// Long enough for a shell to find that there is no such command, or Python that there is no such file.
const FALSE_START: Duration = Duration::from_millis(500);
const HOPELESS: &str = "The program can only fail, for the reason above. Mend it, then run this command again.";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A built-in bot (two-stage:damping=0.5), "cmd:COMMAND" or classic:FOLDER
    #[arg(required_unless_present = "list")]
    spec: Option<Spec>,
    /// Explain the built-in bots and their options
    #[arg(long, conflicts_with = "spec")]
    list: bool,
    /// The server's address: tcp://, http:// or https://
    #[arg(long, value_name = "URL", env = "GNUMBER_SERVER", default_value = "http://127.0.0.1:6180")]
    server: Address,
    /// The league or contest to join; practice is a private league against built-in bots
    #[arg(long, value_name = "ID", default_value = PRACTICE_DOOR)]
    league: LeagueId,
    /// Practise against these opponents; with --token, by the rules of your league or contest [default: gentle]
    #[arg(long, value_parser = ["gentle", "class", "champion"], conflicts_with = "league")]
    level: Option<String>,
    /// The name in the rankings; run again with it to return to the seat [default: after the bot]
    #[arg(long)]
    name: Option<Name>,
    /// The token of a seat that the organiser made [default: without --name, a program's gnumber-token.txt]
    #[arg(long, env = "GNUMBER_TOKEN", hide_env_values = true, allow_hyphen_values = true)]
    token: Option<String>,
    /// The league's join code
    #[arg(long)]
    code: Option<String>,
    /// Makes the bot's random choices repeatable
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    programs: Programs,
    /// Print one JSON object, with the rankings
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let Some(spec) = args.spec else { return list(args.json) };
    let [entrant] = &lineup(&[spec]).map_err(wrong_usage)?[..] else {
        return Err(wrong_usage("`gnumber bot` plays one seat. Leave `count` out, and run it once for each bot."));
    };
    let launcher = args.programs.launcher().watch_starts(FALSE_START);
    let strategy = launcher.strategy(entrant).map_err(wrong_usage)?;
    ensure!(!has_given_up(&launcher), HOPELESS);

    let mut client = Client::new(args.server).league(&*args.league).show_progress();
    let is_from_a_starter = args.name.is_none() && matches!(entrant.spec, Spec::Command(_));
    let token = args.token.or_else(|| starters_token(Path::new(".")).filter(|_| is_from_a_starter));
    // A mistyped token must be refused. With a name, it would quietly get a new seat.
    let needs_name = token.is_none() || &*args.league == PRACTICE_DOOR;
    if let Some(name) = args.name.or_else(|| needs_name.then(|| entrant.name.clone())) {
        client = client.name(&*name);
    }
    client = token.into_iter().fold(client, Client::token);
    client = args.level.into_iter().fold(client, Client::level);
    client = args.code.into_iter().fold(client, Client::code);
    client = args.seed.into_iter().fold(client, Client::seed);

    let given_up = CancellationToken::new();
    let play =
        client.play_async(Watched { entrant, strategy: Some(strategy), launcher: &launcher, given_up: &given_up });
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let finish = runtime.block_on(given_up.run_until_cancelled(play)).filter(|_| !given_up.is_cancelled());
    let finish = finish.transpose()?.context(HOPELESS)?;

    let troubles = launcher.losses().pop();
    if let Some(troubles) = &troubles {
        say!("{troubles}");
    }
    let summary = if args.json {
        let league = finish.league;
        let seat = finish.seat;
        let url = finish.url;
        let rankings = finish.rankings;
        json!({"league": league, "seat": seat, "url": url, "troubles": troubles, "rankings": rankings,
               "place": finish.place})
        .to_string()
    } else {
        finish.to_string()
    };
    Ok(writeln!(std::io::stdout(), "{summary}")?)
}

fn has_given_up(launcher: &Launcher) -> bool {
    launcher.troubles().iter().any(|troubles| troubles.given_up)
}

/// Starts the bot afresh for each league. It ends play once the program has been given up, rather than passing every
/// round that is left.
struct Watched<'a> {
    entrant: &'a Entrant,
    strategy: Option<Box<dyn Strategy>>,
    launcher: &'a Launcher,
    given_up: &'a CancellationToken,
}

impl Strategy for Watched<'_> {
    fn choose(&mut self, history: &History, rng: &mut Rng) -> Move {
        let chosen = self.strategy.as_mut().map_or(Move::Skip, |strategy| strategy.choose(history, rng));
        if chosen == Move::Skip && has_given_up(self.launcher) {
            self.given_up.cancel();
        }
        chosen
    }

    fn next_league(&mut self) {
        // The old program ends first, so that the new one can read what it has saved.
        self.strategy = None;
        self.strategy = self.launcher.strategy(self.entrant).inspect_err(|error| say!("{error}")).ok();
        if self.strategy.is_none() || has_given_up(self.launcher) {
            self.given_up.cancel();
        }
    }
}

fn list(json: bool) -> anyhow::Result<()> {
    let mut out = std::io::stdout().lock();
    if json {
        let option = |option: &BotOption| {
            let accepts = option.accepts();
            let default = option.default_value();
            json!({"name": option.name, "summary": option.summary, "accepts": accepts, "default": default})
        };
        let bots = catalogue().iter().map(|bot| {
            json!({"name": bot.name, "summary": (bot.summary)(), "options": Vec::from_iter(bot.options.iter().map(option))})
        });
        return Ok(writeln!(out, "{}", json!({"bots": Vec::from_iter(bots)}))?);
    }
    for bot in catalogue() {
        writeln!(out, "{}: {}", bot.name, (bot.summary)())?;
        for option in bot.options {
            let setting = format!("{}={}", option.name, option.default_value().as_deref().unwrap_or("…"));
            writeln!(out, "    {setting:<16} {} ({})", option.summary, option.accepts())?;
        }
        writeln!(out)?;
    }
    writeln!(out, "Options show their defaults. Set them after a colon: level-k:k=2,noise=0.1")?;
    writeln!(out, "Any program plays as \"cmd:COMMAND\", and a bot from the classic contests as classic:FOLDER.")?;
    Ok(())
}
