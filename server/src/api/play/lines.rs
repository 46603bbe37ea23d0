//! One JSON object a line, over TCP.

use std::{
    io::{self, IoSlice},
    pin::Pin,
    sync::Arc,
    time::Duration,
};

use bytes::{Bytes, BytesMut};
use gnumber_protocol::{Refusal, limits::MESSAGE_BYTES, text};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, Join, join},
    net::{TcpStream, tcp::OwnedReadHalf},
    time::{Sleep, sleep, timeout},
};
use tokio_util::codec::{AnyDelimiterCodec, Decoder};

use super::{
    link::{Link, Shortcut, too_large},
    session::converse,
};
use crate::{
    api::{Guard, Seating, http_refusal},
    net::{Metered, Slot},
};

/// How long a line that looks whole may lack its newline before the client is told.
const NEWLINE_WITHIN: Duration = Duration::from_secs(1);
/// Closing a socket with unread input resets it, which can destroy the last answer. So input is drained, up to these.
const LINGER: Duration = Duration::from_secs(1);
const LINGER_BYTES: u64 = 2 * 1024 * 1024;
const READ_BYTES: usize = 1024;

pub(crate) async fn serve_tcp(socket: TcpStream, seating: Arc<Seating>, guard: Arc<Guard>, slot: Arc<Slot>) {
    let (reader, writer) = socket.into_split();
    let lines = Lines {
        socket: Metered::new(join(reader, Shortcut(Arc::new(writer))), &slot),
        codec: AnyDelimiterCodec::new_with_max_length(b"\n".to_vec(), Vec::new(), MESSAGE_BYTES + 1),
        input: BytesMut::new(),
        missing_newline: None,
        http_url: Some(seating.addresses.http_url.clone()),
    };
    converse(lines, seating, guard, slot).await;
}

struct Lines {
    socket: Metered<Join<OwnedReadHalf, Shortcut>>,
    codec: AnyDelimiterCodec,
    input: BytesMut,
    missing_newline: Option<Pin<Box<Sleep>>>,
    /// Where to send a client that speaks HTTP here. Only the first line is looked at.
    http_url: Option<String>,
}

impl Lines {
    /// Reads more. False at the end of input.
    async fn fill(&mut self) -> Result<bool, Refusal> {
        self.input.reserve(READ_BYTES);
        let read = self.socket.read_buf(&mut self.input);
        let count = match &mut self.missing_newline {
            None => read.await,
            Some(patience) => tokio::select! {
                biased;
                count = read => count,
                () = patience => {
                    self.missing_newline = None;
                    return Err(Refusal::bad_request(
                        text!("Your message has no newline after it, so it has not been read. End each one with \
                               \"\\n\" (a real newline), and flush."),
                    ));
                }
            },
        };
        let is_whole = self.input.ends_with(b"\n");
        // A client that writes its newline apart holds it back until the rest is acknowledged (Nagle's algorithm), and
        // Linux would delay that by 40 ms.
        #[cfg(target_os = "linux")]
        if !is_whole {
            self.socket.socket.writer().socket().set_quickack(true).ok();
        }
        let looks_whole =
            || [&b"}"[..], b"}\\n", b"}/n", b"}\0"].iter().any(|end| self.input.trim_ascii_end().ends_with(end));
        self.missing_newline = (!is_whole && looks_whole()).then(|| Box::pin(sleep(NEWLINE_WITHIN)));
        Ok(count.is_ok_and(|count| count > 0))
    }

    async fn redirect(&mut self, http_url: &str) {
        let refusal = Refusal::bad_request(text!(
            "This is the TCP port, which takes one JSON object a line. For HTTP and the pages, use {http_url}",
            http_url
        ));
        self.socket.write_all(&http_refusal(refusal)).await.ok();
        self.linger().await;
    }

    async fn linger(&mut self) {
        self.socket.shutdown().await.ok();
        let mut rest = (&mut self.socket).take(LINGER_BYTES);
        timeout(LINGER, tokio::io::copy(&mut rest, &mut tokio::io::sink())).await.ok();
    }
}

fn is_http_request(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    !line.starts_with(b"{") && [b" HTTP/1.0", b" HTTP/1.1", b" HTTP/2.0"].iter().any(|end| line.ends_with(*end))
}

impl Link for Lines {
    async fn receive(&mut self) -> Option<Result<Bytes, Refusal>> {
        loop {
            let line = match self.codec.decode(&mut self.input) {
                Ok(Some(line)) => line,
                Ok(None) => match self.fill().await {
                    Ok(true) => continue,
                    Ok(false) => self.codec.decode_eof(&mut self.input).ok()??,
                    Err(refusal) => return Some(Err(refusal)),
                },
                Err(_) => return Some(Err(too_large())),
            };
            if let Some(http_url) = self.http_url.take().filter(|_| is_http_request(&line)) {
                self.redirect(&http_url).await;
                return None;
            }
            let content = line.strip_suffix(b"\r").unwrap_or(&line);
            return Some(if content.len() > MESSAGE_BYTES { Err(too_large()) } else { Ok(line) });
        }
    }

    async fn send(&mut self, lines: &[Bytes]) -> io::Result<()> {
        let mut slices: Vec<IoSlice> = lines.iter().map(|line| IoSlice::new(line)).collect();
        let mut unsent = slices.as_mut_slice();
        while !unsent.is_empty() {
            match self.socket.write_vectored(unsent).await? {
                0 => return Err(io::ErrorKind::WriteZero.into()),
                sent => IoSlice::advance_slices(&mut unsent, sent),
            }
        }
        Ok(())
    }

    fn shortcut(&self) -> Option<Shortcut> {
        Some(self.socket.socket.writer().clone())
    }

    async fn close(mut self) {
        self.linger().await;
    }
}
