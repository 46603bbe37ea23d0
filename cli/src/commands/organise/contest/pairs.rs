//! The pairs of a contest in which one player was ready for the other's spikes.

use gnumber_protocol::{
    LeagueId,
    answers::{ContestPairs, Pair, PairEvidence},
};
use reqwest::Method;

use crate::commands::organise::remote::{Remote, plain};

const ADVICE: &str = "This is evidence for you to weigh, and changes no score. If two did agree, excuse both from the \
                      heats that they shared.";

pub(super) fn show(remote: &Remote, id: &LeagueId) -> anyhow::Result<()> {
    let answer = remote.call(remote.order(Method::GET, &remote.route(id, "/debrief"))?)?;
    remote.print(&answer, |ContestPairs { played, pairs, skilled }| {
        let mut parts = vec![match (played, pairs.is_empty()) {
            (0, _) => "No heat has closed yet.".to_owned(),
            (_, true) => format!("Up to heat {played}, no two players seem to have agreed on spikes."),
            (_, false) => ADVICE.to_owned(),
        }];
        parts.extend(pairs.iter().map(describe));
        if !skilled.is_empty() {
            parts.push("These learnt a rhythm that anyone could see, which is skill.".to_owned());
            parts.extend(skilled.iter().map(describe));
        }
        parts.join("\n\n")
    })
}

fn describe(Pair { name, spiker_name, met, leagues, .. }: &Pair) -> String {
    let met = Vec::from_iter(met.iter().map(u32::to_string)).join(",");
    let mut lines = vec![format!("{name} and {spiker_name}. Heats that they shared: {met}")];
    for PairEvidence { id, heat, rounds, sentence, .. } in leagues {
        let rounds = Vec::from_iter(rounds.iter().map(u64::to_string)).join(", ");
        lines.extend([format!("  Heat {heat}: {}", plain(sentence)), format!("    See rounds {rounds} of {id}.")]);
    }
    lines.join("\n")
}
