//! The debrief of answers that were collected elsewhere, for the replay page. Nothing is kept.

use std::sync::Arc;

use axum::{
    Extension,
    extract::{Request, State},
    http::header,
    response::{IntoResponse, Response},
};
use gnumber_debrief::{Debrief, Screen, Table, report, screens};
use gnumber_protocol::{Locale, Refusal, Text};
use gnumber_sheets::answers::{self, AnswerPicks, AnswerTable, AnswersRead, Game, TABLE_BYTES};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::replays::Records;
use crate::{
    api::{
        Answer, Lang, Members,
        answer::{CSV, attachment},
        extract::{Bearer, Query},
        uploads::Received,
    },
    league::Services,
    model::wire::to_json,
    net::off_thread,
};

#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Output {
    #[default]
    Screens,
    Html,
    #[serde(rename = "players.csv")]
    Players,
    #[serde(rename = "rounds.csv")]
    Rounds,
    Jsonl,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct OutputQuery {
    /// `screens` is the default, `html` is the report, and `jsonl` is a league's record.
    #[param(inline)]
    format: Option<Output>,
}

/// How a table of answers was read, and what its debrief shows.
#[derive(Serialize, ToSchema)]
struct TableDebrief {
    table: AnswersRead,
    /// What the teacher has to settle first. There are then no screens.
    problem: Option<Refusal>,
    /// What was read, assumed or left out.
    notes: Vec<Text>,
    #[schema(value_type = Vec<Object>)]
    screens: Vec<Screen>,
    /// Whether `format=jsonl` gives a record to replay.
    has_record: bool,
    /// Whether there are figures for each player.
    has_players: bool,
}

/// Debrief a table of answers
///
/// The body is CSV or a workbook, of at most 16 MiB and 100,000 rows. The server keeps nothing.
#[utoipa::path(post, path = "/v1/debriefs", tag = "pages", params(AnswerPicks, OutputQuery),
    request_body(content = String, content_type = "application/octet-stream"),
    responses((status = OK, description = "The screens, or the file that `format` names.", body = TableDebrief)))]
#[expect(clippy::too_many_arguments, reason = "each is one of axum's extractors")]
pub(super) async fn debrief_table(
    State(services): State<Arc<Services>>,
    State(members): State<Arc<Members>>,
    Extension(records): Extension<Arc<Records>>,
    Bearer(token): Bearer,
    Lang(locale): Lang,
    Query(picks): Query<AnswerPicks>,
    Query(OutputQuery { format }): Query<OutputQuery>,
    request: Request,
) -> Answer<Response> {
    members.admit(token).await?;
    let Received { bytes, permit, claim, .. } = records.receive::<TABLE_BYTES>(&services, request).await?;
    let work = move || {
        let _held = (permit, claim);
        answer(answers::read(&bytes, &picks, locale)?, format.unwrap_or_default(), locale)
    };
    Ok(off_thread(work).await?)
}

fn answer(read: AnswerTable, output: Output, locale: &'static Locale) -> Result<Response, Refusal> {
    let AnswerTable { table, game, notes } = read;
    Ok(match output {
        Output::Screens => {
            let answer = TableDebrief {
                table,
                problem: game.as_ref().err().cloned(),
                has_record: game.as_ref().is_ok_and(Game::fits_a_league),
                has_players: game.as_ref().is_ok_and(|game| game.follows_players),
                screens: game.map(|game| screens(&debrief(game, Vec::new()))).unwrap_or_default(),
                notes,
            };
            ([(header::CONTENT_TYPE, "application/json")], to_json(&locale.word(answer))).into_response()
        }
        Output::Html => attachment("debrief.html", "text/html; charset=utf-8", report(&debrief(game?, notes), locale)),
        Output::Players => attachment("players.csv", CSV, Table::Players.csv(&debrief(game?, notes))),
        Output::Rounds => attachment("rounds.csv", CSV, Table::Rounds.csv(&debrief(game?, notes))),
        Output::Jsonl => attachment("answers.jsonl", "application/x-ndjson", game?.record()?),
    })
}

fn debrief(game: Game, notes: Vec<Text>) -> Debrief {
    Debrief::of_table(&game.settings, game.rankings, &game.results, game.follows_players, notes)
}
