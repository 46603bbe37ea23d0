//! The least HTTP that a light client can get by with.

use std::{
    io,
    net::SocketAddr,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use anyhow::Context;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

pub(super) const READ_BYTES: usize = 32 * 1024;

pub(super) async fn connect(address: SocketAddr) -> anyhow::Result<TcpStream> {
    let socket = TcpStream::connect(address).await.context("cannot connect; is `ulimit -n` high enough?")?;
    socket.set_nodelay(true)?;
    Ok(socket)
}

/// The whole number after the first `label` in `text`.
pub(super) fn number_after(label: &str, text: &[u8]) -> Option<u64> {
    let start = text.windows(label.len()).position(|window| window == label.as_bytes())? + label.len();
    let digits = text[start..].split(|byte| !byte.is_ascii_digit()).next()?;
    str::from_utf8(digits).ok()?.parse().ok()
}

/// One kept-alive connection.
pub(super) struct Web {
    socket: TcpStream,
    headers: String,
    answer: Vec<u8>,
}

impl Web {
    pub(super) async fn connect(address: SocketAddr) -> anyhow::Result<Self> {
        let socket = connect(address).await?;
        let headers = format!("Host: {address}\r\n");
        Ok(Self { socket, headers, answer: Vec::with_capacity(READ_BYTES) })
    }

    pub(super) fn bear(&mut self, token: &str) {
        self.headers += &format!("Authorization: Bearer {token}\r\n");
    }

    /// The body of a successful answer.
    pub(super) async fn call(&mut self, method: &str, path: &str, body: &str) -> anyhow::Result<&[u8]> {
        let (status, start) = self.begin(method, path, body).await?;
        let length = number_after("content-length: ", &self.answer[..start]).context("an answer has no length")?;
        while self.answer.len() < start + length as usize {
            self.read_more().await?;
        }
        let body = &self.answer[start..];
        anyhow::ensure!(status < 300, "{method} {path}: {status} {}", String::from_utf8_lossy(body));
        Ok(body)
    }

    /// Counts and drops all that comes until the server hangs up, and returns the status.
    pub(super) async fn drain(mut self, path: &str, headers: &str, bytes: &AtomicU64) -> anyhow::Result<u64> {
        self.headers += headers;
        let (status, _) = self.begin("GET", path, "").await?;
        loop {
            bytes.fetch_add(self.answer.len() as u64, Relaxed);
            self.answer.clear();
            if self.socket.read_buf(&mut self.answer).await? == 0 {
                return Ok(status);
            }
        }
    }

    /// The status, and where the body starts.
    async fn begin(&mut self, method: &str, path: &str, body: &str) -> anyhow::Result<(u64, usize)> {
        let request =
            format!("{method} {path} HTTP/1.1\r\n{}Content-Length: {}\r\n\r\n{body}", self.headers, body.len());
        self.socket.write_all(request.as_bytes()).await?;
        self.answer.clear();
        loop {
            self.read_more().await?;
            if let Some(end) = self.answer.windows(4).position(|window| window == b"\r\n\r\n") {
                return Ok((number_after("HTTP/1.1 ", &self.answer).context("an answer has no status")?, end + 4));
            }
        }
    }

    async fn read_more(&mut self) -> io::Result<()> {
        match self.socket.read_buf(&mut self.answer).await? {
            0 => Err(io::ErrorKind::UnexpectedEof.into()),
            _ => Ok(()),
        }
    }
}
