use super::Identity;
use crate::{LeagueId, Name};

answers! {
    pub struct Courses {
        /// Newest first.
        pub courses: Vec<CourseInfo>,
    }

    /// A teacher's students for a term, with all that they play.
    pub struct CourseInfo {
        pub id: LeagueId,
        /// How many students it has, without the removed.
        pub students: usize,
        pub sections: Vec<String>,
        /// The ids of its leagues, newest first.
        pub leagues: Vec<String>,
        /// The ids of its contests, newest first.
        pub contests: Vec<String>,
    }

    pub struct Students {
        pub students: Vec<StudentRow>,
        pub teams: Vec<TeamRow>,
    }

    pub struct StudentRow {
        /// What the course's routes know her by.
        pub student: usize,
        /// Her display name. While she is in a team, the boards show the team's.
        pub name: Name,
        #[serde(flatten)]
        pub identity: Identity,
        pub section: Option<String>,
        /// Her team, as a row of `teams`.
        pub team: Option<usize>,
        /// Whether she has been removed, alone or with her team.
        pub removed: bool,
    }

    pub struct TeamRow {
        /// What the course's routes know it by.
        pub team: usize,
        /// Its display name.
        pub name: Name,
        pub removed: bool,
    }

    /// What to change about a student. A field that is left out stays as it is, and empty text clears it.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct StudentChange {
        /// Her display name.
        pub name: Option<String>,
        pub real_name: Option<String>,
        pub student_id: Option<String>,
        pub section: Option<String>,
        /// A team's name. If there is no such team, it is made.
        pub team: Option<String>,
        /// With false, she comes back with her old token, and so does her team if it was removed.
        pub removed: Option<bool>,
    }

    /// What to change about a team. A field that is left out stays as it is.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct TeamChange {
        pub name: Option<String>,
        pub removed: Option<bool>,
    }
}
