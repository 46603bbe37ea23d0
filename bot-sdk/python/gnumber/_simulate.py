"""Plays a function against built-in bots, with no server."""

from __future__ import annotations

import operator
import os
import random
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from ._arena import Arena
from ._console import Console
from ._game import Past, Standing
from ._strategy import Chooser, Strategy


@dataclass(frozen=True)
class Scores:
    """How a function did in ``simulate``. The lists have an item for each league."""

    points: list[int]
    ranks: list[int]
    #: How many seats each league had, the function's included.
    seats: int

    @property
    def mean(self) -> float:
        """Points a league: the figure to tune for."""
        return sum(self.points) / len(self.points)

    def __str__(self) -> str:
        rank = sum(self.ranks) / len(self.ranks)
        leagues = "1 league" if len(self.points) == 1 else f"{len(self.points)} leagues"
        return f"A mean of {self.mean:.1f} points over {leagues}, and a mean place of {rank:.1f} of {self.seats}."


def simulate(
    strategy: Strategy,
    *,
    table: str | os.PathLike[str] | None = None,
    field: str | None = None,
    leagues: int = 20,
    seed: int = 1,
    **settings: Any,
) -> Scores:
    """Plays ``leagues`` leagues with no server, and returns the scores. It needs the ``gnumber`` command.

    ``table`` and ``field`` are the ``--table`` and ``--field`` of ``gnumber sim``. A table is ``"default"``, a
    contest's URL, or its saved JSON. A field alone, such as ``"class"`` or ``"champion"``, seats all its 20
    bots. With neither, this plays the table of a default contest. Other keywords change the league's settings, as in
    ``rounds=100``.

    The same ``seed`` gives the same opponents and the same draws, also from the ``random`` module, so two functions
    can be compared league by league. As on a server, an exception in the function costs it the round.
    """
    if leagues < 1:
        raise ValueError(f"leagues must be 1 or more, not {leagues}.")
    seed = checked_seed(seed)
    callers_state = random.getstate()
    try:
        with closing(Console()) as console, closing(Arena(table=table, field=field, **settings)) as arena:
            chooser = Chooser(strategy, console)
            standings = [_play_league(arena, chooser, seed, league) for league in range(1, leagues + 1)]
    finally:
        # Otherwise a random search around this call would draw the same parameters every time.
        random.setstate(callers_state)
    points = [int(standing.score) for standing in standings]
    return Scores(points, [standing.rank for standing in standings], standings[0].seats)


def checked_seed(seed: int) -> int:
    if not 0 <= operator.index(seed) < 2**64:
        raise ValueError(f"seed must be from 0 to 2**64 - 1, not {seed}.")
    return operator.index(seed)


def _play_league(arena: Arena, chooser: Chooser, seed: int, league: int) -> Standing:
    start = arena.start(seed, league, "me")
    random.seed(f"{seed} {league}")
    past = Past()
    for round in range(1, start.settings.rounds + 1):
        history = past.history(round, start.seat, start.seats, start.left_ms, start.settings)
        past.add(arena.play(chooser.choose(history)))
    return arena.standing(start.seat)
