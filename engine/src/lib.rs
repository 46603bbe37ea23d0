//! The rules of the G-number game, as a state machine without I/O.
