"""Plays as a ``cmd:`` bot: a JSON line a round on stdin, the numbers on stdout."""

from __future__ import annotations

import json
import os
import random
import sys
from typing import BinaryIO

from ._console import Console
from ._game import Past, parse_result, parse_settings
from ._strategy import Chooser, Strategy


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
    chooser = Chooser(strategy, console)
    past = Past()
    rules = None
    for line in sys.stdin.buffer:
        question = json.loads(line.decode())
        if rules is None:
            random.seed(question["seed"])
        if rules != question["settings"]:
            rules = question["settings"]
            settings = parse_settings(rules)
        for result in question["results"]:
            past.add(parse_result(result))
        numbers = chooser.choose(
            past.history(question["round"], question["seat"], question["seats"], question["left_ms"], settings)
        )
        try:
            answers.write((" ".join(map(repr, numbers)) if numbers else "skip").encode() + b"\n")
        except OSError:
            return  # The runner has gone.
