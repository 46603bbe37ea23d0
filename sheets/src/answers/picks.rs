//! What the teacher says about a table of answers.

use gnumber_protocol::{Range, Refusal, Settings, parse_factor};
use serde::Deserialize;

/// Where things are in one file, and how the game was played. A column is a heading, a number counted from 1, or `none`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct AnswerPicks {
    /// The sheet of a workbook, by its name.
    pub sheet: Option<String>,
    /// The row that holds the headings, counted from 1. 0 says that there is none.
    pub header_row: Option<usize>,
    /// The column of answers. Where each round has its own, give them as `A,B,C` or as `FIRST..LAST`.
    pub column: Option<String>,
    /// The column that says which round a row belongs to.
    pub round_column: Option<String>,
    /// The column of names.
    pub name_column: Option<String>,
    /// The factor that was played with, such as `2/3`. By default, 0.618.
    pub factor: Option<String>,
    /// The numbers that were legal. By default, `closed`: all from 0 to 100.
    #[param(value_type = Option<String>)]
    pub range: Option<Range>,
}

impl AnswerPicks {
    pub(super) fn settings(&self) -> Result<Settings, Refusal> {
        let mut settings = Settings::new("answers".parse()?);
        // People who play on paper do write 0 and 100.
        settings.range = self.range.unwrap_or(Range::Closed);
        if let Some(factor) = &self.factor {
            settings.factor = parse_factor(factor).map_err(|refusal| refusal.in_field("factor"))?;
        }
        settings.validate()?;
        Ok(settings)
    }
}
