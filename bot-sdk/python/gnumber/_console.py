"""Progress on stderr, written by a thread of its own.

A full pipe, or a Windows console in which text is selected, stops whoever writes to it. That must not be the bot.
"""

from __future__ import annotations

import os
import re
import sys
import threading
import time
import unicodedata
from collections import deque
from contextlib import suppress
from typing import TextIO

_REDRAW_SECONDS = 0.1
_LOG_SECONDS = 5.0
_CLOSE_SECONDS = 2.0
_MOST_UNWRITTEN = 200
_STEERS_TEXT = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")


class Console:
    def __init__(self, quiet: bool = False, at_once: bool = False) -> None:
        """``at_once`` is for a ``cmd:`` bot. Its output is kept by round, so a note must not wait for the thread."""
        self._quiet = quiet
        self._at_once = at_once
        self._stream: TextIO | None = sys.stderr
        self._notes: deque[str] = deque(maxlen=_MOST_UNWRITTEN)
        self._live = ""
        self._closed = threading.Event()
        self._writer = threading.Thread(target=self._run, name="gnumber console", daemon=True)
        if not at_once:
            self._writer.start()

    def live(self, text: str) -> None:
        """Replaces the live line."""
        if not self._quiet:
            self._live = text

    def tell(self, text: str) -> None:
        """Says what is going on, unless asked to be quiet."""
        if not self._quiet:
            self.warn(text)

    def warn(self, text: str) -> None:
        if self._at_once and self._stream:
            with suppress(OSError, ValueError):
                _write(self._stream, printable(text) + "\n")
        else:
            self._notes.append(text)

    def close(self) -> None:
        self._closed.set()
        if self._writer.is_alive():
            self._writer.join(_CLOSE_SECONDS)

    def _run(self) -> None:
        stream = self._stream
        if stream is None:
            return
        try:
            self._show(stream)
        except (OSError, ValueError):
            return  # Nobody is reading any more, which is no reason to stop playing.

    def _show(self, stream: TextIO) -> None:
        # IDLE claims to be a terminal, but cannot redraw a line.
        terminal = stream is sys.__stderr__ and stream.isatty()
        shown, logged_at, closed = "", time.monotonic(), False
        while not closed:
            closed = self._closed.wait(_REDRAW_SECONDS)
            text = "".join(printable(self._notes.popleft()) + "\n" for _ in range(len(self._notes)))
            live = "" if closed else self._live
            if terminal and (text or live != shown):
                text = f"\r{' ' * _columns(shown)}\r{text}{live}"
                shown = live
            elif not terminal and live and live != shown and time.monotonic() > logged_at + _LOG_SECONDS:
                text += live.rstrip() + "\n"
                shown, logged_at = live, time.monotonic()
            if text:
                _write(stream, text)


def _columns(text: str) -> int:
    """A Chinese character is two columns wide."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def printable(text: str) -> str:
    """The text without the control characters and direction overrides that a terminal would obey."""
    return _STEERS_TEXT.sub("?", text)


def _write(stream: TextIO, text: str) -> None:
    if stream is sys.__stderr__ and not stream.isatty():
        # Past the stream's lock, which Python needs in order to exit, and a full pipe would hold for ever.
        data = text.encode(stream.encoding, "replace")
        while data:
            data = data[os.write(stream.fileno(), data) :]
    else:
        stream.write(text)
        stream.flush()
