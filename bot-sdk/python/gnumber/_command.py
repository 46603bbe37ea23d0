"""A bot's command line."""

from __future__ import annotations

import sys

from . import _stdio
from ._console import printable
from ._errors import GNumberError
from ._language import LANG, t
from ._play import LOCAL_SERVER, PRACTICE, play
from ._strategy import Strategy


def main(strategy: Strategy, *, server: str = LOCAL_SERVER, league: str = PRACTICE, name: str | None = None) -> None:
    """Runs a bot as a program: reads the command line, plays, and prints the standing.

    The arguments are the defaults of ``--server``, ``--league`` and ``--name``. That of ``--token`` is in the file
    ``gnumber-token.txt`` beside the program, if there is one. In a notebook, call ``play``.
    """
    if _stdio.ANSWERS:
        play(strategy)
        return
    # Only now: these are slow to load, and a `cmd:` bot never needs them.
    import argparse

    from ._tokens import token_beside

    token = token_beside(sys.argv[0])
    parser = argparse.ArgumentParser(description=t("A bot for the G-number game."))
    parser.add_argument("--server", default=server, metavar="URL", help=t("http://, https:// or tcp:// (%(default)s)"))
    parser.add_argument(
        "--league", default=league, metavar="ID", help=t("the league or contest to play in (%(default)s)")
    )
    parser.add_argument("--level", help=t("practise at this level: gentle, class or champion"))
    parser.add_argument("--name", default=name, help=t("your name in the rankings"))
    parser.add_argument("--code", help=t("the join code, if the league has one"))
    parser.add_argument("--token", default=token, help=t("your seat's token, if the organiser gave you one"))
    parser.add_argument("--lang", default=LANG, help=t("the language of the server's messages, such as en or zh"))
    parser.add_argument("--seed", type=int, metavar="N", help=t("seeds the random module"))
    parser.add_argument("--quiet", action="store_true", help=t("show only warnings and the standing"))
    try:
        standing = play(strategy, **vars(parser.parse_args()))
    except GNumberError as error:
        sys.exit(printable(str(error)))
    except KeyboardInterrupt:
        print(t("Stopped."), file=sys.stderr)
        sys.exit(130)
    # Redirected output on Windows has a narrow encoding, which a name may not fit.
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(printable(str(standing)).encode(encoding, "replace").decode(encoding))
