"""A Gymnasium environment in which an episode is a league against built-in bots. It needs the ``gym`` extra.

env = gymnasium.make("gnumber.gym:GNumberPractice-v0", table="default")
envs = gymnasium.make_vec("gnumber.gym:GNumberPractice-v0", num_envs=8, level="class")
"""

from __future__ import annotations

import math
import os
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Any

try:
    import gymnasium
    import numpy as np
    from numpy.typing import NDArray
except ImportError as error:
    raise ImportError("gnumber.gym needs Gymnasium. Install it with: python -m pip install gymnasium") from error

from ._arena import Arena
from ._console import Console
from ._errors import GNumberError
from ._game import History, Result, Standing
from ._link import Address
from ._play import PRACTICE
from ._session import Session
from ._simulate import checked_seed
from ._tokens import new_token
from ._wire import Join

__all__ = ["PracticeEnv"]

_BEFORE_ROUND_1 = 0.5
_FIELD_OF_LEVEL = {"gentle": "practice", "class": "class", "champion": "champion"}


class PracticeEnv(gymnasium.Env[NDArray[np.float64], NDArray[np.float64]]):
    """A step is a round. Observations and actions are hundredths: 0.25 stands for the number 25.

    - Observation: G of the last ``window`` rounds, oldest first, with 0.5 before round 1. With ``observe="numbers"``,
      each round is a row: G, then every seat's numbers, with the learner's last, and 0 for a seat that did not play.
    - Action: one number. The nearest legal number is played, and twice where a league takes two.
    - Reward: the round's points.
    - Info: ``result`` after each step, and ``standing`` after the last.

    ``level`` is ``gentle`` (the default), ``class`` or ``champion``. A seed repeats an episode.

    Without a ``server``, the ``gnumber`` command plays the opponents. ``table``, ``field`` and settings such as
    ``rounds=100`` then work as in ``gnumber.simulate``. On a server, your ``token`` brings the table of your contest.
    """

    def __init__(
        self,
        server: str | None = None,
        *,
        window: int = 10,
        observe: str = "g",
        name: str = "learner",
        level: str | None = None,
        token: str | None = None,
        table: str | os.PathLike[str] | None = None,
        field: str | None = None,
        render_mode: None = None,
        **settings: Any,
    ) -> None:
        if window < 1:
            raise ValueError(f"window is how many rounds an observation shows, so at least 1, not {window}")
        if observe not in ("g", "numbers"):
            raise ValueError(f"observe must be 'g' or 'numbers', not {observe!r}.")
        if render_mode is not None:
            raise TypeError("This environment draws nothing. Leave out render_mode.")
        self._leagues: _Offline | _OnServer
        if server is None:
            if token is not None:
                raise ValueError("A token needs its server. Add server=URL, or name your contest with table=URL.")
            self._leagues = _Offline(Arena(table=table, field=_field(level, field, table), **settings), name)
        elif table is not None or field is not None or settings:
            raise ValueError("On a server, level and token choose the game. Leave out server to choose more of it.")
        else:
            self._leagues = _OnServer(Address.parse(server), Join(PRACTICE, token or "", name, level=level))

        shape: tuple[int, ...] = (window,)
        if observe == "numbers":
            # Only a league can say how many seats it has.
            with closing(self._leagues):
                shape = (window, _row_length(self._leagues.start(seed=0)))
        self.observation_space = gymnasium.spaces.Box(0.0, 1.0, shape, np.float64)
        self.action_space = gymnasium.spaces.Box(0.0, 1.0, (1,), np.float64)
        self._recent = np.full(shape, _BEFORE_ROUND_1)
        #: What the learner was told before round 1. It is ``None`` between episodes.
        self._start: History | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float64], dict[str, Any]]:
        super().reset(seed=seed)
        self._start = None
        start = self._leagues.start(int(self.np_random.integers(2**63)) if seed is None else checked_seed(seed))
        if self._recent.ndim == 2 and self._recent.shape[1] != _row_length(start):
            raise GNumberError("Your table has other seats than when this environment was made. Make a new one.")
        self._start = start
        self._recent.fill(_BEFORE_ROUND_1)
        return self._recent.copy(), {}

    def step(self, action: NDArray[np.float64]) -> tuple[NDArray[np.float64], float, bool, bool, dict[str, Any]]:
        start = self._start
        if start is None:
            raise gymnasium.error.ResetNeeded("No league is being played. Call reset() first.")
        number = 100 * float(np.asarray(action).item())
        if math.isnan(number):
            raise gymnasium.error.InvalidAction("The action is nan. It must be a number from 0 to 1.")
        # If the round is interrupted, nobody knows whether it was played, so the episode cannot go on.
        self._start = None
        result, standing = self._leagues.play((start.settings.nearest(number),) * start.settings.numbers)
        info: dict[str, Any] = {"result": result}
        if standing:
            info["standing"] = standing
        else:
            self._start = start
        self._remember(result, start.settings.numbers)
        return self._recent.copy(), float(result.points[start.seat]), standing is not None, False, info

    def close(self) -> None:
        self._leagues.close()
        self._start = None

    def _remember(self, result: Result, numbers_a_seat: int) -> None:
        self._recent[:-1] = self._recent[1:]
        if self._recent.ndim == 1:
            self._recent[-1] = result.g / 100
            return
        row = [result.g]
        for numbers in result.numbers:
            row += numbers or (0.0,) * numbers_a_seat
        self._recent[-1] = np.divide(row, 100)


