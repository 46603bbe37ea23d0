//! Who may take a new seat.

use gnumber_protocol::{Entry, ErrorCode, Join, Name, PROTOCOL, Refusal, Text, Token, limits::TOKEN_CHARS, text};

use super::View;
use crate::model::secret;

pub(crate) fn unknown_token() -> Refusal {
    let message = text!(
        "That token has no seat in this league. Check the league and the token; the organiser may have issued a new \
         one, or removed the seat."
    );
    Refusal::new(ErrorCode::Unauthorized, message)
}

fn given_token(join: &Join) -> Option<&Token> {
    join.token.as_ref().filter(|token| !token.expose().trim().is_empty())
}

/// The join's token, or else a new one.
pub(crate) fn token(join: &Join) -> Result<Token, Refusal> {
    if let Some(protocol) = join.protocol.filter(|&protocol| protocol != PROTOCOL) {
        let message = text!(
            "This server speaks protocol {own}, not {protocol}. Use an SDK of its version.",
            own = PROTOCOL,
            protocol
        );
        return Err(Refusal::bad_request(message));
    }
    Ok(given_token(join).cloned().unwrap_or_else(secret::new_token))
}

/// The name that a join with an unknown token, or none, gives its new seat.
pub(crate) fn new_name(join: &Join) -> Result<Name, Refusal> {
    let can_be_new =
        |token: &Token| join.name.is_some() && TOKEN_CHARS.contains(&token.expose().trim().chars().count());
    match (&join.name, given_token(join)) {
        (_, Some(token)) if !can_be_new(token) => {
            let (least, most) = TOKEN_CHARS.into_inner();
            let fix =
                text!("For a new seat, send a name, and no token or one of {least} to {most} characters.", least, most);
            Err(Refusal::new(ErrorCode::Unauthorized, Text::sentences([unknown_token().message, fix])))
        }
        (Some(name), _) => name.parse(),
        (None, _) => Err(Refusal::bad_request(text!("The join has no name. Add one, as in \"name\":\"ada\"."))),
    }
}

/// Whether the league's `entry` setting lets this join have a new seat.
pub(super) fn check(view: &View, join: &Join) -> Result<(), Refusal> {
    let message = match (view.info.settings.entry, &view.record.code, &join.code) {
        (Entry::Open, ..) => return Ok(()),
        (Entry::Code, Some(code), Some(typed)) if secret::is_code(code, typed) => return Ok(()),
        (Entry::Code, _, Some(_)) => text!("That is not this league's join code. Ask the organiser for it."),
        (Entry::Code, _, None) => text!("This league needs a join code. Ask the organiser, and send it as `code`."),
        _ => text!("This league has a roster. Join with the token that the organiser gave you, or ask for a new one."),
    };
    Err(Refusal::new(ErrorCode::Unauthorized, message))
}
