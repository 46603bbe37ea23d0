//! Hands the bot to the SDK, which is in `vendor`. You need not change this file.

use std::{env, error::Error, fs, path::PathBuf, process::ExitCode};

use gnumber_sdk::{Strategy, client::Client, stdio};

/// The language of what the server says.
const LANG: &str = "en";
const USAGE: &str = "Options: --server URL  --league ID  --level LEVEL  --name NAME  --code CODE  --token TOKEN";

/// Reads the command line, and plays a league or a whole contest.
pub fn main(bot: impl Strategy, server: &str, league: &str) -> ExitCode {
    match if stdio::is_wanted() { stdio::serve(bot).map_err(Box::from) } else { play(bot, server, league) } {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn play(bot: impl Strategy, server: &str, league: &str) -> Result<(), Box<dyn Error>> {
    let mut server = server.to_owned();
    let mut league = league.to_owned();
    let mut level = None;
    let mut name = None;
    let mut code = None;
    let mut token = token_in_file();
    let mut args = env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned());
    while let Some(option) = args.next() {
        let value = args.next().ok_or(USAGE)?;
        match option.as_str() {
            "--server" => server = value,
            "--league" => league = value,
            "--level" => level = Some(value),
            "--name" => name = Some(value),
            "--code" => code = Some(value),
            "--token" => token = Some(value),
            _ => return Err(USAGE.into()),
        }
    }

    let mut client = Client::new(server.parse()?).league(&league).lang(LANG).show_progress();
    if let Some(name) = name.or_else(|| (league == "practice" || level.is_some()).then(|| "me".into())) {
        client = client.name(name);
    } else if token.is_none() {
        return Err(format!("To play in {league}, give your --token if you have one, or else choose a --name.").into());
    }
    if let Some(level) = level {
        client = client.level(level);
    }
    if let Some(code) = code {
        client = client.code(code);
    }
    if let Some(token) = token {
        client = client.token(token);
    }
    println!("{}", client.play(bot)?);
    Ok(())
}

/// A token is plain ASCII, so whatever an editor has added around it is dropped.
fn token_in_file() -> Option<String> {
    let folder = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let bytes = fs::read(folder.join("gnumber-token.txt")).ok()?;
    Some(bytes.into_iter().filter(u8::is_ascii_graphic).map(char::from).collect()).filter(|t: &String| t.len() >= 24)
}
