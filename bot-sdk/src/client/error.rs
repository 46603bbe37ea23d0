use std::{io, path::PathBuf};

use gnumber_protocol::{ErrorCode, Refusal};

/// Why a bot cannot play on. Whatever a retry might cure is retried, and is not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The client was set up wrongly: a bad address, no name, an unreadable `SSL_CERT_FILE`.
    #[error("{0}")]
    Setup(String),
    /// The server's rules say no, for good: a taken name, a wrong code, no such league.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// What answers at the address is not a server that this client can trust or understand.
    #[error("{0}")]
    WrongServer(String),
    /// Another process on this machine is playing the seat.
    #[error("A bot named {name} is already playing in {league} on this machine. Stop it, or choose another name.")]
    AlreadyPlaying {
        /// The name that both have.
        name: String,
        /// The league's id.
        league: String,
    },
    /// The token could not be saved, so the bot did not join.
    #[error(
        "The bot's token cannot be saved under {}: {cause}. Set GNUMBER_HOME to a folder that you can write to.",
        folder.display()
    )]
    TokenNotSaved {
        /// Where it should have gone.
        folder: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The system has no thread or no random numbers to give.
    #[error("The bot cannot start: {0}.")]
    System(io::Error),
}

/// Why a connection was given up.
#[derive(Debug)]
pub(super) enum Setback {
    /// A new connection may fare better.
    Passing(String),
    /// The answer was not a gnumber server's. At first contact the address is wrong. Later it is a proxy's or a Wi-Fi
    /// portal's doing, and passes.
    Foreign(String),
    Final(Error),
}

impl Setback {
    pub(super) fn passing(cause: impl ToString) -> Self {
        Self::Passing(cause.to_string())
    }

    pub(super) fn while_seated(refusal: Refusal) -> Self {
        match refusal.code {
            // The answer to a new join says whether it is the seat or the league that has gone.
            ErrorCode::Unauthorized | ErrorCode::NotFound => Self::Passing(refusal.to_string()),
            _ => refusal.into(),
        }
    }
}

impl From<io::Error> for Setback {
    fn from(error: io::Error) -> Self {
        Self::passing(error)
    }
}

impl From<Refusal> for Setback {
    fn from(refusal: Refusal) -> Self {
        if refusal.retry { Self::Passing(refusal.to_string()) } else { Self::Final(refusal.into()) }
    }
}
