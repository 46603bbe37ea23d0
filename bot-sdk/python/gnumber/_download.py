"""Fetches a league's record, given the address of one of its pages."""

from __future__ import annotations

import http.client
import re

from ._errors import GNumberError
from ._http import Connection
from ._link import Address
from ._wire import decode

#: The server, and the league's id. What follows may be a token, so it is neither sent nor shown.
_LEAGUE_URL = re.compile(r"(https?://[^?#]+?)(?:/v1)?/leagues/([A-Za-z0-9-]+)(?:[/?#]|$)", re.IGNORECASE)


def download_record(url: str, most_bytes: int) -> bytes:
    league = _LEAGUE_URL.match(url.strip())
    if league is None:
        raise GNumberError(
            "This is not a league's address. Write it like http://192.168.1.20:6180/leagues/week-1. "
            "For a contest, open one of its leagues in the browser, and copy that address."
        )
    address = Address.parse(league[1])
    connection = Connection(address)
    try:
        response = connection.request(f"/v1/leagues/{league[2]}/export")
        body = response.read(most_bytes + 1)
    except OSError as error:
        raise GNumberError(f"Cannot reach {address} ({error.strerror or error}). Is the server running?") from None
    except http.client.HTTPException:
        raise GNumberError(f"The answer of {address} was cut short. Try again.") from None
    finally:
        connection.close()
    if response.status != 200:
        raise _refusal(address, response, body)
    if len(body) > most_bytes:
        raise GNumberError(f"The record of {league[2]} is larger than the limit of {most_bytes >> 20} MiB.")
    return body


def _refusal(address: Address, response: http.client.HTTPResponse, body: bytes) -> GNumberError:
    try:
        error = decode(body)
        return GNumberError(error["message"], error["code"])
    except (ValueError, KeyError):
        return GNumberError(f"{address} does not answer like a gnumber server ({response.status} {response.reason}).")
