"""Which proxy, if any, leads to a server. Every client has the same rule."""

from __future__ import annotations

import base64
import ipaddress
import os
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from ._errors import GNumberError
from ._language import t
from ._link import Address

_LOCAL_NETWORKS = [
    ipaddress.ip_network(network)
    for networks in (
        ("0.0.0.0/32", "127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "169.254.0.0/16"),
        ("100.64.0.0/10", "::/127", "fc00::/7", "fe80::/10"),
    )
    for network in networks
]
_LOCAL_ENDINGS = (".localhost", ".local", ".lan", ".internal", ".home.arpa")


@dataclass(frozen=True)
class Proxy:
    host: str
    port: int
    #: With the user's name and password, if the proxy's address has them.
    headers: dict[str, str]


def is_local(host: str) -> bool:
    """Whether the host is this machine or on the local network, which is never reached through a proxy."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return "." not in host or host.endswith(_LOCAL_ENDINGS)
    return any(address in network for network in _LOCAL_NETWORKS)


def proxy_for(server: Address) -> Proxy | None:
    variable = f"{server.scheme}_proxy"
    exempt = [entry.strip().lstrip(".").lower() for entry in _setting("no_proxy").split(",")]
    is_exempt = any(entry == "*" or f".{server.host}".endswith(f".{entry}") for entry in exempt)
    if is_local(server.host) or is_exempt or not (url := _setting(variable)):
        return None
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        if parts.scheme == "http" and parts.hostname:
            login = base64.b64encode(unquote(f"{parts.username}:{parts.password or ''}").encode()).decode()
            headers = {"Proxy-Authorization": f"Basic {login}"} if parts.username else {}
            return Proxy(parts.hostname, parts.port or 80, headers)
    except ValueError:
        pass
    raise GNumberError(
        t(
            "Write {variable} like http://proxy.example.edu:3128, or add {host} to no_proxy.",
            variable=variable,
            host=server.host,
        )
    )


def _setting(name: str) -> str:
    return os.environ.get(name.upper()) or os.environ.get(name) or ""
