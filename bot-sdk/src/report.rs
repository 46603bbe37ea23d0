use std::fmt;

use gnumber_protocol::{Refusal, Standing};

/// How an [`Arena`](crate::Arena)'s league went. It prints as a table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// How many rounds were played.
    pub rounds: u64,
    /// Best first.
    pub rankings: Vec<Standing>,
    /// The first illegal number of each seat that played any.
    pub faults: Vec<Fault>,
}

/// An illegal number, which cost its seat the round.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fault {
    /// Who played it.
    pub seat: usize,
    /// The first round in which it played an illegal number.
    pub round: u64,
    /// What a server would have answered.
    pub refusal: Refusal,
}

impl Report {
    /// The row of the seat with this name.
    ///
    /// # Panics
    /// If no seat has it. This is meant for tests; elsewhere, search `rankings`.
    #[track_caller]
    pub fn of(&self, name: &str) -> &Standing {
        match self.rankings.iter().find(|row| &*row.name == name) {
            Some(row) => row,
            None => panic!("no seat is named {name:?}:\n{self}"),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "rank    score     wins  name")?;
        for row in &self.rankings {
            write!(f, "{:>4} {:>8} {:>8}  {}", row.rank, row.score, row.wins, row.name)?;
            if let Some(fault) = self.faults.iter().find(|fault| fault.seat == row.seat) {
                write!(f, " ({} rounds refused, first round {}: {})", row.refused, fault.round, fault.refusal)?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
