//! Where this version answers differently from an older one on purpose. Each is in the changelog.

use serde_json::{Map, Value};

const UNFINISHED_CONTESTS: [&str; 3] = ["cup", "winter", "final"];

/// An older release's answer as it is expected today, and today's answer in the same form.
pub(super) fn allow_for(request: &str, mut then: Value, now: Value) -> (Value, Value) {
    if request.starts_with("GET /v1/grades") {
        return (grade_rows(&then), grade_rows(&now));
    }
    // Since 0.3.0, a contest keeps its seed secret until it has finished.
    if UNFINISHED_CONTESTS.iter().any(|id| request == format!("GET /v1/contests/{id}/export")) {
        then[0]["seed"] = Value::Null;
    }
    (then, now)
}

/// Each row by its headings, since 0.3.0 has dropped `mean_percentile` and moved `overall_percentile` into its place.
fn grade_rows(sheet: &Value) -> Value {
    let mut lines = sheet.as_str().expect("a CSV file").lines();
    let headings = lines.next().expect("headings");
    let mut rows = Vec::new();
    for line in lines {
        let mut row = Map::new();
        for (heading, cell) in headings.split(',').zip(line.split(',')) {
            if !heading.ends_with("mean_percentile") {
                row.insert(heading.to_owned(), cell.into());
            }
        }
        rows.push(row);
    }
    rows.into()
}
