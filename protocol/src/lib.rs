//! Wire messages, settings and error codes of the G-number game.
