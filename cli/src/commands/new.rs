use std::{
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail};
use gnumber_protocol::{LeagueId, Locale};
use gnumber_sdk::starters::{self, File, Language};

use crate::{stderr::say, usage::wrong_usage};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// python, rust, javascript, java, cpp, c or csharp
    language: Language,
    /// The folder to write it in. No file there is overwritten
    dir: PathBuf,
    /// The server that the bot plays on: tcp:// for cpp, http(s):// for javascript and java [default: this machine]
    #[arg(long, value_name = "URL", env = "GNUMBER_SERVER")]
    server: Option<String>,
    /// The league that the bot plays in [default: practice]
    #[arg(long, value_name = "ID")]
    league: Option<LeagueId>,
    /// The language of its README and of what it is told: en or zh
    #[arg(long, value_name = "TAG", default_value = "en", value_parser = locale)]
    lang: &'static Locale,
}

fn locale(tag: &str) -> Result<&'static Locale, String> {
    let tags = Vec::from_iter(gnumber_server::locales().map(Locale::tag));
    gnumber_server::find_locale(tag).ok_or_else(|| format!("choose from {}", tags.join(", ")))
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let Args { language, dir, server, league, lang } = args;
    let files = starters::files(language, server.as_deref(), league.as_ref(), &starters::Admission::Name, lang)
        .map_err(wrong_usage)?;
    if let Some(taken) = files.iter().map(|file| dir.join(&file.path)).find(|path| path.symlink_metadata().is_ok()) {
        bail!("{} already exists, so nothing was written. Choose a new folder.", taken.display());
    }
    for file in &files {
        write(&dir, file).with_context(|| format!("cannot write {}", dir.join(&file.path).display()))?;
    }

    let mut options = String::new();
    if !language.connects_itself() {
        options.extend(server.iter().map(|server| format!(" --server {server}")));
        options.extend(league.iter().map(|league| format!(" --league {league}")));
    }
    if league.is_some() {
        options += " --name YOUR-NAME";
    }
    say!("Wrote the {language} starter. To play, go to the folder {} and run:\n", dir.display());
    say!("    {}{options}\n", language.commands().join("\n    "));
    if server.is_none() {
        say!("It needs a server on this machine (`gnumber serve`), or another's address after --server.");
    }
    say!("The function to change is marked in {}.", language.bot_file());
    Ok(())
}

fn write(dir: &Path, file: &File) -> io::Result<()> {
    let path = dir.join(&file.path);
    fs::create_dir_all(path.parent().unwrap_or(dir))?;
    fs::write(path, file.text.as_bytes())
}
