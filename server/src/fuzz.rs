//! The private parsers that `tests/fuzz` calls. They may change in any release.

use gnumber_protocol::{Name, Refusal};

use crate::roster::{Picks, list, seating};

/// The display names that a class list gives, and the notes for the teacher.
///
/// # Errors
/// As an import of the list would be refused.
pub fn class_list(file: &[u8]) -> Result<(Vec<Name>, Vec<String>), Refusal> {
    let list = list::read(file, &Picks::default(), list::Choices { show_names: true, ..Default::default() })?;
    let plan = seating::plan(&list.students?, &[])?;
    Ok((plan.new_seats.into_iter().flatten().collect(), [list.notes, plan.notes].concat()))
}
