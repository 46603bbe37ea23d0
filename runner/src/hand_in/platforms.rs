//! How learning platforms name the files of their "download all".

use std::collections::BTreeSet;

use regex_lite::{Captures, Regex};

use super::language::regex;

pub(super) struct Platform {
    pub(super) name: &'static str,
    /// A path in its download. The groups are:
    ///
    /// - `student`: the same in all of one student's paths.
    /// - `name`: her name or her team's, in which some sites put her student number too.
    /// - `login`, `id`: her login, or her number in the platform's gradebook. Each also stands for `student`.
    /// - `attempt`: the time at which she handed in. Only her last attempt counts.
    /// - `serial`: rises with each upload. Of two files with one name, the later counts.
    /// - `file`: the name that she gave it. A path without one is the platform's own: a receipt, or a text box.
    pattern: &'static str,
    /// What it puts before a file's ending when she sends the file again.
    sent_again: Option<&'static str>,
    /// What it adds that is no student's.
    pub(super) own_files: &'static [&'static str],
}

static PLATFORMS: [Platform; 5] = [
    Platform {
        // Mira Orlov_5501_assignsubmission_file/bot.py, with `_/` or `_` in place of the `/`
        name: "Moodle",
        pattern: r"^(?<name>[^/]+)_(?<student>\d+)_assign(?:submission_file(?:_?/|_)(?<file>.*)|(?:submission|feedback)_.*)$",
        sent_again: None,
        own_files: &[],
    },
    Platform {
        // Week 3_morlov_attempt_2026-03-02-10-15-11_bot.py, beside a receipt. `attempt` is in the site's language.
        name: "Blackboard",
        pattern: r"^(?<login>[^/]+)_[^_/]+_(?<attempt>\d{4}(?:-\d\d){5})(?:_(?<file>.+)|\.txt)$",
        sent_again: None,
        own_files: &[],
    },
    Platform {
        // 70211-88410 - Mira Orlov - Mar 2, 2026 915 AM/bot.py, with ` - ` in place of the `/`
        // 70211-88410 - S1001 - Mira Orlov- 2 March 2026 915 AM - bot.py
        name: "Brightspace",
        pattern: r"^(?<student>\d+)-\d+ - (?<name>[^/]+?) ?- (?<attempt>[^/_-]*\b20\d\d\b[^/]*?)(?:/| - )(?<file>.*)$",
        sent_again: None,
        own_files: &["index.html"],
    },
    Platform {
        // 70211-88410 - S1001_Mira_Orlov_Mar 2, 2026 915 AM_bot.py
        name: "Brightspace",
        pattern: r"^(?<student>\d+)-\d+ - (?<name>[^/]+?)_(?<attempt>[^/_]*\b20\d\d [^/_]*)[/_](?<file>.*)$",
        sent_again: None,
        own_files: &["index.html"],
    },
    Platform {
        // quistbram_LATE_40118_9100377_bot-1.py. After `-7`, a UUID stands in place of the number.
        name: "Canvas",
        pattern: r"^(?<name>[^/]*?)_(?:(?i:late)_)?(?<id>\d+)_(?:(?<serial>\d{3,})_(?<file>.+)|(?:text|link)\.html)$",
        sent_again: Some(r"^(.+?)(?:-\d{1,2}|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})+(\.\w+)$"),
        own_files: &[],
    },
];

/// How months begin in English, French, German, Spanish, Portuguese and Dutch.
const MONTHS: [&[&str]; 12] = [
    &["jan", "ene"],
    &["feb", "fév", "fev"],
    &["mar", "mär", "maa", "mrt"],
    &["apr", "avr", "abr"],
    &["may", "mai", "mei"],
    &["jun", "juin"],
    &["jul", "juil"],
    &["aug", "aoû", "ago"],
    &["sep", "set"],
    &["oct", "okt", "out"],
    &["nov"],
    &["dec", "déc", "dez", "dic"],
];

/// What one path of a download says.
pub(super) struct Part {
    pub(super) student: String,
    pub(super) real_name: Option<String>,
    pub(super) login: Option<String>,
    pub(super) platform_id: Option<String>,
    /// As written. Empty where a download holds one attempt only.
    pub(super) attempt: String,
    /// From the year to the second, if `attempt` can be read.
    pub(super) time: Option<[u32; 6]>,
    pub(super) serial: u64,
    pub(super) name: Option<String>,
    /// The name without the platform's mark of a file that was sent again, if it has that mark.
    pub(super) name_sent_again: Option<String>,
}

