//! A league of honest SDK bots, each a process of its own, and the audit of its record.

use std::{env, fs, mem, thread, time::Instant};

use gnumber_protocol::Settings;
use serde_json::{Value, json};

use crate::support::{Line, Process, Served, eventually};

pub(super) struct Class {
    pub(super) id: &'static str,
    bots: Vec<Process>,
}

const PACE_MS: u64 = 100;
const HONEST: [&str; 2] = ["over-tcp", "over-http"];

impl Class {
    /// An endless league at pace 0 that has yet to start, with one bot over TCP and one over HTTP. Unless `settings`
    /// say otherwise, its deadline is longer than a busy machine needs.
    pub(super) fn seat(server: &Served, id: &'static str, settings: Value) -> Self {
        let mut all = json!({"id": id, "rounds": 0, "pace_ms": 0, "deadline_ms": 60_000, "patience_ms": 60_000});
        all.as_object_mut().expect("an object").extend(settings.as_object().expect("an object").clone());
        let seats = server.create(all)["seats"].as_u64().expect("a count") + HONEST.len() as u64;
        let urls = [format!("tcp://{}", server.tcp), format!("http://{}", server.http)];
        let bot = |(name, url): (&&str, &String)| {
            server.home.spawn(server.home.command(&["bot", "random", "--server", url, "--league", id, "--name", name]))
        };
        let class = Self { id, bots: HONEST.iter().zip(&urls).map(bot).collect() };
        eventually("the bots to join", || (class.league(server)["seats"] == seats).then_some(()));
        class
    }

    /// The league `class`, running at the default pace.
    pub(super) fn running(server: &Served) -> Self {
        let class = Self::seat(server, "class", json!({"pace_ms": PACE_MS}));
        class.order(server, "start");
        class
    }

    pub(super) fn league(&self, server: &Served) -> Value {
        server.get(&format!("/v1/leagues/{}", self.id))
    }

    pub(super) fn order(&self, server: &Served, order: &str) {
        server.call("POST", &format!("/v1/leagues/{}/{order}", self.id), Value::Null);
    }

    pub(super) fn played(&self, server: &Served) -> u64 {
        self.league(server)["played"].as_u64().expect("a count")
    }

    /// Returns once this many more rounds have closed.
    #[track_caller]
    pub(super) fn play(&self, server: &Served, rounds: u64) {
        let mut played = self.played(server);
        let goal = played + rounds;
        while played < goal {
            played = eventually("the next round", || Some(self.played(server)).filter(|&now| now > played));
        }
    }

    /// Plays 20 rounds of a [running](Self::running) league, or `GNUMBER_TEST_ROUNDS`, and checks that the bots would
    /// have missed none at the default deadline.
    ///
    /// A busy machine can make any bot late, so the league's own deadline is far off, and each round is timed by the
    /// processor time that the server used. The speed by the clock is only printed.
    #[track_caller]
    pub(super) fn play_a_while(&self, server: &Served) {
        let rounds = env::var("GNUMBER_TEST_ROUNDS").map_or(20, |rounds| rounds.parse().expect("a count"));
        self.play(server, 1);
        let began = Instant::now();
        let mut longest_ms = 0;
        let first = self.played(server);
        let mut used_ms = processor_ms(server);
        let mut played = first;
        while played < first + rounds {
            let now = eventually("the next round", || {
                let league = self.league(server);
                assert_eq!(league["state"], "running", "the honest bots were kept from answering: {league}");
                league["played"].as_u64().filter(|&now| now > played)
            });
            let before_ms = mem::replace(&mut used_ms, processor_ms(server));
            longest_ms = longest_ms.max((used_ms - before_ms) / (now - played));
            played = now;
        }
        let pace = u128::from(100 * (played - first) * PACE_MS) / began.elapsed().as_millis().max(1);
        report(&format!("{pace}% of the pace; the longest round took {longest_ms} ms of processor time"));
        assert!(longest_ms < Settings::default().deadline_ms, "the honest bots would have missed a round");
    }

    /// Stops the league and returns its results, once it is sure that the bots played every round and saw the end, and
    /// that the rankings are the sum of the rounds, each counted once.
    pub(super) fn finish(mut self, server: &Served) -> Vec<Value> {
        self.order(server, "stop");
        for bot in &mut self.bots {
            assert!(bot.wait().success(), "{}", bot.output());
        }
        let export = server.get(&format!("/v1/leagues/{}/export?format=jsonl", self.id));
        let export = export.as_str().expect("JSON Lines");
        fs::write(server.home.path().join("record.jsonl"), export).expect("the record is saved");
        let verdict = server.home.run(&["verify", "record.jsonl"]);
        assert!(verdict.status.success(), "{}", String::from_utf8_lossy(&verdict.stderr));

        let mut lines: Vec<Value> = export.lines().map(|line| serde_json::from_str(line).expect("JSON")).collect();
        let rankings = lines.pop().expect("the rankings");
        let results = lines.split_off(1);
        assert!(results.iter().zip(1..).all(|(result, round)| result["round"] == round), "rounds in order, each once");
        for name in HONEST {
            assert_eq!(row_of(&rankings, name)["played"], results.len(), "{name} missed a round");
        }
        results
    }
}

#[track_caller]
pub(super) fn row_of<'a>(rankings: &'a Value, name: &str) -> &'a Value {
    let rows = rankings["rankings"].as_array().expect("rankings");
    rows.iter().find(|row| row["name"] == name).unwrap_or_else(|| panic!("{name} has no seat"))
}

fn report(figure: &str) {
    println!("{}: {figure}", thread::current().name().unwrap_or_default());
}

/// The processor time that the server has used. It is 0 where there is no `/proc` to ask.
fn processor_ms(server: &Served) -> u64 {
    const MS_A_TICK: u64 = 10;
    if !cfg!(target_os = "linux") {
        return 0;
    }
    let stat = fs::read_to_string(format!("/proc/{}/stat", server.process.id())).expect("its statistics");
    let user_and_system = stat.split(' ').skip(13).take(2);
    user_and_system.map(|ticks| ticks.parse::<u64>().expect("ticks") * MS_A_TICK).sum()
}

/// Checks the most memory that the server has ever had, which only Linux keeps.
#[track_caller]
pub(super) fn assert_bounded_memory(server: &Served) {
    const MOST_MB: usize = 200;
    if cfg!(target_os = "linux") {
        let megabytes = peak_bytes(server) >> 20;
        report(&format!("{megabytes} MB at most"));
        assert!(megabytes < MOST_MB);
    }
}

/// The most memory that the server has had. Only Linux can say.
pub(super) fn peak_bytes(server: &Served) -> usize {
    let status = fs::read_to_string(format!("/proc/{}/status", server.process.id())).expect("its status");
    let peak = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1).expect("its peak");
    peak.parse::<usize>().expect("kilobytes") << 10
}

/// A connection that has taken a new seat, and its welcome.
pub(super) fn join(server: &Served, league: &str, name: &str) -> (Line, Value) {
    let mut line = Line::connect(server);
    line.send(json!({"type": "join", "league": league, "name": name}));
    let welcome = line.until("welcome");
    (line, welcome)
}
