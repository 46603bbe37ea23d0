//! Ranks, for every table of scores: a league's, a contest's, a simulation's and a grade sheet's.

/// The rows with their ranks, highest score first. Equal scores share a rank, and keep the order that they came in.
///
/// A score is anything that can be compared: an integer, a real number, or a tuple of them.
///
/// ```
/// let rows = [("ada", 4.5), ("bo", 7.0), ("cy", 7.0)];
/// let ranked = gnumber_engine::ranked(rows, |row| row.1);
/// assert_eq!(ranked, [(1, ("bo", 7.0)), (1, ("cy", 7.0)), (3, ("ada", 4.5))]);
/// ```
///
/// # Panics
/// If a score is NaN.
pub fn ranked<T, S: PartialOrd>(rows: impl IntoIterator<Item = T>, score: impl Fn(&T) -> S) -> Vec<(usize, T)> {
    let mut rows: Vec<(usize, T)> = rows.into_iter().map(|row| (1, row)).collect();
    rows.sort_by(|(_, a), (_, b)| score(b).partial_cmp(&score(a)).expect("a score is never NaN"));
    for below in 1..rows.len() {
        let (rank_above, above) = &rows[below - 1];
        rows[below].0 = if score(above) == score(&rows[below].1) { *rank_above } else { below + 1 };
    }
    rows
}
