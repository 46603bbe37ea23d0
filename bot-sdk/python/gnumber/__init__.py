"""Write a bot for the G-number game: one function from the history to a number.

import gnumber

def choose(history: gnumber.History) -> float:
    return 0.618 * history.g[-1] if history.g else 20

gnumber.main(choose)

``simulate`` scores such a function with no server, and ``load`` opens a league that has been played.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._command import main
from ._errors import GNumberError
from ._game import History, Result, Settings, Standing
from ._play import play
from ._strategy import Strategy

if TYPE_CHECKING:
    from ._record import Game, load
    from ._simulate import Scores, simulate

#: A hand-in starts once for each league and needs none of these, so they are loaded when first used.
_MODULE_OF = {"Game": "._record", "load": "._record", "Scores": "._simulate", "simulate": "._simulate"}


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'gnumber' has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name], __name__), name)


__all__ = [
    "GNumberError",
    "Game",
    "History",
    "Result",
    "Scores",
    "Settings",
    "Standing",
    "Strategy",
    "load",
    "main",
    "play",
    "simulate",
]
