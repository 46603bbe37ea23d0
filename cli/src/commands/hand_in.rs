use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{bail, ensure};
use gnumber_protocol::{
    LeagueId, State, Token,
    answers::{Home, HomeContest, Play},
    quoted, steers_text,
};
use gnumber_runner::HandIn;
use reqwest::Method;
use serde_json::Value;

use crate::{
    link::{Link, ServerFlag},
    programs::{pack, starters_token},
    stderr::say,
    usage::wrong_usage,
};

const ASK_EVERY: Duration = Duration::from_millis(300);
const SAY_AFTER: Duration = Duration::from_secs(15);
const WAIT_AT_MOST: Duration = Duration::from_secs(300);

#[derive(clap::Args)]
#[command(after_help = "Example:\n  gnumber hand-in my-bot --server https://gnumber.example.org --token YOUR-TOKEN")]
pub(crate) struct Args {
    /// Your bot: one source file, a folder or a .zip file
    path: PathBuf,
    #[command(flatten)]
    server: ServerFlag,
    /// Your token, from your home page [default: the one in gnumber-token.txt beside your bot]
    #[arg(long, env = "GNUMBER_TOKEN", hide_env_values = true, allow_hyphen_values = true)]
    token: Option<String>,
    /// The contest [default: the only one that takes your code now]
    #[arg(long, value_name = "ID")]
    contest: Option<LeagueId>,
    /// The file at which the bot starts. It is remembered for your later versions
    #[arg(long, value_name = "FILE")]
    start: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let (filename, bytes) = pack(&args.path)?;
    let start = args.start.as_deref().map(|start| within(&args.path, start));
    check_before_sending(&filename, &bytes, start.as_deref())?;
    let link = Link::new(args.server.address.clone(), token(&args)?)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let (contest, version) = runtime.block_on(async {
        let home: Home = link.json(link.request(Method::GET, "/v1/home")).await?;
        let HomeContest { contest, seat, .. } = choose(home.contests, args.contest.as_ref())?;
        let id = contest.settings.id;
        let path = format!("/v1/contests/{id}/players/{seat}/code");
        let query = [("filename", Some(&filename)), ("start", start.as_ref())];
        let version = link.json(link.request(Method::PUT, &path).query(&query).body(bytes)).await?;
        anyhow::Ok((id, checked(&link, &path, version).await?))
    })?;

    let text = |key: &str| {
        let text = version[key].as_str().unwrap_or_default().trim_end();
        text.replace(|c| steers_text(c) && !matches!(c, '\n' | '\t'), "\u{fffd}")
    };
    let number = &version["version"];
    let state = text("state");
    if args.json {
        writeln!(io::stdout(), "{version}")?;
    } else {
        let verdict = match &*state {
            "ready" => format!("Version {number} is ready, and now plays for you in {contest}."),
            _ => String::new(),
        };
        let slowness = version["adds_to_final_ms"].as_u64().map(|ms| {
            format!("It is slow: the leagues of the final will wait up to {} min for it in all.", ms.div_ceil(60_000))
        });
        // A hint stands both above the log and at the start of the problem, since lists show only the problem.
        let log = text("log");
        let problem = text("problem");
        let problem =
            problem.strip_prefix(log.lines().next().unwrap_or_default()).unwrap_or(&problem).trim().to_owned();
        let parts = [log, problem, slowness.unwrap_or_default(), starts(&version), verdict];
        for part in parts.iter().filter(|part| !part.is_empty()) {
            writeln!(io::stdout(), "{part}")?;
        }
    }
    ensure!(
        state != "checking",
        "Version {number} is handed in, but no runner has checked it yet. Look at your home page later."
    );
    ensure!(state == "ready", "Version {number} cannot play. If an earlier version was ready, that one plays on.");
    Ok(())
}

/// She may give the file's path from where she stands, as her shell completes it, or from within the bot's folder.
fn within(folder: &Path, start: &str) -> String {
    let path = Path::new(start);
    path.strip_prefix(folder).ok().filter(|_| folder.is_dir()).unwrap_or(path).to_string_lossy().replace('\\', "/")
}

/// What the server would refuse need not be sent.
fn check_before_sending(filename: &str, bytes: &[u8], start: Option<&str>) -> anyhow::Result<()> {
    match (HandIn::unpack(filename, bytes, start), start) {
        (Ok(hand_in), Some(start)) if !hand_in.starts_at(start) => Err(wrong_usage(format!(
            "{} is not among the bot's source files. Without --start, it starts at {}.",
            quoted(start),
            quoted(hand_in.start())
        ))),
        (Ok(_), _) => Ok(()),
        // The server may remember which of several files she chose.
        (Err(problem), None) if !problem.starts.is_empty() => Ok(()),
        (Err(problem), _) => Err(problem.into()),
    }
}

/// Which file is started, and which others could be.
fn starts(version: &Value) -> String {
    let mut sentences = Vec::new();
    if let Some(start) = version["start"].as_str() {
        sentences.push(format!("It starts at {start}."));
    }
    let others = Vec::from_iter(version["other_starts"].as_array().into_iter().flatten().filter_map(Value::as_str));
    if !others.is_empty() {
        sentences.push(format!("To choose the file, hand in again with --start and one of: {}", others.join(", ")));
    }
    sentences.join(" ").replace(steers_text, "\u{fffd}")
}

fn token(args: &Args) -> anyhow::Result<Token> {
    let folder = if args.path.is_dir() { &args.path } else { args.path.parent().unwrap_or(Path::new(".")) };
    let text = args.token.clone().or_else(|| starters_token(folder)).unwrap_or_default();
    match text.trim() {
        "" => Err(wrong_usage("Give your token with --token. It is on your home page, and in the link to that page.")),
        token => Ok(Token::new(token)),
    }
}

fn choose(mut contests: Vec<HomeContest>, wanted: Option<&LeagueId>) -> anyhow::Result<HomeContest> {
    contests.retain(|own| {
        own.contest.settings.play == Play::Hosted && wanted.is_none_or(|id| *id == own.contest.settings.id)
    });
    // A contest that has closed is still asked if it is the only one, since she may have been given more time.
    if contests.iter().any(|own| own.contest.state == State::Waiting) {
        contests.retain(|own| own.contest.state == State::Waiting);
    }
    if contests.len() > 1 {
        let ids = Vec::from_iter(contests.iter().map(|own| &*own.contest.settings.id)).join(", ");
        return Err(wrong_usage(format!("You are in several contests: {ids}. Choose one with --contest.")));
    }
    let Some(contest) = contests.pop() else {
        let which = wanted.map(|id| format!(" named {id}")).unwrap_or_default();
        bail!("This token has no seat in a contest{which} that takes hand-ins.")
    };
    Ok(contest)
}

/// The version once a runner has checked it, or as it is after a long wait.
async fn checked(link: &Link, path: &str, mut version: Value) -> anyhow::Result<Value> {
    say!("Handed in as version {}. Waiting for its check.", version["version"]);
    let started = Instant::now();
    let mut has_said = false;
    while version["state"] == "checking" && started.elapsed() < WAIT_AT_MOST {
        if started.elapsed() > SAY_AFTER && !std::mem::replace(&mut has_said, true) {
            say!("Still waiting for a runner. You may press Ctrl-C: your hand-in is stored.");
        }
        tokio::time::sleep(ASK_EVERY).await;
        match link.json(link.request(Method::GET, path)).await {
            Err(error) if error.may_pass() => {}
            answer => version = answer?,
        }
    }
    Ok(version)
}
