"""A league that has been played, to look into."""

from __future__ import annotations

import dataclasses
import functools
import json
import math
import operator
import os
import re
import threading
import unicodedata
from collections.abc import Iterable
from typing import Any

from ._arena import Arena
from ._download import download_record
from ._errors import GNumberError
from ._game import REMEMBERED_ROUNDS, History, Json, Result, Settings, parse_result, parse_settings
from ._strategy import as_numbers

#: The limit of every gnumber command.
MOST_BYTES = 512 << 20

_ONE_QUESTION_AT_A_TIME = threading.Lock()


@dataclasses.dataclass(frozen=True, repr=False)
class Game:
    """The closed rounds of a league. Wherever a method takes a ``seat``, it takes the seat's number or its name."""

    settings: Settings
    #: By seat.
    names: list[str]
    #: Every round, oldest first, so that round 1 is ``results[0]``.
    results: list[Result]

    def __repr__(self) -> str:
        return f"<Game of {len(self.results)} rounds and {len(self.names)} seats>"

    def seat(self, name: int | str) -> int:
        """The number of the seat with this name: its index in a result's ``numbers`` and ``points``."""
        if not isinstance(name, str):
            if not 0 <= operator.index(name) < len(self.names):
                raise ValueError(f"There is no seat {name}. The seats are 0 to {len(self.names) - 1}.")
            return operator.index(name)
        keys = [_name_key(known) for known in self.names]
        if _name_key(name) not in keys:
            raise ValueError(f"No seat is named {name!r}. The names are {self.names!r:.400}.")
        return keys.index(_name_key(name))

    def history(self, *, round: int, seat: int | str) -> History:
        """What this seat knew before it played this round. The round after the last is allowed too.

        A record does not say how much time was left, so ``left_ms`` is the league's whole deadline.
        """
        seat = self.seat(seat)
        round = _checked_round(round, len(self.results) + 1)
        results = self.results[max(0, round - 1 - REMEMBERED_ROUNDS) : round - 1]
        # Players may join during a league, and a round's lists end before the seats that came later.
        seats = len(self.results[round - 1].numbers) if round <= len(self.results) else len(self.names)
        g = [result.g for result in results]
        return History(round, seat, max(seats, seat + 1), self.settings.deadline_ms, self.settings, g, results)

    def what_if(self, number: float | Iterable[float] | None, *, round: int, seat: int | str) -> Result:
        """The round as it would have ended if this seat had played ``number``, and all others what they did play.

        ``number`` is whatever a bot may return: one number, two, or ``None``. It moves G, as it would have. The
        ``gnumber`` command does the scoring, so it must be installed.
        """
        seat = self.seat(seat)
        result = self.results[_checked_round(round, len(self.results)) - 1]
        # A seat that joined later has no place in this round's list.
        everyone = [*result.numbers, *[None] * (seat + 1 - len(result.numbers))]
        question = {
            "type": "what_if",
            "settings": dataclasses.asdict(self.settings),
            "round": {"round": result.round, "numbers": everyone, "wildcard": result.wildcard},
            "seat": seat,
            "numbers": _as_answer(number),
        }
        return parse_result(_ask(question))

    def would_score(self, number: float | Iterable[float] | None, *, round: int, seat: int | str) -> int:
        """The seat's points in ``what_if``."""
        return self.what_if(number, round=round, seat=seat).points[self.seat(seat)]

    def rows(self) -> list[dict[str, Any]]:
        """A row for each seat that played each round, with the columns of a CSV export, for ``pandas.DataFrame``."""
        return [
            {
                "round": result.round,
                "seat": seat,
                "name": self.names[seat],
                "number1": numbers[0],
                "number2": numbers[1] if len(numbers) > 1 else math.nan,
                "g": result.g,
                "points": result.points[seat],
            }
            for result in self.results
            for seat, numbers in enumerate(result.numbers)
            if numbers
        ]


