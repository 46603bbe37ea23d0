//! The floor: the protocol's exchange with ready-made bytes, no parsing, no runtime, and one sync of the disk a round.

use std::{
    fs::File,
    io::{Read, Write},
    net::{Ipv4Addr, TcpStream},
};

use anyhow::Context;
use gnumber_protocol::{Guess, Numbers, ServerMessage, Settings};

use super::clients::number_of;
use crate::stderr::say;

/// Serves until a player hangs up.
pub(super) fn serve(players: usize) -> anyhow::Result<()> {
    let numbers = (0..players).map(|seat| Some(Numbers::one(Guess::nearest(number_of(seat))))).collect();
    let result =
        gnumber_engine::settle(&Settings::default(), 1000, numbers, None).context("the floor needs a player")?;
    let result = serde_json::to_string(&ServerMessage::Result(result))?;

    let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    say!("{}", serde_json::json!({"http": listener.local_addr()?, "tcp": listener.local_addr()?}));
    let mut sockets = Vec::new();
    for socket in listener.incoming().take(players) {
        let mut socket = socket?;
        socket.set_nodelay(true)?;
        skip_line(&mut socket)?;
        socket.write_all(b"{\"type\":\"welcome\"}\n")?;
        sockets.push(socket);
    }

    let mut disk = File::create("floor.log")?;
    let mut news = Vec::new();
    for round in 1.. {
        writeln!(news, "{{\"type\":\"round\",\"round\":{round},\"left_ms\":60000,\"seats\":{players}}}")?;
        sockets.iter_mut().try_for_each(|socket| socket.write_all(&news))?;
        sockets.iter_mut().try_for_each(skip_line)?;
        disk.write_all(result.as_bytes())?;
        disk.sync_all()?;
        news.clear();
        writeln!(news, "{{\"type\":\"accepted\",\"round\":{round}}}\n{result}")?;
    }
    Ok(())
}

/// A client sends one line and then waits.
fn skip_line(socket: &mut TcpStream) -> anyhow::Result<()> {
    let mut input = [0; 256];
    loop {
        let count = socket.read(&mut input)?;
        if input[..count].last().context("a player hung up")? == &b'\n' {
            return Ok(());
        }
    }
}
