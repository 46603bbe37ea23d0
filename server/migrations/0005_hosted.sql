-- Hosted contests. `league` is always the contest's uid, and `body` is JSON.

CREATE TABLE hand_ins (
    league TEXT NOT NULL,
    seat BIGINT NOT NULL,
    version BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (league, seat, version)
);

-- The file of a hand-in, as it was uploaded. Those of old versions are deleted to make room.
CREATE TABLE code (
    league TEXT NOT NULL,
    seat BIGINT NOT NULL,
    version BIGINT NOT NULL,
    sha256 TEXT NOT NULL,
    bytes BYTEA NOT NULL,
    PRIMARY KEY (league, seat, version)
);
CREATE INDEX code_by_hash ON code (sha256);

-- Jobs that runners are working on.
CREATE TABLE leases (
    league TEXT NOT NULL,
    id TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (league, id)
);

-- Who played with which version, in each league that a runner has returned.
CREATE TABLE hosted_leagues (
    league TEXT NOT NULL,
    id TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (league, id)
);

-- What a bot's authors are told. `subject` is a league's id, or `version 3` for a check.
CREATE TABLE reports (
    league TEXT NOT NULL,
    subject TEXT NOT NULL,
    seat BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (league, subject, seat)
);

-- Extensions, and who is in the final.
CREATE TABLE closings (
    league TEXT PRIMARY KEY,
    body TEXT NOT NULL
);
