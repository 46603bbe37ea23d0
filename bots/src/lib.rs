//! Built-in bots for the G-number game.
