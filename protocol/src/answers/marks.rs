use super::Identity;
use crate::{Name, Text};

answers! {
    /// A gradebook with marks filled in.
    #[derive(Default)]
    pub struct Marks {
        /// The whole heading of the column that was filled.
        pub column: String,
        pub new_column: bool,
        /// The learning platform that the gradebook is from, if its headings tell.
        pub platform: Option<String>,
        /// The best mark.
        pub points: f64,
        /// The lowest mark of those who played.
        pub floor: f64,
        /// In the gradebook's order.
        pub marks: Vec<Mark>,
        /// Students who get no mark, such as the excused. Their rows are left as they were.
        pub unmarked: Vec<Unmarked>,
        /// Rows that match no player, or several. They are left as they were.
        pub only_in_gradebook: Vec<GradebookRow>,
        pub not_in_gradebook: Vec<UnwrittenMark>,
        /// Each list has students whose hand-ins are the same file.
        pub same_hand_ins: Vec<Vec<NamedStudent>>,
        pub notes: Vec<Text>,
        /// The filled file, in Base64. It is of the same kind as the one that was sent. An Excel 2003 workbook has none.
        pub file: Option<String>,
        /// For a workbook, the filled sheet as CSV, in Base64. This is the file that a platform imports.
        pub csv: Option<String>,
    }

    pub struct GradebookRow {
        pub row: usize,
        #[serde(flatten)]
        pub identity: Identity,
    }

    #[cfg_attr(feature = "openapi", schema(as = GradebookMark))]
    pub struct Mark {
        #[serde(flatten)]
        pub student: GradebookRow,
        /// The display name of her seat.
        pub name: Name,
        /// Among the students who played. None if she never did.
        pub rank: Option<usize>,
        /// What she is ranked by: her score, percentile or participation. None if she never played.
        pub result: Option<f64>,
        pub mark: f64,
        /// What the cell held.
        pub before: String,
        /// `number`, `login` (also for an e-mail address or the platform's own id) or `name`.
        pub matched_by: String,
    }

    pub struct NamedStudent {
        /// The display name of her seat.
        pub name: Name,
        #[serde(flatten)]
        pub identity: Identity,
    }

    pub struct Unmarked {
        /// None if the gradebook lacks her.
        pub row: Option<usize>,
        #[serde(flatten)]
        pub student: NamedStudent,
        pub reason: Text,
    }

    pub struct UnwrittenMark {
        #[serde(flatten)]
        pub student: NamedStudent,
        pub mark: f64,
    }
}
