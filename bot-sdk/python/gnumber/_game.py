"""What a bot knows about its league."""

from __future__ import annotations

import dataclasses
import math
from collections import Counter, deque
from dataclasses import dataclass
from typing import Any

from ._language import t

Json = dict[str, Any]


#: As many rounds as the built-in bots see. It also keeps an endless league from filling the memory.
REMEMBERED_ROUNDS = 2000


@dataclass(frozen=True)
class Settings:
    """The rules of one league."""

    #: How many rounds there are; 0 is endless.
    rounds: int = 1700
    #: How many numbers a seat plays each round: 1 or 2.
    numbers: int = 1
    #: G is this times the mean.
    factor: float = 0.618
    #: ``winner`` or ``classic``.
    scoring: str = "winner"
    #: The chance that a round gets one more, random, number.
    wildcard: float = 0.0
    #: The longest ordinary round.
    deadline_ms: int = 1000
    #: ``open`` (above 0 and below 100), ``closed`` (0 and 100 too) or ``whole`` (whole numbers from 0 to 100).
    range: str = "open"

    def nearest(self, number: float) -> float:
        """The nearest number that this league takes. Where numbers are whole, a half is rounded up."""
        if self.range == "open":
            return min(max(number, math.nextafter(0, 1)), math.nextafter(100, 0))
        number = min(max(number, 0.0), 100.0)
        # round() would take 12.5 down to the even 12, where the other SDKs play 13.
        return float(math.floor(number) + (number % 1 >= 0.5)) if self.range == "whole" else number


@dataclass(frozen=True)
class Result:
    """One closed round."""

    round: int
    g: float
    #: By seat; ``None`` for a seat that did not play.
    numbers: tuple[tuple[float, ...] | None, ...]
    #: By seat.
    points: tuple[int, ...]
    winners: tuple[int, ...]
    losers: tuple[int, ...]
    wildcard: float | None = None


@dataclass(frozen=True)
class History:
    """All that a bot is told before it chooses. The lists are its own copies, oldest round first."""

    #: The round to play, from 1.
    round: int
    #: The bot's own seat, from 0.
    seat: int
    seats: int
    #: How long the round stays open, as of when it was announced.
    left_ms: int
    settings: Settings
    #: G of the last 2000 rounds. Empty in round 1.
    g: list[float]
    #: The same rounds in full.
    results: list[Result]


@dataclass(frozen=True)
class Standing:
    """Where a bot finished, in a league or in a contest."""

    name: str
    rank: int
    seats: int
    #: In a contest, the mean over the heats.
    score: float
    #: Counted in rounds. In a contest, these two add up the leagues that this run played to their end.
    wins: int
    played: int
    #: The league's page, or the contest's. A league that was played offline has none.
    url: str
    #: The contest's id, if it was one.
    contest: str | None = None
    #: After a contest: a later league or contest that this seat's player has yet to play.
    next_league: str | None = None

    def __str__(self) -> str:
        said = {"name": self.name, "place": place(self.rank, self.seats)}
        if self.contest:
            result = t(
                "{name} finished {place} in the contest {contest}, with a mean score of {score}. See it at {url}",
                contest=self.contest,
                score=f"{self.score:.2f}",
                url=self.url,
                **said,
            )
            more = self.next_league and t(
                "Your league is now {id}: start your bot with --league {id}", id=self.next_league
            )
        else:
            result = t(
                "{name} finished {place} with {count} point.",
                "{name} finished {place} with {count} points.",
                count=self.score,
                **said,
            )
            more = self.url and t("See the game: {url}", url=self.url)
        return f"{result}\n{more}" if more else result


def place(rank: int, seats: int) -> str:
    """Words such as "4th of 21"."""
    if 11 <= rank % 100 <= 13 or rank % 10 not in (1, 2, 3):
        ordinal = t("{rank}th", rank=rank)
    else:
        ordinal = (t("{rank}st", rank=rank), t("{rank}nd", rank=rank), t("{rank}rd", rank=rank))[rank % 10 - 1]
    return t("{place} of {seats}", place=ordinal, seats=seats)


class Past:
    """The recent results of a league, and the scores over all of them."""

    def __init__(self, leading_up_to: int = 0) -> None:
        """Starts with the rounds that a bot is shown, in a league that has played this many."""
        self.played = max(0, leading_up_to - REMEMBERED_ROUNDS)
        self.knows_scores = self.played == 0
        self._results: deque[Result] = deque(maxlen=REMEMBERED_ROUNDS)
        self._g: deque[float] = deque(maxlen=REMEMBERED_ROUNDS)
        self._scores: Counter[int] = Counter()

    def is_useless_at(self, played: int) -> bool:
        """Whether the gap is far more than a bot is shown, or the server has gone back to a backup."""
        return not 0 <= played - self.played <= 2 * REMEMBERED_ROUNDS

    def add(self, result: Result) -> None:
        self.played = result.round
        self._results.append(result)
        self._g.append(result.g)
        for seat, points in enumerate(result.points):
            if points:
                self._scores[seat] += points

    def latest(self, count: int) -> list[Result]:
        return list(self._results)[-count:]

    def rank(self, seat: int, seats: int) -> int:
        return 1 + sum(self._scores[other] > self._scores[seat] for other in range(seats))

    def history(self, round: int, seat: int, seats: int, left_ms: int, settings: Settings) -> History:
        return History(round, seat, seats, left_ms, settings, list(self._g), list(self._results))


def parse_result(fields: Json) -> Result:
    return Result(
        round=fields["round"],
        g=float(fields["g"]),
        numbers=tuple([None if numbers is None else tuple(numbers) for numbers in fields.get("numbers", ())]),
        points=tuple(fields.get("points", ())),
        winners=tuple(fields["winners"]),
        losers=tuple(fields["losers"]),
        wildcard=fields.get("wildcard"),
    )


def parse_settings(fields: Json) -> Settings:
    return Settings(**known(Settings, fields))


def known(kind: Any, fields: Json) -> Json:
    """The fields that the dataclass has. Others are ignored, so that a newer server still works."""
    return {field.name: fields[field.name] for field in dataclasses.fields(kind) if field.name in fields}
