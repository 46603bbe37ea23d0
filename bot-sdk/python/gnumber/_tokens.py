"""Tokens on disk, which let a bot that is started again return to its seat."""

from __future__ import annotations

import hashlib
import os
import re
import secrets
import sys
import tempfile
import unicodedata
from pathlib import Path

from ._console import Console
from ._errors import GNumberError
from ._language import t
from ._link import Address

_SHORTEST_TOKEN = 24


def new_token() -> str:
    return secrets.token_hex(24)


def own_token(address: Address, league: str, name: str | None, console: Console) -> str:
    if not name:
        raise GNumberError(
            t("To play in {league}, give your --token if you have one, or else choose a --name.", league=league)
        )
    try:
        return kept_token(address, name)
    except OSError as error:
        token = new_token()
        console.warn(
            t(
                "Your seat's token cannot be saved ({error}). Set GNUMBER_HOME to a folder that you can write to. "
                "To return to this seat after stopping the bot, add: --token {token}",
                error=error,
                token=token,
            )
        )
        return token


def kept_token(server: Address, name: str) -> str:
    """The token of this name on this server, made and saved now if there is none. May raise ``OSError``.

    It is the same for every port, so that changing between TCP and HTTP keeps the seat, and for every league, since
    a league that is run again has a new id and the old tokens. Every client keeps it in the same file.
    """
    host = "localhost" if server.host in ("127.0.0.1", "::1") else server.host

    def file_of(name: str) -> Path:
        return _home() / "tokens" / hashlib.sha256(f"{host}\n{name}".encode(errors="replace")).hexdigest()[:32]

    spaced = " ".join(filter(None, name.split(" ")))
    path = file_of("".join(letter.lower()[0] for letter in spaced))
    # Where version 0.1.0 of this SDK, and of the C++ starter, saved it.
    own_old = file_of(" ".join(unicodedata.normalize("NFKC", name).casefold().split()))
    cpp_old = file_of("".join(letter.lower() if letter.isascii() else letter for letter in spaced))
    token = read_token(own_old) or read_token(path) or read_token(cpp_old) or new_token()
    if read_token(path):
        return token
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A temporary file is private from the start, and renaming it never leaves half a token.
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as file:
        file.write(token + "\n")
        file.flush()
        os.fsync(file.fileno())
    os.replace(file.name, path)
    return token


def token_beside(program: str) -> str | None:
    return read_token(Path(program).parent / "gnumber-token.txt")


def read_token(path: Path) -> str | None:
    """A token is plain ASCII, so whatever an editor has added around it is dropped."""
    token = re.sub(rb"[^!-~]", b"", path.read_bytes()).decode() if path.is_file() else ""
    return token if len(token) >= _SHORTEST_TOKEN else None


def _home() -> Path:
    chosen = os.environ.get("GNUMBER_HOME")
    if chosen:
        return Path(chosen)
    if sys.platform == "win32":
        data = os.environ.get("APPDATA") or "~/AppData/Roaming"
    elif sys.platform == "darwin":
        data = "~/Library/Application Support"
    else:
        data = os.environ.get("XDG_DATA_HOME") or "~/.local/share"
    return Path(os.path.expanduser(data), "gnumber")
