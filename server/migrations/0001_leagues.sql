-- One schema for SQLite and PostgreSQL. `league` is always a league's uid, and `body` is JSON.

CREATE TABLE facts (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE leagues (
    league TEXT PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    body TEXT NOT NULL
);

CREATE TABLE seats (
    league TEXT NOT NULL,
    seat BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (league, seat)
);

-- A closed round: its `result` message as announced, in summary and in full.
CREATE TABLE rounds (
    league TEXT NOT NULL,
    round BIGINT NOT NULL,
    closed_ms BIGINT NOT NULL,
    summary TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (league, round)
);

-- The open round's accepted numbers, a row for each batch.
CREATE TABLE submissions (
    league TEXT NOT NULL,
    round BIGINT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX submissions_by_league ON submissions (league);

-- The standings at a recent round, so that a start need not read every round.
CREATE TABLE checkpoints (
    league TEXT PRIMARY KEY,
    body TEXT NOT NULL
);

-- A ring of entries for each seat.
CREATE TABLE receipts (
    league TEXT NOT NULL,
    seat BIGINT NOT NULL,
    slot BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (league, seat, slot)
);

-- What the organiser did.
CREATE TABLE actions (
    league TEXT NOT NULL,
    number BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (league, number)
);
