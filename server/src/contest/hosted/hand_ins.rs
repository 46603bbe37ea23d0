//! Taking a hand-in, and reading back its file and its reports.

use bytes::Bytes;
use gnumber_engine::league::Phase;
use gnumber_protocol::{
    ErrorCode, Refusal,
    answers::{CheckState, Version},
    runner::BotReport,
    steers_text,
};
use gnumber_runner::{HandIn, Kind, Problem};
use jiff::Timestamp;
use sha2::{Digest, Sha256};
use sqlx::query_as;

use super::{
    ledger::Ledger,
    records::{Bot, handed_in, start_of},
    terms::Terms,
};
use crate::{
    contest::state::Contest,
    model::limits,
    store::{Store, parse},
};

/// A file that is fit to be stored, though it may hold no bot.
pub(crate) struct Upload {
    filename: String,
    file: Bytes,
    sha256: String,
    /// The bot's language, or why no bot was found.
    found: Result<Option<&'static str>, String>,
}

/// Who hands a file in. The organiser is bound by neither the deadline nor the rate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sender {
    Entrant,
    Organiser,
}

pub(crate) fn refusal_of(problem: Problem) -> Refusal {
    let code = if problem.kind == Kind::TooLarge { ErrorCode::TooLarge } else { ErrorCode::BadRequest };
    Refusal::new(code, problem.message)
}

impl Upload {
    /// Unpacks the file in memory, which takes a while. It runs nothing.
    pub(crate) fn inspect(path: &str, file: Bytes) -> Result<Self, Refusal> {
        let filename = path.rsplit(['/', '\\']).next().unwrap_or_default().trim();
        let is_too_long = filename.chars().count() > limits::FILENAME_CHARS;
        if filename.trim_matches('.').is_empty() || is_too_long || filename.contains(steers_text) {
            let most = limits::FILENAME_CHARS;
            let message = format!("Give the file a plain name of up to {most} characters, as in ?filename=bot.py.");
            return Err(Refusal::bad_request(message));
        }
        let found = match HandIn::unpack(filename, &file, None) {
            Ok(hand_in) => Ok(hand_in.language()),
            Err(problem) if matches!(problem.kind, Kind::TooLarge | Kind::BadArchive) => {
                return Err(refusal_of(problem));
            }
            Err(problem) => Err(problem.message),
        };
        Ok(Self { filename: filename.to_owned(), sha256: hex::encode(Sha256::digest(&file)), file, found })
    }
}

/// Refuses if this seat may not hand in at `now`.
pub(crate) fn admit(
    ledger: &Ledger,
    terms: &Terms,
    seat: usize,
    sender: Sender,
    now: Timestamp,
) -> Result<(), Refusal> {
    let is_open = terms.is_open(ledger, seat, now) || (sender == Sender::Organiser && terms.phase == Phase::Waiting);
    let versions = ledger.versions(seat);
    let (burst, minutes) = (limits::HAND_INS_AT_A_TIME, limits::HAND_IN_MINUTES);
    let is_recent = |version: &Version| now.duration_since(handed_in(version)).as_mins() < minutes;
    let unchecked_bytes: usize =
        ledger.unchecked().filter(|bot| bot.seat == seat).map(|bot| ledger.version(bot).bytes).sum();
    let (code, cause) = if !is_open {
        (ErrorCode::NotRunning, "Hand-ins are closed.".to_owned())
    } else if !terms.seats.contains(&seat) {
        (ErrorCode::NotFound, "That player has been removed.".to_owned())
    } else if sender == Sender::Organiser {
        return Ok(());
    } else if versions.len() >= limits::VERSIONS {
        let most = limits::VERSIONS;
        (ErrorCode::TooLarge, format!("You have handed in {most} versions, the limit. The organiser can add another."))
    } else if unchecked_bytes >= limits::UNCHECKED_BYTES {
        (ErrorCode::RateLimited, "Your last hand-ins are large, and have yet to be checked. Wait for that.".to_owned())
    } else if versions.iter().nth_back(burst - 1).is_some_and(is_recent) {
        let cause = format!("You have handed in {burst} versions in {minutes} minutes. Wait a few minutes.");
        (ErrorCode::RateLimited, cause)
    } else {
        return Ok(());
    };
    let playing = ledger.playing(seat).map(|bot| format!(" Version {} stays in play.", bot.version));
    let mut refusal = Refusal::new(code, cause + &playing.unwrap_or_default());
    // None of these passes within the moment after which clients try again.
    refusal.retry = false;
    Err(refusal)
}

