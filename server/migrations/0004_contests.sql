-- A contest's roster is a row of `leagues` that never plays. `league` is that row's uid.

CREATE TABLE contests (
    league TEXT PRIMARY KEY,
    body TEXT NOT NULL
);

-- Stored when it is dealt, and again with its scores when it closes.
CREATE TABLE heats (
    league TEXT NOT NULL,
    heat BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (league, heat)
);

CREATE TABLE excuses (
    league TEXT NOT NULL,
    seat BIGINT NOT NULL,
    heat BIGINT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (league, seat, heat)
);
