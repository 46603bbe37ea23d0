"""The protocol's messages. Unknown types and fields are ignored, so that a newer server still works."""

from __future__ import annotations

import dataclasses
import json
from dataclasses import dataclass
from typing import Union

from ._game import Json, Result, Settings, Standing, known, parse_result, parse_settings
from ._language import LANG, t

PROTOCOL = 1


@dataclass(frozen=True)
class Join:
    league: str
    token: str
    name: str | None = None
    code: str | None = None
    uid: str | None = None
    after: int = 0
    #: The bot's ``run`` and this join's ``number``, which tell a slow join from a second copy of the bot.
    attempt: Json | None = None
    debrief: bool | None = None
    level: str | None = None
    lang: str | None = LANG
    seed: int | None = None

    def fields(self) -> Json:
        given = {key: value for key, value in dataclasses.asdict(self).items() if value is not None}
        return {"type": "join", "protocol": PROTOCOL, **given}


@dataclass(frozen=True)
class Answer:
    round: int
    #: ``None`` passes the round, so that nobody waits for this seat.
    numbers: tuple[float, ...] | None

    def fields(self) -> Json:
        if self.numbers is None:
            return {"type": "pass", "round": self.round}
        return {"type": "submit", "round": self.round, "numbers": list(self.numbers)}


@dataclass(frozen=True)
class Heat:
    #: The contest's.
    id: str
    heat: int
    heats: int

    def __str__(self) -> str:
        return t("Heat {heat} of {heats}", heat=self.heat, heats=self.heats)


@dataclass(frozen=True)
class Welcome:
    seat: int
    name: str
    token: str
    url: str
    league: str
    uid: str
    state: str
    played: int
    settings: Settings
    heat: Heat | None


@dataclass(frozen=True)
class State:
    state: str
    settings: Settings | None


@dataclass(frozen=True)
class Round:
    round: int
    left_ms: int
    seats: int


@dataclass(frozen=True)
class Row:
    rank: int
    seat: int
    name: str
    score: int
    wins: int
    played: int


@dataclass(frozen=True)
class Finished:
    rankings: tuple[Row, ...]


@dataclass(frozen=True)
class Refusal:
    code: str
    message: str
    retry: bool
    round: int | None
    #: At the door of a finished contest: where the bot came.
    place: Standing | None = None
    #: What comes with the place, after practice at a contest's table.
    advice: tuple[str, ...] = ()


@dataclass(frozen=True)
class Debrief:
    lines: list[str]


Message = Union[Welcome, State, Round, Result, Debrief, Finished, Refusal]


def encode(fields: Json) -> bytes:
    return json.dumps(fields, separators=(",", ":"), allow_nan=False).encode()


def decode(text: bytes) -> Json:
    """Raises ``ValueError`` unless the text is a JSON object."""
    fields = json.loads(text)
    if not isinstance(fields, dict):
        raise ValueError("not a JSON object")
    return fields


def parse(kind: object, fields: Json) -> Message | None:
    """The message of this type, or ``None`` for a type that asks nothing of a bot."""
    if kind == "result":
        return parse_result(fields)
    if kind == "round":
        return Round(fields["round"], fields["left_ms"], fields["seats"])
    if kind == "welcome":
        league = fields["league"]
        return Welcome(
            seat=fields["seat"],
            name=fields["name"],
            token=fields["token"],
            url=fields.get("url", ""),
            league=league["id"],
            uid=league["uid"],
            state=league["state"],
            played=league["played"],
            settings=parse_settings(league),
            heat=Heat(**known(Heat, league["contest"])) if league.get("contest") else None,
        )
    if kind == "state":
        return State(fields["league"]["state"], parse_settings(fields["league"]))
    if kind == "finished":
        return Finished(tuple(Row(**known(Row, row)) for row in fields["rankings"]))
    if kind == "debrief":
        return Debrief(fields["lines"])
    if kind == "error":
        place = Standing(wins=0, played=0, **known(Standing, fields["place"])) if fields.get("place") else None
        advice = tuple(fields["place"].get("advice", ())) if place else ()
        retry = fields.get("retry", False)
        return Refusal(fields["code"], fields["message"], retry, fields.get("round"), place, advice)
    return None
