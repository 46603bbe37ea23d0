//! A starter's README.md.

use gnumber_protocol::{PRACTICE_DOOR, Text, Token, text};

use super::Language;

/// How a starter gets into its league.
#[derive(Clone, Debug)]
pub enum Admission {
    /// By a name that its author chooses.
    Name,
    /// By a token that its author has yet to add.
    Roster,
    /// By this token, which the starter carries.
    Token(Token),
}

pub(super) fn readme(language: Language, server: &str, league: &str, admission: &Admission) -> Text {
    let facts = language.facts();
    let options = match league {
        _ if !language.connects_itself() => format!(" --server {server} --league practice"),
        PRACTICE_DOOR => String::new(),
        _ => " --league practice".to_owned(),
    };
    let block = |commands: &[&str]| Text::verbatim(format!("    {}{options}", commands.join("\n    ")));
    let mut paragraphs = vec![
        text!("# Your G-number bot"),
        text!(
            "Each round every player sends a number above 0 and below 100. G is 0.618 times their mean, and the \
             nearest player scores."
        ),
        text!("## Practise"),
        text!("You need {needs}. In this folder, run:", needs = facts.needs),
        block(facts.unix),
    ];
    if facts.windows != facts.unix {
        paragraphs.extend([text!("On Windows:"), block(facts.windows)]);
    }
    paragraphs.extend([
        text!(
            "The bot plays a private league against built-in bots on the server at `{server}`, and ends with your \
             place and a link to the game. Then change the function that is marked in `{file}` and do the same again.",
            server,
            file = facts.bot
        ),
        text!(
            "These first opponents are gentle. Once your bot works, add `--level class` for opponents that play like \
             a real class, and later `--level champion`."
        ),
    ]);
    match (league, admission) {
        (PRACTICE_DOOR, Admission::Name) => paragraphs.extend(how_to_enter("main", admission)),
        // Only a hosted contest gives out a starter that has a seat and no league to join.
        (PRACTICE_DOOR, _) => paragraphs.extend(how_to_hand_in(facts.bot)),
        _ => paragraphs.extend(how_to_enter(league, admission)),
    }
    paragraphs.extend([
        options_table(),
        text!(
            "If the network or the server fails, leave the bot running: it returns to its seat by itself. If you \
             stop it, start it again in the same way on the same computer, and it keeps its seat and its points."
        ),
    ]);
    let mut lines = Vec::new();
    for paragraph in paragraphs {
        lines.extend([paragraph, Text::default()]);
    }
    Text::lines(lines)
}

fn how_to_hand_in(file: &str) -> [Text; 2] {
    [
        text!("## Hand it in"),
        text!(
            "Your contest runs the bot for you. Open your own link, and hand in `{file}` there. If the bot has \
             several files of yours, zip this folder. Keep `gnumber-token.txt` from other people.",
            file
        ),
    ]
}

fn how_to_enter(league: &str, admission: &Admission) -> [Text; 4] {
    let advice = match admission {
        Admission::Name => text!("Use the league's id and your name in the command:"),
        Admission::Roster => text!(
            "The league has a roster, so you need the token that the organiser gave you. Save it in this folder as \
             `gnumber-token.txt`, or open your own link and download the starter there, which has that file. Then use \
             this option in the command:"
        ),
        Admission::Token(_) => text!(
            "This starter plays your own seat: your token is in `gnumber-token.txt`. Keep that file to yourself, \
             since anyone who has it can play as you. Use this option in the command:"
        ),
    };
    let name = if matches!(admission, Admission::Name) { " --name ada" } else { "" };
    [
        text!("## Play in a real league or contest"),
        advice,
        Text::verbatim(format!("    --league {league}{name}")),
        text!("In a contest, start the bot once. It plays every heat, and ends with your place."),
    ]
}

fn options_table() -> Text {
    Text::lines([
        text!("| Option | Meaning |"),
        Text::verbatim("|---|---|"),
        text!("| `--server URL` | another server |"),
        text!("| `--league ID` | the league or contest; `practice` is a private league |"),
        text!("| `--level LEVEL` | practise against `gentle`, `class` or `champion` opponents |"),
        text!("| `--name NAME` | your name in the rankings |"),
        text!("| `--code CODE` | the join code, if the organiser shows one |"),
        text!("| `--token TOKEN` | your seat's token, if the organiser gave you one; it replaces the name |"),
    ])
}
