-- A student is stored once, in her course. `course` is a course's uid, and `body` is JSON.

CREATE TABLE courses (
    course TEXT PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    created_ns BIGINT NOT NULL,
    body TEXT NOT NULL
);

CREATE TABLE students (
    course TEXT NOT NULL,
    student BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (course, student)
);

-- Copies from a student's `body`, to find the course of a token. `token` is a hash. The table `people` now serves
-- only the guests, who have joined a league by name.
CREATE TABLE tokens (
    course TEXT NOT NULL,
    student BIGINT NOT NULL,
    token TEXT NOT NULL
);
CREATE INDEX tokens_by_student ON tokens (course, student);
CREATE INDEX tokens_by_token ON tokens (token);

-- Copies from a league's or a contest's `body`. A contest no longer has a row in `leagues`.
ALTER TABLE leagues ADD COLUMN course TEXT;
CREATE INDEX leagues_by_course ON leagues (course);
ALTER TABLE contests ADD COLUMN id TEXT;
ALTER TABLE contests ADD COLUMN course TEXT;
ALTER TABLE contests ADD COLUMN finished BIGINT NOT NULL DEFAULT 0;
ALTER TABLE contests ADD COLUMN created_ns BIGINT NOT NULL DEFAULT 0;
CREATE UNIQUE INDEX contests_by_id ON contests (id);
CREATE INDEX contests_by_course ON contests (course);

-- Who has each seat of a contest. `league` is the contest's uid, here and below.
CREATE TABLE entrants (
    league TEXT NOT NULL,
    seat BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (league, seat)
);

-- Stored when it is dealt, and again with its result. The ladder is heat 0. The upgrade moves the rows of `heats`,
-- `hosted_leagues` and `closings` here and into `contests`, and then drops those tables.
CREATE TABLE contest_groups (
    league TEXT NOT NULL,
    heat BIGINT NOT NULL,
    number BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (league, heat, number)
);

-- A runner is told that its lease has ended, and the job is leased again in its new form.
DELETE FROM leases;