/// Adds a version, unless it is the same as her last one, as when a request is repeated.
pub(crate) fn hand_in(ledger: &mut Ledger, seat: usize, upload: Upload, now: Timestamp) -> Version {
    let Upload { filename, file, sha256, found } = upload;
    let is_same = |last: &&Version| last.sha256 == sha256 && last.filename == filename;
    // A failed one is checked again, since the runners may have been given the package that it lacked.
    if let Some(last) = ledger.versions(seat).last().filter(is_same).filter(|last| last.state != CheckState::Failed) {
        return last.clone();
    }
    let version = Version {
        version: ledger.versions(seat).len() as u32 + 1,
        sha256,
        filename,
        bytes: file.len(),
        language: found.clone().ok().flatten().map(str::to_owned),
        handed_in: now.to_string(),
        state: CheckState::Checking,
        problem: None,
        leagues: 0,
        score: None,
    };
    let bot = Bot { seat, version: version.version };
    ledger.add_version(seat, version, file);
    if let Err(problem) = found {
        note_check(ledger, bot, false, BotReport { problem: Some(problem), log: String::new() });
    }
    ledger.version(bot).clone()
}

pub(super) fn note_check(ledger: &mut Ledger, bot: Bot, is_ready: bool, report: BotReport) {
    ledger.edit_version(bot, |version| {
        version.state = if is_ready { CheckState::Ready } else { CheckState::Failed };
        version.problem = report.problem.as_deref().map(start_of);
    });
    ledger.add_report(&check_subject(bot.version), bot.seat, report);
    make_room(ledger, bot.seat);
}

/// Deletes the oldest files of a seat, of those that can no longer play.
fn make_room(ledger: &mut Ledger, seat: usize) {
    let is_needed = |version: &Version| {
        let bot = Bot { seat, version: version.version };
        version.state == CheckState::Checking
            || ledger.playing(seat) == Some(bot)
            || ledger.leased_tasks().any(|task| task.bots().contains(&bot))
    };
    let (mut kept, mut spare) = (0, Vec::new());
    for version in ledger.versions(seat).iter().rev().skip(1).filter(|old| old.bytes > 0 && !is_needed(old)) {
        kept += version.bytes;
        spare.extend((kept > limits::OLD_CODE_BYTES).then_some(Bot { seat, version: version.version }));
    }
    spare.into_iter().for_each(|bot| ledger.delete_file(bot));
}

pub(crate) fn check_subject(version: u32) -> String {
    format!("version {version}")
}

/// The file with this hash, if it is still kept.
pub(crate) async fn read_file(store: &Store, sha256: &str) -> Result<Vec<u8>, Refusal> {
    let query = query_as("SELECT bytes FROM code WHERE sha256 = $1 LIMIT 1").bind(sha256);
    let gone =
        || Refusal::new(ErrorCode::NotFound, "That file is no longer kept. Old versions make room for new ones.");
    Ok(store.rows::<(Vec<u8>,)>(query).await?.pop().ok_or_else(gone)?.0)
}

/// `subject` is a league's id, or a [`check_subject`]. A bot that had nothing to say has an empty report.
pub(crate) async fn read_report(contest: &Contest, subject: &str, seat: usize) -> Result<BotReport, Refusal> {
    let query = query_as("SELECT body FROM reports WHERE league = $1 AND subject = $2 AND seat = $3");
    let query = query.bind(&contest.uid).bind(subject).bind(seat as i64);
    let row = contest.roster.services().store.rows::<(String,)>(query).await?.pop();
    Ok(row.map(|(body,)| parse("a bot's report", body)).transpose()?.unwrap_or_default())
}
