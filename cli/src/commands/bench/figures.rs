//! Measurements, as tables and as JSON.

use std::time::{Duration, Instant};

use serde_json::Value;

use crate::table;

/// Named figures, in the order shown.
#[derive(Default)]
pub(super) struct Row(Vec<(&'static str, Value)>);

impl Row {
    pub(super) fn with(mut self, name: &'static str, value: impl Into<Value>) -> Self {
        self.0.push((name, value.into()));
        self
    }

    /// Three decimals in JSON; null where the system cannot tell.
    pub(super) fn figure(self, name: &'static str, value: impl Into<Option<f64>>) -> Self {
        self.with(name, value.into().map(|value| (value * 1000.0).round() / 1000.0))
    }

    pub(super) fn to_json(&self) -> Value {
        self.0.iter().cloned().collect()
    }
}

pub(super) fn table(rows: &[Row]) -> String {
    let header: Vec<_> = rows.first().iter().flat_map(|row| &row.0).map(|(name, _)| *name).collect();
    let cell = |value: &Value| match (value, value.as_f64()) {
        (Value::String(text), _) => text.clone(),
        (_, Some(number)) if value.is_f64() && number < 100.0 => format!("{number:.2}"),
        (_, Some(number)) => format!("{number:.0}"),
        (_, None) => "-".to_owned(),
    };
    table::columns(&header, &[], rows.iter().map(|row| row.0.iter().map(|(_, value)| cell(value)).collect()))
}

/// Durations, sorted.
pub(super) struct Times(Vec<Duration>);

impl Times {
    pub(super) fn of(mut times: Vec<Duration>) -> anyhow::Result<Self> {
        anyhow::ensure!(!times.is_empty(), "no round was played in that time; give more --seconds");
        times.sort();
        Ok(Self(times))
    }

    /// The rounds that began at these instants.
    pub(super) fn between(starts: &[Instant]) -> anyhow::Result<Self> {
        Self::of(starts.windows(2).map(|pair| pair[1] - pair[0]).collect())
    }

    pub(super) fn per_second(&self) -> f64 {
        self.0.len() as f64 / self.0.iter().sum::<Duration>().as_secs_f64()
    }

    /// By nearest rank.
    pub(super) fn percentile_ms(&self, percent: usize) -> f64 {
        self.0[(self.0.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1000.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_and_rates() {
        let times = Times::of((1..=199).rev().map(Duration::from_millis).collect()).unwrap();
        assert_eq!([50, 99, 100].map(|percent| times.percentile_ms(percent).round()), [100.0, 198.0, 199.0]);
        assert_eq!(times.per_second().round(), 10.0);
    }
}