/// The platform whose names at least half of the entries have, and what each path says.
pub(super) fn read(paths: &[&str]) -> Option<(&'static Platform, Vec<Option<Part>>)> {
    for platform in &PLATFORMS {
        let pattern = regex(platform.pattern);
        let sent_again = platform.sent_again.map(regex);
        let mut parts = Vec::new();
        let mut entries = BTreeSet::new();
        let mut matching_entries = BTreeSet::new();
        for path in paths {
            let entry = path.split('/').next();
            let found = pattern.captures(path);
            entries.insert(entry);
            if found.is_some() {
                matching_entries.insert(entry);
            }
            parts.push(found.map(|found| part(&found, sent_again.as_ref())));
        }
        if !matching_entries.is_empty() && 2 * matching_entries.len() >= entries.len() {
            cut_assignment_from_logins(&mut parts);
            return Some((platform, parts));
        }
    }
    None
}

fn part(found: &Captures, sent_again: Option<&Regex>) -> Part {
    let group = |name| found.name(name).map(|text| text.as_str().to_owned());
    let attempt = group("attempt").unwrap_or_default();
    let name = group("file");
    let again = name.as_ref().zip(sent_again).and_then(|(name, pattern)| pattern.captures(name));
    Part {
        student: group("student").or(group("login")).or(group("id")).unwrap_or_default(),
        real_name: group("name"),
        login: group("login"),
        platform_id: group("id"),
        time: time(&attempt),
        attempt,
        serial: group("serial").and_then(|serial| serial.parse().ok()).unwrap_or(0),
        name_sent_again: again.map(|again| format!("{}{}", &again[1], &again[2])),
        name,
    }
}

/// The assignment's title stands before each login, and both may hold `_`. The title is what all paths share.
fn cut_assignment_from_logins(parts: &mut [Option<Part>]) {
    let logins = Vec::from_iter(parts.iter_mut().flatten().filter_map(|part| part.login.as_mut()));
    let Some(first) = logins.first() else { return };
    let mut ends = first.match_indices('_').map(|(at, _)| at + 1).rev();
    let end = ends.find(|&end| logins.iter().all(|login| login.starts_with(&first[..end]))).unwrap_or(0);
    for login in logins {
        login.drain(..end);
    }
}

/// Reads `2026-03-02-10-15-11`, and dates with a month's name such as `Mar 2, 2026 915 AM` or `2 mars 2026 21h15`.
fn time(text: &str) -> Option<[u32; 6]> {
    let text = text.to_lowercase();
    let digits = Vec::from_iter(text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()));
    let words = Vec::from_iter(text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()));
    let number = |digits: &str| digits.parse::<u32>().ok();
    let named_month = (1..)
        .zip(MONTHS)
        .find(|(_, starts)| starts.iter().any(|start| words.iter().any(|word| word.starts_with(start))));
    let (year, month, day, clock) = match (named_month, &digits[..]) {
        (Some((month, _)), [day, year, clock @ ..]) if year.len() == 4 => (year, month, day, clock),
        (None, [year, month, day, clock @ ..]) if year.len() == 4 => (year, number(month)?, day, clock),
        _ => return None,
    };
    let (hour, minute, second) = match clock {
        [both] if both.len() <= 4 => (number(both)? / 100, number(both)? % 100, 0),
        [hour, minute] => (number(hour)?, number(minute)?, 0),
        [hour, minute, second] => (number(hour)?, number(minute)?, number(second)?),
        _ => return None,
    };
    let hour = match words[..] {
        [.., "am"] | [.., "a", "m"] => hour % 12,
        [.., "pm"] | [.., "p", "m"] => hour % 12 + 12,
        _ => hour,
    };
    Some([number(year)?, month, number(day)?, hour, minute, second])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_times_of_attempts_are_read_as_platforms_write_them() {
        for (text, expected) in [
            ("2026-03-02-10-15-11", [2026, 3, 2, 10, 15, 11]),
            ("Mar 2, 2026 915 AM", [2026, 3, 2, 9, 15, 0]),
            ("Dec 31, 2025 1205 AM", [2025, 12, 31, 0, 5, 0]),
            ("April 10, 2026 12_30 p.m.", [2026, 4, 10, 12, 30, 0]),
            ("2 juillet 2026 21h15", [2026, 7, 2, 21, 15, 0]),
            ("02 October, 2026 2115", [2026, 10, 2, 21, 15, 0]),
        ] {
            assert_eq!(time(text), Some(expected), "{text}");
        }
        assert_eq!([time("03.02.2026 2115"), time("2 maalis 26"), time("")], [None; 3]);
    }
}
