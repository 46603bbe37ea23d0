use gnumber_engine::ranked;

pub(crate) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub(crate) fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Each score's place, from 1. Equal scores get the mean of their places.
pub(crate) fn places(scores: &[f64]) -> Vec<f64> {
    let mut places = vec![0.0; scores.len()];
    for tied in ranked(0..scores.len(), |&index| scores[index]).chunk_by(|a, b| a.0 == b.0) {
        tied.iter().for_each(|&(rank, index)| places[index] = rank as f64 + (tied.len() - 1) as f64 / 2.0);
    }
    places
}

/// Spearman's.
pub(crate) fn rank_correlation(a: &[f64], b: &[f64]) -> f64 {
    let middle = (a.len() + 1) as f64 / 2.0;
    let a = places(a);
    let b = places(b);
    let product = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| (a - middle) * (b - middle)).sum::<f64>();
    product(&a, &b) / (product(&a, &a) * product(&b, &b)).sqrt()
}
