//! The TCP protocol, one JSON object a line, over any stream.

use std::io;

use futures_util::{FutureExt, StreamExt};
use gnumber_protocol::{ClientMessage, ServerMessage, quoted};
use tokio::{
    io::{AsyncRead, AsyncWrite, AsyncWriteExt},
    net::TcpStream,
    task::coop::unconstrained,
    time::timeout,
};
use tokio_util::codec::{AnyDelimiterCodec, AnyDelimiterCodecError, FramedRead};

use super::{
    Address, Error, Finish,
    error::Setback,
    session::{CONNECT_TIMEOUT, SILENCE, Session, Then},
};
use crate::Strategy;

/// Several times the rankings of the largest league.
const LONGEST_LINE: usize = 8 << 20;

pub(super) async fn connect(server: &Address) -> io::Result<TcpStream> {
    let stream = TcpStream::connect((server.host(), server.port())).await?;
    stream.set_nodelay(true)?;
    Ok(stream)
}

pub(super) async fn play<Stream, Connecting>(
    mut session: Session<impl Strategy>,
    mut connect: impl FnMut() -> Connecting,
) -> Result<Finish, Error>
where
    Stream: AsyncRead + AsyncWrite + Unpin,
    Connecting: Future<Output = io::Result<Stream>>,
{
    loop {
        let setback = match timeout(CONNECT_TIMEOUT, connect()).await {
            Ok(Ok(stream)) => match Lines::new(stream).play(&mut session).await {
                Ok(Some(finish)) => return Ok(finish),
                Ok(None) => continue,
                Err(setback) => setback,
            },
            Ok(Err(error)) => error.into(),
            Err(_) => Setback::passing("no answer"),
        };
        session.recover(setback).await?;
    }
}

struct Lines<Stream>(FramedRead<Stream, AnyDelimiterCodec>);

impl<Stream: AsyncRead + AsyncWrite + Unpin> Lines<Stream> {
    fn new(stream: Stream) -> Self {
        Self(FramedRead::new(stream, AnyDelimiterCodec::new_with_max_length(vec![b'\n'], Vec::new(), LONGEST_LINE)))
    }

    /// Plays to the end, or gives none if it is time for the next join: for another league, or for other results.
    async fn play(mut self, session: &mut Session<impl Strategy>) -> Result<Option<Finish>, Setback> {
        let mut join = session.join();
        let after = *join.after.insert(session.latest());
        self.send(&ClientMessage::Join(Box::new(join))).await?;
        loop {
            match self.receive().await? {
                ServerMessage::Welcome(welcome) => break session.welcomed(*welcome),
                ServerMessage::Error(refusal) => return session.turned_away(refusal).await,
                _ => {}
            }
        }
        if session.latest() != after {
            return Ok(None);
        }

        let mut open = None;
        let mut due = false;
        loop {
            // All the news first: a round that it shows to be closed is not worth a thought.
            let news = if due { self.already_here().transpose()? } else { Some(self.receive().await?) };
            match news {
                Some(ServerMessage::Round(round)) => (open, due) = (Some(round), true),
                Some(ServerMessage::Result(result)) => session.round_closed(result)?,
                Some(ServerMessage::State { league }) => session.league_changed(*league),
                Some(ServerMessage::Error(refusal)) => due |= session.refused(refusal).await? == Then::Resend,
                Some(ServerMessage::Finished { rankings }) => return session.finish(rankings),
                Some(ServerMessage::Debrief { lines }) => {
                    session.debriefed(lines.into_iter().map(String::from).collect())
                }
                Some(ServerMessage::Ping | ServerMessage::Accepted { .. }) => session.link_works(),
                Some(_) => {}
                None => {
                    due = false;
                    if let Some(answer) = open.map(|open| session.answer(open)).transpose()?.flatten() {
                        self.send(&answer).await?;
                    }
                }
            }
        }
    }

    async fn send(&mut self, message: &ClientMessage) -> Result<(), Setback> {
        let mut line = serde_json::to_vec(message).map_err(Setback::passing)?;
        line.push(b'\n');
        let stream = self.0.get_mut();
        let sent = timeout(SILENCE, async {
            stream.write_all(&line).await?;
            stream.flush().await
        });
        // A failed write is left for the next read to find, because the server may have said why it hung up.
        sent.await.map(drop).map_err(|_| Setback::passing("the server takes nothing"))
    }

    async fn receive(&mut self) -> Result<ServerMessage, Setback> {
        decode(timeout(SILENCE, self.0.next()).await.map_err(|_| Setback::passing("the link went silent"))?)
    }

    fn already_here(&mut self) -> Option<Result<ServerMessage, Setback>> {
        // Tokio's fairness budget would otherwise pass a long backlog off as an empty one.
        unconstrained(self.0.next()).now_or_never().map(decode)
    }
}

fn decode(line: Option<Result<impl AsRef<[u8]>, AnyDelimiterCodecError>>) -> Result<ServerMessage, Setback> {
    match line {
        Some(Ok(line)) => parse(line.as_ref().trim_ascii()),
        Some(Err(AnyDelimiterCodecError::Io(error))) => Err(error.into()),
        Some(Err(_)) => Err(Setback::Foreign("it sends an endless line, so it is no gnumber server.".to_owned())),
        None => Err(Setback::passing("the server hung up")),
    }
}

fn parse(line: &[u8]) -> Result<ServerMessage, Setback> {
    // Results are most of the bytes, and serde would copy each into a tree to find its `type`.
    let message = match line {
        [] => return Ok(ServerMessage::Unknown),
        _ if line.starts_with(br#"{"type":"result","#) => serde_json::from_slice(line).map(ServerMessage::Result),
        _ => serde_json::from_slice(line),
    };
    message.map_err(|error| {
        if error.is_eof() {
            Setback::passing("the server hung up")
        } else if line.starts_with(b"HTTP/") {
            Setback::Foreign("this port speaks HTTP. Begin the address with http://, or use the TCP port.".to_owned())
        } else {
            let said = quoted(&String::from_utf8_lossy(line));
            Setback::Foreign(format!("it said {said}, as no gnumber server would. Check the address and the port."))
        }
    })
}
