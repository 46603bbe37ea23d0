"""The ways to fail: for good, and for now."""

from __future__ import annotations


class GNumberError(Exception):
    """Play cannot go on, and trying again will not help. The message says what to change."""

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        #: The server's error code, such as ``name_taken``, if it was the server that refused.
        self.code = code


class LinkLost(Exception):
    """The server is out of reach for now. Joining again may cure it."""


class Stranger(GNumberError):
    """What answered is no gnumber server. At first contact the address is wrong. Later it is a proxy's or a Wi-Fi
    portal's doing, and passes."""
