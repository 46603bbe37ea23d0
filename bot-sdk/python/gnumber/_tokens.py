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


def kept_token(server: Address, league: str, name: str) -> str:
    """The token for this seat, made and saved now if there is none. Raises ``OSError`` if it cannot be kept."""
    # Without the scheme and the port, so that changing between TCP and HTTP keeps the seat.
    seat = "\n".join([server.host, league, unicodedata.normalize("NFKC", name.strip()).casefold()])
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
