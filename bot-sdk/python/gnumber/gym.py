"""A Gymnasium environment in which an episode is a practice league. It needs the ``gym`` extra.

env = gymnasium.make("gnumber.gym:GNumberPractice-v0", server="http://127.0.0.1:6180")
"""

from __future__ import annotations

import math
from contextlib import ExitStack, closing
from typing import Any

try:
    import gymnasium
    import numpy as np
    from numpy.typing import NDArray
except ImportError as error:
    raise ImportError("gnumber.gym needs Gymnasium. Install it with: python -m pip install gymnasium") from error

from ._console import Console
from ._game import History, Standing
from ._link import Address
from ._play import LOCAL_SERVER, PRACTICE
from ._session import Session
from ._tokens import new_token
from ._wire import Join

__all__ = ["PracticeEnv"]

_UNKNOWN_G = 50.0
_SMALLEST, _LARGEST = math.nextafter(0, 1), math.nextafter(100, 0)


class PracticeEnv(gymnasium.Env[NDArray[np.float64], NDArray[np.float64]]):
    """A step is a round. Observations and actions are hundredths: 0.25 stands for the number 25.

    - Observation: G of the last ``window`` rounds, oldest first, with 0.5 before round 1.
    - Action: one number. At or beyond 0 or 1, the nearest legal number is played.
    - Reward: the round's points.
    - Info: ``result`` after each step, and ``standing`` after the last.

    ``level`` is ``gentle`` (the default), ``class`` or ``champion``. With your ``token``, practice has the rules of
    your league or contest. Where that takes two numbers, the action is played twice.

    The opponents draw their numbers on the server, so a seed does not repeat an episode.
    """

    def __init__(
        self,
        server: str = LOCAL_SERVER,
        *,
        window: int = 10,
        name: str = "learner",
        level: str | None = None,
        token: str | None = None,
    ) -> None:
        if window < 1:
            raise ValueError(f"window is how many rounds an observation shows, so at least 1, not {window}")
        self.observation_space = gymnasium.spaces.Box(0.0, 1.0, (window,), np.float64)
        self.action_space = gymnasium.spaces.Box(0.0, 1.0, (1,), np.float64)
        self._address = Address.parse(server)
        self._window = window
        self._name = name
        self._level = level
        self._token = token
        self._open = ExitStack()
        self._playing: tuple[Session, History] | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float64], dict[str, Any]]:
        super().reset(seed=seed)
        # A league that is still in round 1 is as good as new, and the server limits how many there are.
        if self._playing is None or self._playing[1].round > 1:
            self.close()
            console = self._open.enter_context(closing(Console(quiet=True)))
            join = Join(PRACTICE, (self._token or new_token()).strip(), self._name, level=self._level)
            self._advance(self._open.enter_context(closing(Session(self._address, join, console))))
        return self._observe([]), {}

    def step(self, action: NDArray[np.float64]) -> tuple[NDArray[np.float64], float, bool, bool, dict[str, Any]]:
        if self._playing is None:
            raise gymnasium.error.ResetNeeded("No league is being played. Call reset() first.")
        number = 100 * float(np.asarray(action).item())
        if math.isnan(number):
            raise gymnasium.error.InvalidAction("The action is nan. It must be a number from 0 to 1.")
        session, history = self._playing
        session.answer(history.round, (min(max(number, _SMALLEST), _LARGEST),) * history.settings.numbers)
        standing = self._advance(session)
        results = session.past.latest(self._window)
        info: dict[str, Any] = {"result": results[-1]}
        if standing:
            info["standing"] = standing
        reward = float(results[-1].points[history.seat])
        return self._observe([result.g for result in results]), reward, standing is not None, False, info

    def close(self) -> None:
        self._open.close()
        self._playing = None

    def _advance(self, session: Session) -> Standing | None:
        history = session.next_round()
        if isinstance(history, Standing):
            self.close()
            return history
        self._playing = session, history
        return None

    def _observe(self, g: list[float]) -> NDArray[np.float64]:
        return np.array([_UNKNOWN_G] * (self._window - len(g)) + g, dtype=np.float64) / 100


gymnasium.register("GNumberPractice-v0", entry_point="gnumber.gym:PracticeEnv", nondeterministic=True)
