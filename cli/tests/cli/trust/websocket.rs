//! Just enough of a WebSocket client to listen, and to misbehave.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use serde_json::Value;
use tungstenite::{WebSocket, protocol::Role};

use crate::support::{Served, connect};

pub(super) fn open(server: &Served, path: &str) -> WebSocket<TcpStream> {
    let mut socket = connect(server.http);
    let headers = "Host: x\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13";
    write!(socket, "GET {path} HTTP/1.1\r\n{headers}\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n")
        .expect("the request is sent");
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        let mut byte = [0];
        socket.read_exact(&mut byte).expect("an answer");
        head.extend(byte);
    }
    assert!(head.starts_with(b"HTTP/1.1 101"), "{path}: {}", String::from_utf8_lossy(&head));
    WebSocket::from_raw_socket(socket, Role::Client, None)
}

pub(super) fn next(socket: &mut WebSocket<TcpStream>) -> Value {
    serde_json::from_slice(&socket.read().expect("a message").into_data()).expect("JSON")
}
