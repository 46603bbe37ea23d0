"""Calls the student's function, and survives whatever it does."""

from __future__ import annotations

import traceback
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, Optional, Union

from ._console import Console
from ._game import History
from ._language import t

#: A bot. It returns a number, or two for a league of two numbers, or ``None`` to sit the round out.
Strategy = Callable[[History], Optional[Union[float, Iterable[float]]]]


class Chooser:
    def __init__(self, strategy: Strategy, console: Console) -> None:
        if not callable(strategy):
            raise TypeError(
                t(
                    "Pass the function itself, without brackets, as in main(choose). This is {value}.",
                    value=repr(strategy),
                )
            )
        self._strategy = strategy
        self._console = console
        self._seen: Counter[object] = Counter()
        self._fitted = False

    def choose(self, history: History) -> tuple[float, ...] | None:
        """Legal numbers for the round, or ``None`` to skip it."""
        try:
            answer = self._strategy(history)
            numbers = None if answer is None else as_numbers(answer)
        except Exception as error:
            frames = error.__traceback__.tb_next if error.__traceback__ else None
            where = tuple((frame.f_code, line) for frame, line in traceback.walk_tb(frames))
            trace = "".join(traceback.format_exception(type(error), error, frames)).rstrip()
            self._report(
                history.round,
                (type(error), where),
                t("your function raised {error}.", error=type(error).__name__),
                trace,
            )
            return None
        if answer is None:
            self._report(history.round, "none", t("your function returned None. Is a `return` missing?"))
        elif numbers is None:
            self._report(
                history.round,
                "type",
                t("your function returned {answer}. Return a number, or two.", answer=f"{answer!r:.80}"),
            )
        elif history.settings.range == "open" and not all(0 < number < 100 for number in numbers):
            self._report(
                history.round,
                "range",
                t("your function returned {answer}. Stay above 0 and below 100.", answer=f"{answer!r:.80}"),
            )
        elif not all(0 <= number <= 100 for number in numbers):
            self._report(
                history.round,
                "range",
                t("your function returned {answer}. Stay from 0 to 100.", answer=f"{answer!r:.80}"),
            )
        else:
            return self._fit(tuple(map(history.settings.nearest, numbers)), history.settings.numbers)
        return None

    def _fit(self, numbers: tuple[float, ...], wanted: int) -> tuple[float, ...]:
        """Lets one bot play both kinds of league."""
        if len(numbers) != wanted and not self._fitted:
            self._fitted = True
            self._console.tell(
                t("This league takes one number, so only your first is played.")
                if wanted == 1
                else t("This league takes two numbers, so yours is played twice. Return a pair to use both.")
            )
        return (numbers * wanted)[:wanted]

    def _report(self, round: int, kind: object, cause: str, detail: str = "") -> None:
        """In full the first time. The same mistake 1700 times would bury everything else."""
        headline = t("Round {round} is skipped: {cause}", round=round, cause=cause)
        self._seen[kind] += 1
        times = self._seen[kind]
        if times == 1:
            self._console.warn(f"{headline}\n{detail}".rstrip())
        elif times <= 3 or str(times).rstrip("0") == "1":
            self._console.warn(t("{mistake} ({count} times so far)", mistake=headline, count=times))


def as_numbers(answer: Any) -> tuple[float, ...] | None:
    """One or two floats from a number, a pair, an array or a tensor; ``None`` from anything else."""
    if isinstance(answer, float):
        return (float(answer),)
    if isinstance(answer, (str, bytes, dict)):
        return None
    try:
        items = list(islice(answer, 3))
    except TypeError:
        items = [answer]
    if len(items) not in (1, 2) or any(isinstance(item, (str, bytes, bool)) for item in items):
        return None
    try:
        return tuple(float(item) for item in items)
    except (TypeError, ValueError, OverflowError):
        return None
