//! Telling which learning platform a file is from. Their columns of names and numbers are in `headings.rs`.

use super::headings::heading_key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Platform {
    Canvas,
    Moodle,
    Brightspace,
    Blackboard,
}

/// A file is a platform's if it has all the headings of one of these sets.
const SIGNS: &[(Platform, &[&str])] = &[
    (Platform::Canvas, &["id", "sisuserid"]),
    (Platform::Canvas, &["id", "sisloginid"]),
    (Platform::Canvas, &["student", "id", "section"]),
    (Platform::Moodle, &["lastdownloadedfromthiscourse"]),
    (Platform::Moodle, &["coursetotalreal"]),
    (Platform::Moodle, &["institution", "department"]),
    (Platform::Moodle, &["derniertéléchargementdepuiscecours"]),
    (Platform::Moodle, &["institution", "département"]),
    (Platform::Moodle, &["zuletztausdiesemkursgeladen"]),
    (Platform::Moodle, &["institution", "abteilung"]),
    (Platform::Moodle, &["institución", "departamento"]),
    (Platform::Brightspace, &["endoflineindicator"]),
    (Platform::Blackboard, &["username", "lastaccess"]),
    (Platform::Blackboard, &["username", "availability"]),
];

impl Platform {
    /// `None` for a table that the teacher made herself.
    pub(super) fn of(headings: &[String]) -> Option<Self> {
        let keys: Vec<String> = headings.iter().map(|heading| heading_key(heading)).collect();
        let found = SIGNS.iter().find(|(_, signs)| signs.iter().all(|sign| keys.iter().any(|key| key == sign)));
        found.map(|&(platform, _)| platform)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Canvas => "Canvas",
            Self::Moodle => "Moodle",
            Self::Brightspace => "Brightspace",
            Self::Blackboard => "Blackboard",
        }
    }
}
