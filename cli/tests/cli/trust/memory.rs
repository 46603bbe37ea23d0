//! Reading a record takes less than four times its size, even where its rounds are as short as they can be.

use std::{
    fs,
    io::{self, Read, Write},
    process::Command,
};

use super::class::peak_bytes;
use crate::support::{Home, Served, connect};

/// Every seat plays 1, so that all of them win and lose every round, and a parsed round is as large as it gets.
fn table(rounds: usize, seats: usize) -> String {
    format!("{rounds}\t{}\r\n", 1 + 2 * seats) + &format!("0.618{}\r\n", "\t1".repeat(2 * seats)).repeat(rounds)
}

#[test]
fn a_narrow_table_is_verified() {
    /// What the command takes with an empty table, with room to spare.
    const IDLE_BYTES: usize = 8 << 20;
    let home = Home::new();
    let table = table(150_000, 1);
    fs::write(home.path().join("narrow.txt"), &table).unwrap();
    let script = format!("ulimit -d {} && exec \"$0\" verify narrow.txt", (IDLE_BYTES + 4 * table.len()) / 1024);
    let mut command = Command::new("sh");
    let output = command.args(["-c", &script, env!("CARGO_BIN_EXE_gnumber")]).current_dir(home.path()).output();
    assert!(output.as_ref().is_ok_and(|output| output.status.success()), "{output:?}");
}

#[test]
fn a_table_is_read_for_the_replay_page() {
    let server = Served::start(&[]);
    let replay = |table: &str| {
        let mut socket = connect(server.http);
        let mut status = [0; 12];
        write!(socket, "POST /v1/replays HTTP/1.0\r\nContent-Length: {}\r\n\r\n{table}", table.len()).unwrap();
        socket.read_exact(&mut status).unwrap();
        assert!(status.ends_with(b"200") && io::copy(&mut socket, &mut io::sink()).unwrap() > table.len() as u64);
        peak_bytes(&server)
    };
    let large = table(8000, 80);
    let before = replay(&table(200, 80));
    let after = replay(&large);
    assert!(after - before < 4 * large.len(), "{} bytes took {}", large.len(), after - before);
}
