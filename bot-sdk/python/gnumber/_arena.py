"""The rules and the built-in bots, without a server. They run in the ``gnumber`` command, behind a pipe."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import weakref
from contextlib import suppress
from typing import IO, cast

from ._errors import GNumberError
from ._game import History, Json, Result, Standing, parse_result, parse_settings
from ._wire import encode


class Arena:
    """One ``gnumber arena`` process. It starts at the first question, and again after ``close``."""

    def __init__(self, **options: object) -> None:
        """The options are the command's flags, such as ``table`` or ``rounds``. ``None`` leaves one out."""
        self._flags = [f"--{key.replace('_', '-')}={value}" for key, value in options.items() if value is not None]
        self._process: _Process | None = None

    def start(self, seed: int, league: int, name: str) -> History:
        """Begins the seed's league with this number, counted from 1, and returns what a bot knows before round 1."""
        started = self.ask({"type": "start", "seed": seed, "league": league, "name": name})
        seat = started["seat"]
        settings = parse_settings(started["settings"])
        return History(1, seat, seat + 1, settings.deadline_ms, settings, [], [])

    def play(self, numbers: tuple[float, ...] | None) -> Result:
        """Plays the next round, or with ``None`` passes it."""
        # A learner asks this millions of times, and `json.dumps` would take a tenth of each step.
        return parse_result(self._ask_line(b'{"type":"play","numbers":%a}' % list(numbers or ())))

    def standing(self, seat: int) -> Standing:
        rankings = self.ask({"type": "rankings"})["rankings"]
        row = next(row for row in rankings if row["seat"] == seat)
        return Standing(row["name"], row["rank"], len(rankings), row["score"], row["wins"], row["played"], url="")

    def ask(self, question: Json) -> Json:
        return self._ask_line(encode(question))

    def _ask_line(self, line: bytes) -> Json:
        if self._process is None:
            self._process = _Process(self._flags)
        try:
            answer: Json = json.loads(self._process.exchange(line + b"\n").decode())
        except BaseException:
            # After Ctrl-C in a notebook, the unread answer would be taken for that of the next question.
            self.close()
            raise
        if answer["type"] == "error":
            raise GNumberError(answer["message"])
        return answer

    def close(self) -> None:
        if self._process:
            self._process.end()
        self._process = None


class _Process:
    def __init__(self, flags: list[str]) -> None:
        self._command = _find_command()
        pipe = subprocess.PIPE
        try:
            # In a session of its own, it outlives a Ctrl-C that only stops a notebook's cell.
            child = subprocess.Popen(
                [self._command, "arena", *flags], stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            raise GNumberError(f"{self._command} cannot be started: {error.strerror}.") from None
        self._questions = cast(IO[bytes], child.stdin)
        self._answers = cast(IO[bytes], child.stdout)
        self._complaints = cast(IO[bytes], child.stderr)
        self.end = weakref.finalize(self, _end, child, os.getpid())

    def exchange(self, line: bytes) -> bytes:
        try:
            self._questions.write(line)
            self._questions.flush()
        except OSError:
            raise self._why_it_ended() from None
        answer = self._answers.readline()
        if not answer.endswith(b"\n"):
            raise self._why_it_ended()
        return answer

    def _why_it_ended(self) -> GNumberError:
        complaint = self._complaints.read().decode(errors="replace").strip()
        if "unrecognized subcommand" in complaint:
            return GNumberError(f"{self._command} is older than this package. Install the same version of both.")
        # What follows is about a command line, which the caller never typed.
        complaint = re.split(r"\s*\n(?:Usage:|For more information)", complaint.removeprefix("error: "))[0]
        return GNumberError(complaint or f"{self._command} has ended without an answer.")


def _find_command() -> str:
    named = os.environ.get("GNUMBER")
    command = shutil.which(named or "gnumber")
    if command:
        return command
    if named:
        raise GNumberError(f"The environment variable GNUMBER is {named!r}, which is no program. Correct or remove it.")
    raise GNumberError(
        "This needs the gnumber command, which has the rules and the built-in bots. Install it in a folder of PATH, "
        "or put its path in the environment variable GNUMBER."
    )


def _end(child: subprocess.Popen[bytes], parent: int) -> None:
    # A forked worker inherits this object, and must not end a process that its parent still uses.
    if os.getpid() != parent:
        return
    # Closing its stdin is not enough while a forked worker has a copy of that pipe.
    child.kill()
    with suppress(OSError), child:
        pass
