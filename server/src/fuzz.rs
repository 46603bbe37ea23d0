//! The private parsers that `tests/fuzz` calls. They may change in any release.

use gnumber_protocol::{Name, Refusal};

use gnumber_sheets::class_list::{self, Choices, Picks, Remembered};

use crate::roster::seating;

/// The display names that a class list gives, and the notes for the teacher.
///
/// # Errors
/// As an import of the list would be refused.
pub fn class_list(file: &[u8]) -> Result<(Vec<Name>, Vec<String>), Refusal> {
    let choices = Choices { show_names: Some(true), ..Choices::default() };
    let list = class_list::read(file, &Picks::default(), choices, &Remembered::default())?;
    let plan = seating::plan(&list.students?, &[])?;
    Ok((plan.new_seats.into_iter().flatten().collect(), [list.notes, plan.notes].concat()))
}
