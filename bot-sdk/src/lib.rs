//! Write a bot for the G-number game, try it offline and play it on a server.
