"""Write a bot for the G-number game: one function from the history to a number.

import gnumber

def choose(history: gnumber.History) -> float:
    return 0.618 * history.g[-1] if history.g else 20

gnumber.main(choose)
"""

from ._command import main
from ._errors import GNumberError
from ._game import History, Result, Settings, Standing
from ._play import play
from ._strategy import Strategy

__all__ = ["GNumberError", "History", "Result", "Settings", "Standing", "Strategy", "main", "play"]
