//! The HTTP protocol: a long poll and a submission each round, on one kept-alive connection.

use gnumber_protocol::{
    ClientMessage, ErrorCode, OpenRound, Rankings, Refusal, State, Turn, Welcome, limits::PING_AFTER, quoted,
};
use reqwest::{
    RequestBuilder, StatusCode,
    header::{ACCEPT_LANGUAGE, LOCATION},
};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::json;

use super::{Address, Error, Finish, error::Setback, session::Session, web};
use crate::Strategy;

#[derive(serde::Deserialize)]
struct Debrief {
    lines: Vec<String>,
}

pub(super) struct Link {
    client: reqwest::Client,
    server: Address,
}

impl Link {
    pub(super) fn new(server: &Address) -> Result<Self, Error> {
        Ok(Self { client: web::client(server)?, server: server.clone() })
    }

    pub(super) async fn play(&self, mut session: Session<impl Strategy>) -> Result<Finish, Error> {
        loop {
            match self.join_and_play(&mut session).await {
                Ok(Some(finish)) => return Ok(finish),
                Ok(None) => {}
                Err(setback) => session.recover(setback).await?,
            }
        }
    }

    /// Every setback leads back here, because only a join checks that the league is still the same one.
    async fn join_and_play(&self, session: &mut Session<impl Strategy>) -> Result<Option<Finish>, Setback> {
        let mut join = session.join();
        let lang = join.lang.clone();
        let in_language = |request: RequestBuilder| match &lang {
            Some(lang) => request.header(ACCEPT_LANGUAGE, lang),
            None => request,
        };
        let route = |league: &str, route: &str| self.server.at(&format!("/v1/leagues/{league}/{route}"));
        let players = route(&join.league.take().unwrap_or_default(), "players");
        let welcome: Welcome = match ask(self.client.post(players).json(&join)).await? {
            Ok(welcome) => welcome,
            Err(refusal) => return session.turned_away(refusal).await,
        };
        let league = welcome.league.settings.id.clone();
        let token = welcome.token.clone();
        let next = route(&league, "next");
        let submissions = route(&league, "submissions");
        let wants_debrief = join.debrief && welcome.league.contest.is_none();
        let debrief = wants_debrief.then(|| route(&league, &format!("players/{}/debrief", welcome.seat)));
        session.welcomed(welcome);

        loop {
            let query = [("after", session.latest()), ("wait_ms", WAIT_MS)];
            let poll = self.client.get(next.clone()).query(&query).bearer_auth(token.expose());
            let turn: Turn = ask(in_language(poll)).await?.map_err(Setback::while_seated)?;
            turn.results.into_iter().try_for_each(|result| session.round_closed(result))?;
            session.state_is(turn.state);
            match turn.round {
                _ if turn.more => {}
                _ if turn.state == State::Finished => break,
                None => session.link_works(),
                Some(round) => {
                    let request = match session.answer(OpenRound::new(round, turn.left_ms.unwrap_or(0), turn.seats))? {
                        Some(ClientMessage::Submit(submit)) => self.client.post(submissions.clone()).json(&submit),
                        _ => self.client.post(route(&league, "passes")).json(&json!({"round": round})),
                    };
                    // Whatever is then to be done, the next poll leads to it.
                    if let Err(refusal) = ask::<IgnoredAny>(in_language(request).bearer_auth(token.expose())).await? {
                        session.refused(refusal.in_round(round)).await?;
                    }
                }
            }
        }
        let rankings: Rankings =
            ask(self.client.get(route(&league, "rankings"))).await?.map_err(Setback::while_seated)?;
        // If this fails, the standing matters more, and the league's page has the debrief too.
        if let Some(debrief) = debrief
            && let Ok(Ok(Debrief { lines })) = ask(in_language(self.client.get(debrief))).await
        {
            session.debriefed(lines);
        }
        session.finish(rankings.rankings)
    }
}

/// An empty poll does a ping's job: it shows that the link is alive.
const WAIT_MS: u64 = PING_AFTER.as_secs() * 1000;

/// The server's answer or its refusal, unless neither got through.
async fn ask<T: DeserializeOwned>(request: RequestBuilder) -> Result<Result<T, Refusal>, Setback> {
    let response = request.send().await.map_err(web::setback)?;
    let status = response.status();
    if let Some(target) = response.headers().get(LOCATION).filter(|_| status.is_redirection()) {
        let target = quoted(&String::from_utf8_lossy(target.as_bytes()));
        return Err(Setback::Foreign(format!("it redirects to {target}. Use that server's address, or log in there.")));
    }
    let body = response.bytes().await.map_err(web::setback)?;
    let answer = if status.is_success() {
        serde_json::from_slice(&body).map(Ok)
    } else {
        serde_json::from_slice(&body).map(Err)
    };
    let busy =
        status.is_server_error() || matches!(status, StatusCode::REQUEST_TIMEOUT | StatusCode::TOO_MANY_REQUESTS);
    match answer {
        // A proxy's JSON may look like a refusal. A gnumber server says itself whether to try again.
        Ok(Err(refusal @ Refusal { code: ErrorCode::Unknown, .. })) if busy => Ok(Err(refusal.for_now())),
        Ok(answer) => Ok(answer),
        Err(_) if busy => Err(Setback::passing(status)),
        Err(_) => Err(Setback::Foreign(format!(
            "it answered {status}, and not as a gnumber server's HTTP port does. Check the address and the port. \
             The TCP port's address begins with tcp://."
        ))),
    }
}
