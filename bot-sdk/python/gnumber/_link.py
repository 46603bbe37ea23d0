"""What a transport does, and the address that chooses one."""

from __future__ import annotations

import ipaddress
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import quote, urlsplit

from ._errors import GNumberError
from ._language import t
from ._wire import Answer, Message

CONNECT_SECONDS = 5.0
#: The server speaks at least every 10 seconds, so a link this quiet is dead.
SILENCE_SECONDS = 25.0

_DEFAULT_PORTS = {"tcp": 6181, "http": 80, "https": 443}


class Link(Protocol):
    """One join, for as long as it lasts. Any method may raise ``LinkLost``, ``OSError`` or ``GNumberError``."""

    def receive(self) -> list[Message]:
        """Waits a while for news, and returns all there is, which may be nothing."""

    def send(self, answer: Answer) -> None:
        """A refusal comes through ``receive``."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    port: int
    #: Where a proxy serves the game, such as ``/gnumber``. Usually empty.
    prefix: str

    @classmethod
    def parse(cls, url: str) -> Address:
        try:
            parts = urlsplit(url.strip())
            host = parts.hostname or ""
            if "/leagues/" in parts.path:
                raise GNumberError(
                    t("{url} is a page. Leave out /leagues/ and all after it, and give --league ID.", url=repr(url))
                )
            if parts.scheme in _DEFAULT_PORTS and _is_host(host):
                port = parts.port or _DEFAULT_PORTS[parts.scheme]
                return cls(parts.scheme, host, port, quote(parts.path.rstrip("/"), safe="/%"))
        except ValueError:
            pass
        raise GNumberError(
            t(
                "{url} is not a server's address. Write it like http://192.168.1.20:6180, "
                "https://game.example.edu or tcp://192.168.1.20:6181.",
                url=repr(url),
            )
        )

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}:{self.port}{self.prefix}"


def _is_host(host: str) -> bool:
    """May also raise ``ValueError``."""
    if ":" in host:
        return bool(ipaddress.IPv6Address(host))
    return bool(host.encode("idna")) and host.isprintable() and " " not in host
