"""Plays a league or a contest from start to finish."""

from __future__ import annotations

import random
from contextlib import closing

from . import _stdio
from ._console import Console
from ._game import Standing
from ._language import LANG
from ._strategy import Chooser, Strategy

LOCAL_SERVER = "http://127.0.0.1:6180"
PRACTICE = "practice"


def play(
    strategy: Strategy,
    *,
    server: str = LOCAL_SERVER,
    league: str = PRACTICE,
    level: str | None = None,
    name: str | None = None,
    token: str | None = None,
    code: str | None = None,
    seed: int | None = None,
    quiet: bool = False,
    lang: str | None = LANG,
) -> Standing:
    """Plays a whole league or contest, through dropped links and restarts of the server, and returns the standing.

    ``server`` starts with ``http://``, ``https://`` or ``tcp://``. A league other than practice needs a ``name``,
    or the ``token`` of a seat, and perhaps a join ``code``. ``seed`` seeds the ``random`` module. ``quiet`` leaves
    only warnings on stderr. Raises ``GNumberError`` where trying again cannot help. ``lang``, such as ``zh``,
    is the language of what the server says.

    A ``level`` plays practice, whatever ``league`` says, against ``gentle``, ``class`` or ``champion`` opponents. With
    a ``token``, practice has the rules of that seat's league, or is several heats at the table of its contest.

    When gnumber runs the program as a ``cmd:`` bot, this plays that league instead, and then exits.
    """
    with closing(Console(quiet, at_once=bool(_stdio.ANSWERS))) as console:
        if _stdio.ANSWERS:
            _stdio.serve(strategy, _stdio.ANSWERS, console)
            raise SystemExit(0)
        # Only now: these are slow to load, and a `cmd:` bot, which starts once for each league, never needs them.
        from ._link import Address
        from ._session import Session
        from ._tokens import new_token, own_token
        from ._wire import Join

        chooser, address = Chooser(strategy, console), Address.parse(server)
        if seed is not None:
            random.seed(seed)
        if level or league == PRACTICE:
            league, name, token = PRACTICE, name or "me", token or new_token()
        elif not token:
            token = own_token(address, league, name, console)
        join = Join(league, token.strip(), name, code, debrief=None if quiet else True, level=level, lang=lang)
        with closing(Session(address, join, console)) as session:
            while not isinstance(history := session.next_round(), Standing):
                session.answer(history.round, chooser.choose(history))
            return history