class _Offline:
    """Leagues that the ``gnumber`` command plays."""

    def __init__(self, arena: Arena, name: str) -> None:
        self._arena = arena
        self._name = name

    def start(self, seed: int) -> History:
        self._start = self._arena.start(seed, 1, self._name)
        return self._start

    def play(self, numbers: tuple[float, ...]) -> tuple[Result, Standing | None]:
        result = self._arena.play(numbers)
        is_last = result.round == self._start.settings.rounds
        return result, self._arena.standing(self._start.seat) if is_last else None

    def close(self) -> None:
        self._arena.close()


class _OnServer:
    """Practice leagues."""

    def __init__(self, address: Address, join: Join) -> None:
        self._address = address
        self._join = join
        self._open = ExitStack()

    def start(self, seed: int) -> History:
        self.close()
        console = self._open.enter_context(closing(Console(quiet=True)))
        join = replace(self._join, token=self._join.token.strip() or new_token(), seed=seed)
        self._session = self._open.enter_context(closing(Session(self._address, join, console)))
        history = self._session.next_round()
        if isinstance(history, Standing):
            raise GNumberError("The practice league was stopped before its first round. Call reset() again.")
        self._round = history.round
        return history

    def play(self, numbers: tuple[float, ...]) -> tuple[Result, Standing | None]:
        self._session.answer(self._round, numbers)
        history = self._session.next_round()
        result = self._session.past.latest(1)[0]
        if isinstance(history, Standing):
            self.close()
            return result, history
        self._round = history.round
        return result, None

    def close(self) -> None:
        self._open.close()


def _field(level: str | None, field: str | None, table: object) -> str | None:
    if level is None:
        return _FIELD_OF_LEVEL["gentle"] if field is None and table is None else field
    if field is not None:
        raise ValueError("level and field both choose the opponents. Give only one of them.")
    if level.strip().lower() not in _FIELD_OF_LEVEL:
        raise ValueError(f"There is no level {level!r}. Choose gentle, class or champion.")
    return _FIELD_OF_LEVEL[level.strip().lower()]


def _row_length(start: History) -> int:
    return 1 + start.seats * start.settings.numbers


gymnasium.register("GNumberPractice-v0", entry_point="gnumber.gym:PracticeEnv")
