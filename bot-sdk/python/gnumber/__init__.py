"""Write a bot for the G-number game: one function from the history to a number.

import gnumber

def choose(history: gnumber.History) -> float:
    return 0.618 * history.g[-1] if history.g else 20

gnumber.main(choose)

``simulate`` scores such a function with no server, and ``load`` opens a league that has been played.
"""

from ._command import main
from ._errors import GNumberError
from ._game import History, Result, Settings, Standing
from ._play import play
from ._record import Game, load
from ._simulate import Scores, simulate
from ._strategy import Strategy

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
