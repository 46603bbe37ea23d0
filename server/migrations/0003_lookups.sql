-- Copies from a league's `body`, to find and list leagues without reading them all. `kind` is null in a row from
-- 0.1.0, until the server has filled these in.
ALTER TABLE leagues ADD COLUMN kind TEXT;
ALTER TABLE leagues ADD COLUMN finished BIGINT NOT NULL DEFAULT 0;
ALTER TABLE leagues ADD COLUMN created_ns BIGINT NOT NULL DEFAULT 0;
ALTER TABLE leagues ADD COLUMN number BIGINT;
CREATE INDEX leagues_by_age ON leagues (kind, created_ns, id);
CREATE INDEX leagues_by_number ON leagues (number);

-- Copies from a seat's `body`, to find every league of a person or a token. `token` is a hash, or empty.
CREATE TABLE people (
    league TEXT NOT NULL,
    seat BIGINT NOT NULL,
    person TEXT NOT NULL,
    token TEXT NOT NULL
);
CREATE INDEX people_by_seat ON people (league, seat);
CREATE INDEX people_by_person ON people (person);
CREATE INDEX people_by_token ON people (token);
