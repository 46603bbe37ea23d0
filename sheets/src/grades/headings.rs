//! What the heading of a gradebook's column says: the assignment's name, its points, and whether it takes marks at all.
//!
//! The patterns are for headings in lower case. Any platform's count in any file, because teachers delete the columns
//! by which we would know it.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::class_list::{Platform, folded};

/// Moodle's words for a column that shows points, and for its other columns of the same assignment.
const MOODLE_POINTS: &str = "real|brut|punkte";
const MOODLE_OTHERS: &str = "percentage|letter|feedback|pourcentage|lettre|prozent|prozentwert|porcentaje|letra";
const MOODLE_TOTAL: &str = "course total|total du cours|kurs gesamt|total del curso|课程总分";
const MOODLE_EXPORT_TIME: &str = "last downloaded|dernier téléchargement|zuletzt aus diesem kurs|última descarga";
/// As a teacher states a column's points: "(10 points)", "(max 10)", "out of 10" and "/10".
const OWN_POINTS: &str = concat!(
    r"[(\[](?:max\.?|maximum|out of|满分|/):? ?([\d.,]+) ?(?:points?|pts?\.?|marks|分)?[)\]]",
    r"|[(\[]([\d.,]+) ?(?:points?|pts?\.?|marks|punkte|分)[)\]]",
    r"|(?:\bout of |\bmax\.? |/ ?)([\d.,]+)",
);

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns are fixed, and tested")
}

/// What Canvas, Moodle, Brightspace, Blackboard and teachers put after an assignment's name.
static ENDING: LazyLock<Regex> = LazyLock::new(|| {
    let endings = [
        r"\(\d+\)",
        &format!(r"\((?:{MOODLE_POINTS}|{MOODLE_OTHERS})\)"),
        r"(?:points|text|weighted) grade(?: <.*)?|scheme symbol",
        r"\[total pts.*|(?:\[[^\[]*\] ?)?\|\d+",
        OWN_POINTS,
    ];
    pattern(&format!(" ?(?:{})$", endings.join("|")))
});

/// Moodle puts the kind of activity in front.
static ACTIVITY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:assignment|quiz|workshop|external tool|devoir|test|aufgabe|tarea|作业) ?: ?"));

static POINTS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"maxpoints:([\d.,]+)|\[total pts: (?:up to )?([\d.,]+)|: ([\d.,]+)[^\]]*\] ?\|\d+$|(?:{OWN_POINTS})$"
    ))
});

/// "Lab 3/10" was on a day, and is not worth 10 points.
static DATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b\d+/\d+$"));

static TOTAL: LazyLock<Regex> = LazyLock::new(|| {
    let totals = [
        r"^(?:total|sum|average|mean|gesamt|summe|总分|总评|总成绩|合计)(?: ?[(\[/].*)?$",
        &format!("^(?:{MOODLE_TOTAL}|weighted total|running total|overall grade)"),
        &format!(r"^[^:]* (?:total|gesamt) \((?:{MOODLE_POINTS}|{MOODLE_OTHERS})\)$"),
        r"(?:subtotal|final grade) (?:numerator|denominator|scheme symbol)$",
        r"\bcurrent (?:score|points|grade)$",
    ];
    pattern(&totals.join("|"))
});

static NOT_POINTS: LazyLock<Regex> = LazyLock::new(|| {
    let others = [
        &format!(r"\((?:{MOODLE_OTHERS})\)$"),
        r"(?:text|weighted) grade(?: <.*)?$|scheme symbol$",
        r"\[total pts: [^\]]* (?:percentage|letter|text|complete/incomplete)\]",
    ];
    pattern(&others.join("|"))
});

static PLATFORMS_OWN: LazyLock<Regex> = LazyLock::new(|| {
    let own = [
        "institution|institución|department|département|departamento|abteilung|suspended|maximum grade",
        &format!("(?:{MOODLE_EXPORT_TIME}).*"),
        "integration id|root account|last access|availability|child course id|end-of-line indicator",
    ];
    pattern(&format!("^(?:{})$", own.join("|")))
});

static MOODLE_END: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^(?:{MOODLE_TOTAL}|{MOODLE_EXPORT_TIME})")));

/// Canvas's import drops a column whose heading has one of these, in this letter case.
static CANVAS_TOTAL: LazyLock<Regex> =
    LazyLock::new(|| pattern("(?:Current|Final) (?:Score|Points|Grade)|Override (?:Score|Grade|Status)"));

/// Whether `heading` is `name`, with or without what a platform or a teacher adds around it.
pub(super) fn is_for(heading: &str, name: &str, platform: Option<Platform>) -> bool {
    let heading = folded(heading);
    let name = folded(name);
    let short = if DATE.is_match(&heading) { heading.as_str().into() } else { ENDING.replace(&heading, "") };
    let after_colon = short.split_once(':').map(|(_, after)| after.trim_start());
    let has_activity = platform == Some(Platform::Moodle) || ACTIVITY.is_match(&short);
    heading == name || short == name || has_activity && after_colon == Some(&name)
}

/// Whether `heading` differs from `name` only in its signs, a label in front or a remark behind.
pub(super) fn may_be_for(heading: &str, name: &str) -> bool {
    let heading = folded(heading);
    let short = heading.split(['(', '[', '<', '|']).next().unwrap_or_default();
    let after_colon = short.split_once(':').map_or(short, |(_, after)| after);
    let name = letters(&folded(name));
    !name.is_empty() && (letters(short) == name || letters(after_colon) == name)
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// The points that a heading says its column is worth.
pub(super) fn points_in(heading: &str) -> Option<f64> {
    let heading = folded(heading);
    let found = POINTS.captures(&heading).filter(|_| !DATE.is_match(&heading))?;
    number(found.iter().skip(1).flatten().next()?.as_str())
}

/// A number as any country writes it: 7.5, 7,5, 1,000.00 or 1.000,00.
pub(super) fn number(text: &str) -> Option<f64> {
    let plain = match text.rsplit_once([',', '.']) {
        Some((whole, fraction)) => format!("{}.{fraction}", whole.replace([',', '.'], "")),
        None => text.to_owned(),
    };
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

pub(super) fn is_total(heading: &str, platform: Option<Platform>) -> bool {
    TOTAL.is_match(&folded(heading)) || platform == Some(Platform::Canvas) && CANVAS_TOTAL.is_match(heading)
}

/// Such as "Last Access".
pub(super) fn is_platforms_own(heading: &str) -> bool {
    PLATFORMS_OWN.is_match(&folded(heading))
}

/// Whether it shows an assignment as a percentage, a letter or text, where a mark would be read as something else.
pub(super) fn is_not_in_points(heading: &str) -> bool {
    NOT_POINTS.is_match(&folded(heading))
}

/// Whether a new column belongs before this one.
pub(super) fn ends_assignments(heading: &str, platform: Option<Platform>) -> bool {
    match platform {
        // An assignment has its id at the end, whatever it is called.
        Some(Platform::Canvas) => CANVAS_TOTAL.is_match(heading) && !heading.ends_with(')'),
        Some(Platform::Moodle) => MOODLE_END.is_match(&folded(heading)),
        Some(Platform::Brightspace) => folded(heading) == "end-of-line indicator",
        Some(Platform::Blackboard) | None => false,
    }
}
