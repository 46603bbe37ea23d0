"""Tokens on disk, which let a bot that is started again return to its seat."""

from __future__ import annotations

import hashlib
import os
import secrets
import sys
import tempfile
import unicodedata
from pathlib import Path

from ._link import Address

_SHORTEST_TOKEN = 24


def new_token() -> str:
    return secrets.token_hex(24)


def kept_token(server: Address, name: str) -> str:
    """The token of this name on this server, made and saved now if there is none. May raise ``OSError``.

    It is the same for every port, so that changing between TCP and HTTP keeps the seat, and for every league, since
    a league that is run again has a new id and the old tokens. The Rust client keeps it in the same file.
    """
    host = "localhost" if server.host in ("127.0.0.1", "::1") else server.host
    seat = f"{host}\n{' '.join(unicodedata.normalize('NFKC', name).casefold().split())}"
    path = _home() / "tokens" / hashlib.sha256(seat.encode(errors="replace")).hexdigest()[:32]
    if path.exists():
        token = path.read_text(encoding="utf-8-sig", errors="replace").strip()
        if len(token) >= _SHORTEST_TOKEN:
            return token
    token = new_token()
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A temporary file is private from the start, and renaming it never leaves half a token.
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as file:
        file.write(token + "\n")
        file.flush()
        os.fsync(file.fileno())
    os.replace(file.name, path)
    return token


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
