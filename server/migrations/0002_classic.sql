-- The nicknames of the classic API's users. Its rooms are rows of `leagues`.
CREATE TABLE classic_users (
    id TEXT PRIMARY KEY,
    nickname TEXT NOT NULL,
    named_ms BIGINT NOT NULL
);
