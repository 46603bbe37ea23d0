//! The pairs of a contest in which one player was ready for the other's spikes.

use gnumber_protocol::LeagueId;
use reqwest::Method;
use serde_json::Value;

use crate::commands::organise::remote::{Remote, plain};

const ADVICE: &str = "This is evidence for you to weigh, and changes no score. If two did agree, excuse both from the \
                      heats that they shared.";

pub(super) fn show(remote: &Remote, id: &LeagueId) -> anyhow::Result<()> {
    let answer: Value = remote.call(remote.order(Method::GET, &remote.route(id, "/debrief"))?)?;
    let [pairs, skilled] = ["pairs", "skilled"].map(|key| items(&answer[key]));
    let none = format!("Up to heat {}, nobody was ready for spikes that had no rhythm.", answer["played"]);
    let mut parts = vec![if pairs.is_empty() { none } else { ADVICE.to_owned() }];
    parts.extend(pairs.iter().map(describe));
    if !skilled.is_empty() {
        parts.push("These learnt a rhythm that anyone could see, which is skill.".to_owned());
        parts.extend(skilled.iter().map(describe));
    }
    remote.report(&answer, parts.join("\n\n"))
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn describe(pair: &Value) -> String {
    let text = |value: &Value| plain(&value.as_str().map_or_else(|| value.to_string(), str::to_owned));
    let met = items(&pair["met"]).iter().map(text).collect::<Vec<_>>().join(",");
    let mut lines =
        vec![format!("{} and {}. Heats that they shared: {met}", text(&pair["name"]), text(&pair["spiker_name"]))];
    for league in items(&pair["leagues"]) {
        let [heat, id, sentence] = ["heat", "id", "sentence"].map(|key| text(&league[key]));
        lines.push(format!("  Heat {heat}, in {id}: {sentence}"));
    }
    lines.join("\n")
}
