//! The TCP protocol, over in-memory streams and with a fake clock.

use std::{io, time::Duration};

use gnumber_sdk::{
    Move, Strategy,
    client::{Client, Error, Event, Finish},
    protocol::ErrorCode,
};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream},
    sync::mpsc,
    time::{Instant, timeout},
};

use crate::script::*;

const SERVER: &str = "tcp://127.0.0.1";

/// The connections that the client opens, and how many joins they have brought.
struct Listener(mpsc::UnboundedReceiver<DuplexStream>, u64);

impl Listener {
    /// The next connection, and its join.
    async fn accept(&mut self) -> (Peer, Value) {
        let mut peer = Peer(BufReader::new(self.0.recv().await.unwrap()));
        let mut join = peer.hear().await;
        self.1 += 1;
        assert_eq!(take_attempt(&mut join), self.1);
        (peer, join)
    }
}

struct Peer(BufReader<DuplexStream>);

impl Peer {
    async fn say(&mut self, messages: impl IntoIterator<Item = Value>) {
        // As a server does, put `type` first.
        let line = |mut message: Value| {
            let kind = message.as_object_mut().unwrap().remove("type").unwrap();
            format!("{{\"type\":{kind},{}\n", &message.to_string()[1..]).replace(",}", "}")
        };
        self.write(&messages.into_iter().map(line).collect::<String>()).await;
    }

    async fn write(&mut self, text: &str) {
        self.0.write_all(text.as_bytes()).await.unwrap();
    }

    async fn hear(&mut self) -> Value {
        let mut line = String::new();
        self.0.read_line(&mut line).await.unwrap();
        line.parse().unwrap()
    }
}

async fn check(client: Client, bot: impl Strategy, server: impl AsyncFnOnce(Listener)) -> Result<Finish, Error> {
    let (connections, listener) = mpsc::unbounded_channel();
    let connect = || {
        let (near, far) = tokio::io::duplex(1 << 20);
        std::future::ready(connections.send(far).map(|()| near).map_err(io::Error::other))
    };
    let both = async { tokio::join!(client.play_over(bot, connect), server(Listener(listener, 0))).0 };
    timeout(Duration::from_secs(3600), both).await.expect("the client should have ended")
}

#[tokio::test(start_paused = true)]
async fn it_speaks_the_fixtures() {
    let theirs = fixture("server-messages");
    let ours = fixture("client-messages");
    let client = client(SERVER).league("main").name("小明").token(TOKEN);
    let finish = check(client, ByRound(|_| Move::One(10.0)), async |mut server| {
        let (mut peer, join) = server.accept().await;
        assert_eq!(join, ours[0]);
        peer.say(theirs[..3].to_vec()).await;
        assert_eq!(peer.hear().await, ours[1]);
        peer.say(theirs[3..].to_vec()).await;
    });
    assert_eq!(
        finish.await.unwrap().to_string(),
        "小明 finished 1st of 3 (score 1, won 1 of 1 rounds played).\nSee the game at http://127.0.0.1:6180/leagues/main"
    );
}

#[tokio::test(start_paused = true)]
async fn it_plays_on_through_what_a_newer_server_sends() {
    let finish = check(client(SERVER), Witness::default(), async |mut server| {
        let (mut peer, _) = server.accept().await;
        peer.say([welcome(6)].into_iter().chain((1..=6).map(result)).chain(fixture("newer-server-messages"))).await;
        assert_eq!(peer.hear().await["round"], 7);
        peer.say([finished()]).await;
    });
    assert_eq!(finish.await.unwrap().standing().unwrap().rank, 2);
}

