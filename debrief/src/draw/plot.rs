//! Axes and shapes. A position is a share of the chart's width or height, counted from its top left corner.

use gnumber_protocol::{Text, ToText};

use super::element::{Element, element};

#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub(crate) x: f64,
    pub(crate) y: f64,
}

/// `margins` names a class that leaves room for the labels around the chart.
pub(crate) fn plot(margins: &str, description: impl ToText, shapes: Vec<Element>) -> Element {
    let svg = element("svg", "").set("role", "img").set("aria-label", description).with(shapes);
    element("div", &format!("plot {margins}")).with([svg])
}

pub(crate) fn horizontal(class: &str, y: f64, left: f64, right: f64) -> Element {
    element("line", class).share("x1", left).share("x2", right).share("y1", y).share("y2", y)
}

pub(crate) fn vertical(class: &str, x: f64, top: f64, bottom: f64) -> Element {
    element("line", class).share("x1", x).share("x2", x).share("y1", top).share("y2", bottom)
}

pub(crate) fn rect(class: &str, x: f64, y: f64, width: f64, height: f64) -> Element {
    element("rect", class).share("x", x).share("y", y).share("width", width).share("height", height)
}

pub(crate) fn dot(class: &str, x: f64, y: f64, radius: &str) -> Element {
    element("circle", class).share("cx", x).share("cy", y).set("r", radius)
}

/// Text that is centred on its point.
pub(crate) fn label(class: &str, x: f64, y: f64, text: impl ToText) -> Element {
    element("text", class).share("x", x).share("y", y).moved(0.0, 0.0).text(text)
}

/// SVG takes no percentages in a polyline, so it lies in a drawing of size 1 that is stretched over the chart.
pub(crate) fn polyline(class: &str, points: &[Point]) -> Element {
    let points: String = points.iter().map(|point| format!("{:.4},{:.4} ", point.x, point.y)).collect();
    let stretched = element("svg", "").set("viewBox", "0 0 1 1").set("preserveAspectRatio", "none");
    stretched.with([element("polyline", class).set("points", points)])
}

/// Each entry is the class of its colour, and its text.
pub(crate) fn legend(entries: Vec<(String, Text)>) -> Element {
    element("ul", "legend").with(entries.into_iter().map(|(colour, text)| element("li", &colour).text(text)))
}

/// A range with ticks at round values.
#[derive(Clone, Copy)]
pub(crate) struct Axis {
    pub(crate) low: f64,
    pub(crate) high: f64,
    pub(crate) step: f64,
}

impl Axis {
    /// An axis that holds `low` to `high`, in about five steps that are no smaller than `least_step`.
    pub(crate) fn holding(low: f64, high: f64, least_step: f64) -> Self {
        let step = round_step(((high - low) / 5.0).max(least_step));
        let low = (low / step).floor() * step;
        let high = ((high / step).ceil() * step).max(low + step);
        Self { low, high, step }
    }

    /// An axis that holds 0 and all `values`.
    pub(crate) fn around(values: impl IntoIterator<Item = f64>, least_step: f64) -> Self {
        let mut low = 0.0_f64;
        let mut high = 0.0_f64;
        for value in values {
            low = low.min(value);
            high = high.max(value);
        }
        Self::holding(low, high, least_step)
    }

    pub(crate) fn x(self, value: f64) -> f64 {
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    pub(crate) fn y(self, value: f64) -> f64 {
        1.0 - self.x(value)
    }

    pub(crate) fn ticks(self) -> Vec<f64> {
        // Rounding turns 0.30000000000000004 into 0.3, and 2.9999999999999996 steps into 3.
        let steps = without_float_noise((self.high - self.low) / self.step) as u32;
        (0..=steps).map(|tick| without_float_noise(self.low + f64::from(tick) * self.step)).collect()
    }

    pub(crate) fn along_bottom(self, title: impl ToText) -> Vec<Element> {
        let mut shapes = Vec::new();
        for value in self.ticks() {
            shapes.push(label("tick", self.x(value), 1.0, value).moved(0.0, 1.25));
        }
        shapes.push(horizontal("axis", 1.0, 0.0, 1.0));
        shapes.push(label("tick", 0.5, 1.0, title).moved(0.0, 2.5));
        shapes
    }

    pub(crate) fn up_the_side(self) -> Vec<Element> {
        self.up_the_side_as(|value| value.to_string())
    }

    pub(crate) fn up_the_side_as(self, text_of: fn(f64) -> String) -> Vec<Element> {
        let mut shapes = Vec::new();
        for value in self.ticks() {
            shapes.push(horizontal("grid", self.y(value), 0.0, 1.0));
            shapes.push(label("tick leftward", 0.0, self.y(value), text_of(value)).moved(-0.5, 0.0));
        }
        shapes
    }
}

/// The least of 1, 2 or 5 times a power of ten that is at least `rough`.
fn round_step(rough: f64) -> f64 {
    let power = libm::pow(10.0, libm::log10(rough).floor());
    for times in [1.0, 2.0, 5.0] {
        if times * power >= rough {
            return times * power;
        }
    }
    10.0 * power
}

/// Adding 0 turns −0 into 0.
fn without_float_noise(value: f64) -> f64 {
    (1e6 * value).round() / 1e6 + 0.0
}
