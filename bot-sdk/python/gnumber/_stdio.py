"""Plays as a ``cmd:`` bot: a JSON line a round on stdin, the numbers on stdout."""

from __future__ import annotations

import os
import random
import sys
from typing import BinaryIO

from ._console import Console
from ._game import Past
from ._strategy import Chooser, Strategy
from ._wire import decode, parse_result, parse_settings


def _claim_stdout() -> BinaryIO | None:
    """Keeps stdout for the answers, and sends all else that is printed, even by C code, to stderr."""
    if os.environ.get("GNUMBER_STDIO") != "1":
        return None
    answers = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr
    return answers


#: Set when gnumber runs this program. Claimed on import, since a bot may print while it loads.
ANSWERS = _claim_stdout()


def serve(strategy: Strategy, answers: BinaryIO, console: Console) -> None:
    chooser, past, seeded = Chooser(strategy, console), Past(), False
    for line in sys.stdin.buffer:
        question = decode(line)
        if not seeded:
            random.seed(question["seed"])
            seeded = True
        for result in question["results"]:
            past.add(parse_result(result))
        settings = parse_settings(question["settings"])
        numbers = chooser.choose(
            past.history(question["round"], question["seat"], question["seats"], question["left_ms"], settings)
        )
        try:
            answers.write((" ".join(map(repr, numbers)) if numbers else "skip").encode() + b"\n")
        except OSError:
            return  # The runner has gone.