#[tokio::test(start_paused = true)]
async fn after_a_drop_it_returns_to_the_same_league_with_the_same_numbers() {
    let bot = Witness::default();
    let finish = check(client(SERVER), bot.clone(), async |mut server| {
        let (mut peer, first_join) = server.accept().await;
        peer.write(r#"{"type":"welc"#).await;
        drop(peer);
        let (mut peer, join) = server.accept().await;
        assert_eq!((&join, &join["league"]), (&first_join, &json!("practice")));
        peer.say([welcome(1), result(1), round(2)]).await;
        let submit = peer.hear().await;
        drop(peer);
        let (mut peer, join) = server.accept().await;
        let back =
            json!({"type": "join", "league": "practice-7", "token": TOKEN, "protocol": 1, "uid": "u1", "after": 1});
        assert_eq!(join, back);
        peer.say([welcome(1), round(2)]).await;
        assert_eq!(peer.hear().await, submit);
        peer.say([finished()]).await;
    });
    finish.await.unwrap();
    assert_eq!(bot.asked(), [(2, 1)]);
}

#[tokio::test(start_paused = true)]
async fn pings_keep_a_link_and_silence_ends_it() {
    let finish = check(client(SERVER), Witness::default(), async |mut server| {
        let (mut peer, _) = server.accept().await;
        peer.say([welcome(0)]).await;
        for _ in 0..10 {
            assert!(timeout(Duration::from_secs(10), server.accept()).await.is_err());
            peer.say([json!({"type": "ping"})]).await;
        }
        let silent_since = Instant::now();
        server.accept().await.0.say([welcome(0), finished()]).await;
        assert_eq!(silent_since.elapsed().as_secs(), 15);
    });
    finish.await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_busy_server_is_asked_again_and_never_more_than_two_seconds_later() {
    let finish = check(client(SERVER), Witness::default(), async |mut server| {
        let started = Instant::now();
        for _ in 0..20 {
            server.accept().await.0.say([refusal("unavailable", true)]).await;
        }
        assert!((10..40).contains(&started.elapsed().as_secs()));
        let (mut peer, _) = server.accept().await;
        peer.say([welcome(0), round(1)]).await;
        let submit = peer.hear().await;
        for code in ["unavailable", "rate_limited"] {
            peer.say([refusal(code, true)]).await;
            assert_eq!(timeout(Duration::from_millis(2001), peer.hear()).await.unwrap(), submit);
        }
        peer.say([finished()]).await;
    });
    finish.await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn it_fetches_only_what_a_strategy_can_see_and_plays_only_the_open_round() {
    let bot = Witness::default();
    let finish = check(client(SERVER), bot.clone(), async |mut server| {
        server.accept().await.0.say([welcome(100_000)]).await;
        let (mut peer, join) = server.accept().await;
        assert_eq!(join["after"], 98_000);
        let backlog = (98_001..=100_005).flat_map(|closed| [result(closed), round(closed + 1)]);
        peer.say([welcome(100_000)].into_iter().chain(backlog)).await;
        assert_eq!(peer.hear().await["round"], 100_006);
        peer.say([finished()]).await;
    });
    finish.await.unwrap();
    assert_eq!(bot.asked(), [(100_006, 2000)]);
}

#[tokio::test(start_paused = true)]
async fn a_gap_and_a_restored_backup_are_both_fetched_again() {
    let finish = check(client(SERVER), Witness::default(), async |mut server| {
        server.accept().await.0.say([welcome(4), result(1), result(2), result(4)]).await;
        let (mut peer, join) = server.accept().await;
        assert_eq!(join["after"], 2);
        peer.say([welcome(1)]).await;
        let (mut peer, join) = server.accept().await;
        assert_eq!(join["after"], 0);
        peer.say([welcome(1), result(1), finished()]).await;
    });
    finish.await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_skip_an_illegal_number_and_a_panic_each_pass_one_round() {
    let bot = ByRound(|round| match round {
        1 => Move::Skip,
        2 => Move::One(f64::NAN),
        _ => panic!("on purpose"),
    });
    let mut client = client(SERVER);
    let mut events = client.events();
    let finish = check(client, bot, async |mut server| {
        let (mut peer, _) = server.accept().await;
        peer.say([welcome(0)]).await;
        for open in 1..=3 {
            peer.say([round(open)]).await;
            assert_eq!(peer.hear().await, json!({"type": "pass", "round": open}));
            peer.say([result(open)]).await;
        }
        peer.say([finished()]).await;
    });
    finish.await.unwrap();
    let mut seen = Vec::new();
    while let Some(event) = events.recv().await {
        seen.push(event);
    }
    assert!(matches!(&seen[1], Event::Round { round: 1, rank: Some(2), seats: 2, .. }), "{seen:?}");
    assert!(matches!(&seen[2], Event::Refused(refusal) if refusal.message.contains("NaN")), "{seen:?}");
    assert!(matches!(&seen[4], Event::Panicked { round: 3, .. }), "{seen:?}");
}

#[tokio::test(start_paused = true)]
async fn a_watcher_that_never_reads_holds_nothing_up() {
    let mut client = client(SERVER);
    let _unread = client.events();
    let finish = check(client, Witness::default(), async |mut server| {
        server.accept().await.0.say([welcome(0)].into_iter().chain((1..=5000).map(result)).chain([finished()])).await;
    });
    finish.await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn it_ends_where_retrying_cannot_help() {
    for (script, code) in [
        (vec![refusal("name_taken", false)], ErrorCode::NameTaken),
        (vec![refusal("not_found", false)], ErrorCode::NotFound),
        (vec![refusal("not_running", false)], ErrorCode::NotRunning),
        (vec![welcome(0), refusal("replaced", false)], ErrorCode::Replaced),
    ] {
        let end =
            check(client(SERVER), Witness::default(), async |mut server| server.accept().await.0.say(script).await);
        assert!(matches!(end.await, Err(Error::Refused(refusal)) if refusal.code == code));
    }
    for (greeting, fix) in [("HTTP/1.1 400 Bad Request\r\n", "http://"), ("SSH-2.0\r\n", "Check the address")] {
        let end =
            check(client(SERVER), Witness::default(), async |mut server| server.accept().await.0.write(greeting).await);
        assert!(end.await.unwrap_err().to_string().contains(fix));
    }
}

#[tokio::test(start_paused = true)]
async fn the_token_is_on_disk_before_the_join_and_serves_the_next_run() {
    let home = tempfile::tempdir().unwrap();
    let mut tokens = Vec::new();
    for _ in 0..2 {
        let client = Client::new(SERVER.parse().unwrap()).league("main").name("ada").home(home.path());
        let finish = check(client, Witness::default(), async |mut server| {
            let (mut peer, join) = server.accept().await;
            let files = std::fs::read_dir(home.path().join("tokens")).unwrap();
            let saved: String = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
            assert_eq!(join["token"], saved.trim());
            tokens.push(saved);
            peer.say([welcome(0), finished()]).await;
        });
        finish.await.unwrap();
    }
    assert_eq!(tokens[0], tokens[1]);
}

#[tokio::test(start_paused = true)]
async fn it_stops_when_replaced_even_after_a_join_that_it_gave_up() {
    let end = check(client(SERVER), Witness::default(), async |mut server| {
        drop(server.accept().await);
        server.accept().await.0.say([welcome(0), refusal("replaced", false)]).await;
    });
    assert!(matches!(end.await, Err(Error::Refused(refusal)) if refusal.code == ErrorCode::Replaced));
}

#[tokio::test(start_paused = true)]
async fn it_plays_every_heat_of_a_contest_afresh_and_ends_with_its_place() {
    let bot = Witness::default();
    let client = Client::new(SERVER.parse().unwrap()).league("cup").token(TOKEN);
    let finish = check(client, bot.clone(), async |mut server| {
        let knock = json!({"type": "join", "league": "cup", "token": TOKEN, "protocol": 1, "after": 0});
        for number in 1..=3 {
            let started = Instant::now();
            for _ in 0..20 {
                server.accept().await.0.say([refusal("not_running", true)]).await;
            }
            let (mut peer, join) = server.accept().await;
            assert!(join == knock && started.elapsed() < Duration::from_secs(3), "{join}");
            peer.say([heat(number), result(1), round(2)]).await;
            assert_eq!(peer.hear().await["round"], 2);
            if number == 2 {
                // This league is deleted while the bot is away.
                drop(peer);
                server.accept().await.0.say([refusal("not_found", false)]).await;
            } else {
                peer.say([result(2), finished()]).await;
            }
        }
        server.accept().await.0.say([contest_over()]).await;
    });
    assert_eq!(finish.await.unwrap().to_string(), PLACE);
    assert_eq!(bot.asked(), [(2, 1), NEXT_LEAGUE, (2, 1), NEXT_LEAGUE, (2, 1)]);
}

#[tokio::test(start_paused = true)]
async fn a_bot_that_comes_after_its_contest_is_told_its_place() {
    let finish = check(client(SERVER), Witness::default(), async |mut server| {
        server.accept().await.0.say([contest_over()]).await;
    });
    assert_eq!(finish.await.unwrap().to_string(), PLACE);
}
