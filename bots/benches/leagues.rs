//! `cargo bench -p gnumber-bots --features bench --bench leagues`

use std::time::Duration;

use criterion::Criterion;
use gnumber_bots::{Spec, field, seat};
use gnumber_sdk::{Arena, Scoring, Settings};

const BASELINES: &str = "random:count=4 constant:count=2 last:count=4 level-k:k=2,noise=0.1,count=8 average:count=4 \
                         trend:count=3 spiker:count=3 pusher:count=2";

/// As many rounds as the forecaster remembers, since it is quicker before then.
const WARM_UP_ROUNDS: usize = 600;

fn specs(text: &str) -> Vec<Spec> {
    text.split_whitespace().map(|spec| spec.parse().expect(spec)).collect()
}

fn arena(specs: &[Spec], settings: Settings) -> Arena {
    seat(Arena::new(settings, 1), specs).expect("built-in bots")
}

/// A round of the opponents and the scoring is included, and is about 1% of the time.
fn forecaster(criterion: &mut Criterion, numbers: usize, scoring: Scoring, fields: usize) {
    let mut warmed_up = None;
    criterion.bench_function(&format!("forecaster/{numbers}-number/{}-opponents", 20 * fields), |bencher| {
        let arena = warmed_up.get_or_insert_with(|| {
            let mut settings = Settings::default();
            (settings.numbers, settings.scoring) = (numbers, scoring);
            let opponents = (0..fields).flat_map(|_| field("pushers").expect("a field"));
            let mut arena = arena(&Vec::from_iter(opponents.chain(specs("forecaster"))), settings);
            (0..WARM_UP_ROUNDS).for_each(|_| _ = arena.play_round());
            arena
        });
        bencher.iter(|| arena.play_round().map(|result| result.g));
    });
}

fn main() {
    let second = Duration::from_secs(1);
    let mut criterion =
        Criterion::default().warm_up_time(second / 2).measurement_time(2 * second).configure_from_args();
    let baselines = specs(BASELINES);
    criterion.bench_function("league/30-baselines", |bencher| {
        bencher.iter(|| arena(&baselines, Settings::default()).play())
    });
    for fields in [1, 4, 16] {
        forecaster(&mut criterion, 1, Scoring::Winner, fields);
        forecaster(&mut criterion, 2, Scoring::Classic, fields);
    }
    criterion.final_summary();
}