def load(source: str | os.PathLike[str]) -> Game:
    """Opens a league's record, or the URL of any of a league's pages. Raises ``GNumberError`` if that fails.

    A league that is still being played comes with the rounds that have closed. A classic table has no winners or
    points, so the ``gnumber`` command must be installed to work them out. JSON Lines and URLs need nothing.
    """
    if isinstance(source, str) and re.match(r"\s*[A-Za-z]{2,}://", source):
        return _parse_json_lines(download_record(source, MOST_BYTES).decode(errors="replace"), "The server's answer")
    path = os.path.expanduser(source)
    data = _read(path)
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        text = ""
    if text.lstrip().startswith("{"):
        return _parse_json_lines(text, path)
    # The command knows every other form that a record takes, and what to say of a file that is none.
    record = _ask({"type": "read", "path": os.path.abspath(path)})
    return Game(parse_settings(record["settings"]), record["names"], [parse_result(row) for row in record["results"]])


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            if os.fstat(file.fileno()).st_size > MOST_BYTES:
                raise GNumberError(f"{path} is larger than the limit of {MOST_BYTES >> 20} MiB. Is it the right file?")
            return file.read()
    except OSError as error:
        raise GNumberError(f"Cannot read {path}: {error.strerror}.") from None


def _parse_json_lines(text: str, source: str) -> Game:
    settings: Settings | None = None
    results: list[Result] = []
    game: Game | None = None
    # `splitlines` would also split at the rarer line ends of Unicode, which JSON allows inside a text.
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if not line.strip():
            continue
        where = f"{source}, line {number}"
        try:
            fields = json.loads(line)
            kind = fields["type"]
            if kind == "contest":
                raise GNumberError(f"{source} holds a whole contest. Load the URL of one of its leagues.")
            if kind == "league" and settings is None:
                settings = parse_settings(fields)
            elif kind not in ("league", "result", "rankings"):
                pass  # It is from a newer version.
            elif kind == "league" or settings is None or game is not None:
                raise GNumberError(f"{where}: a record has one `league` line first, and one `rankings` line last.")
            elif kind == "result":
                results.append(_next_result(fields, len(results) + 1, where))
            else:
                game = Game(settings, _names(fields, results, where), results)
        except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
            raise GNumberError(f"{where}: this is no line of a record, or is cut off. Export it again.") from None
    if game is None:
        raise GNumberError(f"{source} ends after round {len(results)}, without its `rankings` line. Export it again.")
    return game


def _next_result(fields: Json, round: int, where: str) -> Result:
    result = parse_result(fields)
    if result.round != round:
        raise GNumberError(f"{where}: round {round} should come next, and this is round {result.round!r:.20}.")
    if not result.numbers or len(result.numbers) != len(result.points):
        raise GNumberError(f"{where}: round {round} lacks numbers or points. A record needs full results.")
    return result


def _names(fields: Json, results: list[Result], where: str) -> list[str]:
    if fields["played"] != len(results):
        raise GNumberError(f"{where}: the league had more or fewer rounds than the record's {len(results)}.")
    by_seat = {row["seat"]: str(row["name"]) for row in fields["rankings"]}
    seats = max([len(by_seat), *(len(result.numbers) for result in results)])
    return [by_seat[seat] for seat in range(seats)]


def _name_key(name: str) -> str:
    return unicodedata.normalize("NFKC", " ".join(name.split())).casefold()


def _checked_round(round: int, last: int) -> int:
    if not 1 <= operator.index(round) <= last:
        raise ValueError(f"There is no round {round}. Choose one from 1 to {last}.")
    return operator.index(round)


def _as_answer(answer: object) -> tuple[float, ...]:
    if answer is None:
        return ()
    numbers = as_numbers(answer)
    if numbers is None or not all(map(math.isfinite, numbers)):
        raise ValueError(f"A bot plays one number, two, or None. This is {answer!r:.80}.")
    return numbers


def _ask(question: Json) -> Json:
    with _ONE_QUESTION_AT_A_TIME:
        return _arena_of(os.getpid()).ask(question)


@functools.cache
def _arena_of(process_id: int) -> Arena:
    """All games share one, so that a question takes microseconds. A forked worker must not share its parent's pipes."""
    return Arena()
