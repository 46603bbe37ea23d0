//! The tournament server of the G-number game.
