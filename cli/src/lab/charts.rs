//! The report's charts, as SVG.

use std::ops::Range;

use plotters::coord::{Shift, types::RangedCoordf64};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{play::FirstLeague, summary::Row};

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
pub(super) const COLOURS: [(u8, u8, u8); 6] =
    [(0, 114, 178), (213, 94, 0), (0, 158, 115), (204, 121, 167), (230, 159, 0), (86, 180, 233)];

const WIDTH: u32 = 960;
const BAR_HEIGHT: u32 = 22;
const MOST_BARS: usize = 60;
const FONT: (&str, u32) = ("sans-serif", 16);
const GRID: RGBColor = RGBColor(227, 230, 234);
/// G gets a logarithmic scale where its usual value is this many times smaller than its largest.
const LOG_SCALE_FROM: f64 = 50.0;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

fn svg(height: u32, draw: impl FnOnce(&Area) -> anyhow::Result<()>) -> anyhow::Result<String> {
    let mut text = String::new();
    let area = SVGBackend::with_string(&mut text, (WIDTH, height)).into_drawing_area();
    draw(&area)?;
    area.present()?;
    drop(area);
    Ok(text)
}

fn colour(index: usize) -> RGBColor {
    let (red, green, blue) = COLOURS[index];
    RGBColor(red, green, blue)
}

/// A range that holds 0, 1 and all of `values`, with a little room above.
fn range_of(values: impl Iterator<Item = f64>) -> Range<f64> {
    let (low, high) = values.fold((0f64, 1f64), |(low, high), value| (low.min(value), high.max(value)));
    low..high + 0.03 * (high - low)
}

/// Without the noise of binary fractions, or a needless ".0".
fn plain(value: &f64) -> String {
    ((value * 1000.0).round() / 1000.0 + 0.0).to_string()
}

/// A bar for each of the leading bots' scores, and a line across it for the interval.
pub(super) fn scores(rows: &[Row]) -> anyhow::Result<String> {
    let rows = &rows[..rows.len().min(MOST_BARS)];
    let ends = |row: &Row| row.score_interval.unwrap_or([row.score; 2]);
    let longest_name = rows.iter().map(|row| row.name.len().min(40)).max().unwrap_or_default() as u32;
    svg(BAR_HEIGHT * rows.len() as u32 + 50, |area| {
        let range = range_of(rows.iter().flat_map(ends));
        let mut chart = ChartBuilder::on(area)
            .margin(10)
            .margin_left(20 + 9 * longest_name)
            .x_label_area_size(30)
            .build_cartesian_2d(range.clone(), 0.0..rows.len() as f64)?;
        let mut mesh = chart.configure_mesh();
        mesh.disable_y_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .label_style(FONT)
            .x_label_formatter(&plain)
            .draw()?;
        let name_style = TextStyle::from(FONT).pos(Pos::new(HPos::Right, VPos::Center));
        for (index, row) in rows.iter().enumerate() {
            let middle = (rows.len() - index) as f64 - 0.5;
            let bar = [(0.0, middle - 0.36), (row.score, middle + 0.36)];
            chart.draw_series([Rectangle::new(bar, colour(0).mix(0.55).filled())])?;
            if let Some([low, high]) = row.score_interval {
                chart.draw_series([ErrorBar::new_horizontal(middle, low, row.score, high, BLACK, 7)])?;
            }
            let (x, y) = chart.backend_coord(&(range.start, middle));
            area.draw_text(&row.name, &name_style, (x - 8, y))?;
        }
        Ok(())
    })
}

fn by_round<'a, 'b>(
    area: &'a Area<'b>,
    league: &FirstLeague,
    range: Range<f64>,
    label: fn(&f64) -> String,
) -> anyhow::Result<Chart<'a, 'b>> {
    let rounds = 0.0..league.moments.last().map_or(1.0, |last| last.round as f64);
    let mut builder = ChartBuilder::on(area);
    builder.margin(10).margin_right(30).x_label_area_size(45).y_label_area_size(65);
    let mut chart = builder.build_cartesian_2d(rounds, range)?;
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0).bold_line_style(GRID).label_style(FONT).x_desc("Round").y_labels(7);
    mesh.x_label_formatter(&plain).y_label_formatter(&label).draw()?;
    Ok(chart)
}

/// The leaders' scores, round by round.
pub(super) fn race(league: &FirstLeague) -> anyhow::Result<String> {
    let line = |seat: usize| league.moments.iter().map(move |moment| (moment.round as f64, moment.scores[seat] as f64));
    let leaders = || league.rankings.iter().take(COLOURS.len()).map(|row| row.seat);
    svg(340, |area| {
        let mut chart = by_round(area, league, range_of(leaders().flat_map(line).map(|(_, score)| score)), plain)?;
        for (index, seat) in leaders().enumerate() {
            chart.draw_series(LineSeries::new(line(seat), colour(index).stroke_width(2)))?;
        }
        Ok(())
    })
}

/// G, round by round.
pub(super) fn g(league: &FirstLeague) -> anyhow::Result<String> {
    let gs = || league.moments.iter().map(|moment| moment.g);
    let largest = gs().fold(0.0, f64::max);
    let is_log = 2 * gs().filter(|g| g * LOG_SCALE_FROM < largest).count() > gs().len();
    let height = |g: f64| if is_log { g.max(5e-324).log10() } else { g };
    let power_of_ten = |power: &f64| if power.fract() == 0.0 { format!("1e{}", plain(power)) } else { String::new() };
    svg(260, |area| {
        let mut chart = by_round(area, league, range_of(gs().map(height)), if is_log { power_of_ten } else { plain })?;
        let line = league.moments.iter().map(|moment| (moment.round as f64, height(moment.g)));
        chart.draw_series(LineSeries::new(line, colour(0)))?;
        Ok(())
    })
}
