"""The protocol as long polls, turned into the messages that TCP would have brought."""

from __future__ import annotations

import http.client
import ssl
from urllib.parse import quote

from . import _link
from ._errors import GNumberError, LinkLost, Stranger
from ._game import Json, Result
from ._language import t
from ._link import Address
from ._proxy import proxy_for
from ._wire import Answer, Join, Message, Refusal, State, Welcome, decode, encode, parse

# Short, since a poll tells of a pause only when it ends, and on Windows Ctrl-C waits for it too.
_POLL_MS = 2000


class Connection:
    """Requests to one server, through the proxy that leads to it."""

    def __init__(self, address: Address, lang: str | None = None) -> None:
        kind = http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
        proxy = proxy_for(address)
        first = proxy or address
        self._connection = kind(first.host, first.port, timeout=_link.CONNECT_SECONDS)
        self._base, self._headers = address.prefix, {"Content-Type": "application/json"}
        if lang:
            self._headers["Accept-Language"] = lang
        if proxy and address.scheme == "https":
            self._connection.set_tunnel(address.host, address.port, proxy.headers)
        elif proxy:
            self._base, self._headers = str(address), {**self._headers, **proxy.headers}

    def request(self, path: str, body: Json | None = None, token: str | None = None) -> http.client.HTTPResponse:
        """A GET, or with a ``body`` a POST."""
        headers = dict(self._headers)
        if token:
            headers["Authorization"] = f"Bearer {token}"
        if self._connection.sock is None:
            self._connection.connect()
        self._connection.sock.settimeout(_link.SILENCE_SECONDS)
        self._connection.request("POST" if body else "GET", self._base + path, encode(body) if body else None, headers)
        return self._connection.getresponse()

    def close(self) -> None:
        self._connection.close()


class HttpLink:
    def __init__(self, address: Address, join: Join) -> None:
        self._address = address
        self._join: Join | None = join
        self._league = join.league
        self._token: str | None = None
        self._after = join.after
        self._wants_debrief = join.debrief
        self._debrief_route = ""
        self._refusal: Refusal | None = None
        self._connection = Connection(address, join.lang)

    def receive(self) -> list[Message]:
        if self._refusal:
            refusal, self._refusal = self._refusal, None
            return [refusal]
        try:
            messages = self._enter(self._join) if self._join else self._poll()
        except (KeyError, TypeError):
            raise self._stranger(t("JSON of another kind")) from None
        return [message for message in messages if message is not None]

    def send(self, answer: Answer) -> None:
        reply = self._request("submissions" if answer.numbers else "passes", _without(answer.fields(), "type"))
        if isinstance(reply, Refusal):
            self._refusal = reply

    def close(self) -> None:
        self._connection.close()

    def _enter(self, join: Join) -> list[Message | None]:
        answer = self._request("players", _without(join.fields(), "type", "league"))
        message = answer if isinstance(answer, Refusal) else parse("welcome", answer)
        if isinstance(message, Welcome):
            self._join, self._league, self._token = None, message.league, message.token
            if self._wants_debrief and not message.heat:
                self._debrief_route = f"players/{message.seat}/debrief"
        return [message]

    def _poll(self) -> list[Message | None]:
        news = self._read(f"next?after={self._after}&wait_ms={_POLL_MS}")
        messages = [parse("result", result) for result in news["results"]]
        if messages and isinstance(messages[-1], Result):
            self._after = messages[-1].round
        if news["more"]:
            return messages
        if news["state"] == "finished":
            finished = parse("finished", self._read("rankings"))
            return [*messages, self._debrief(), finished]
        messages.append(State(news["state"], None))
        if news.get("round") is not None:
            messages.append(parse("round", news))
        return messages

    def _debrief(self) -> Message | None:
        try:
            return parse("debrief", self._read(self._debrief_route)) if self._debrief_route else None
        except (LinkLost, GNumberError, OSError, KeyError):
            return None  # The standing matters more, and the league's page has the debrief too.

    def _read(self, route: str) -> Json:
        answer = self._request(route)
        if isinstance(answer, Refusal):
            # The answer to a new join says whether it is for good.
            raise LinkLost(answer.message)
        return answer

    def _request(self, route: str, body: Json | None = None) -> Json | Refusal:
        path = f"/v1/leagues/{quote(self._league, safe='', errors='replace')}/{route}"
        try:
            response = self._connection.request(path, body, self._token)
            return self._understand(response, response.read())
        except ssl.SSLError as error:
            if isinstance(error, ssl.SSLCertVerificationError):
                raise Stranger(
                    t(
                        "The certificate of {server} is not trusted ({cause}). If the organiser gave you a "
                        "certificate file, put its path in the environment variable SSL_CERT_FILE.",
                        server=self._address,
                        cause=error.verify_message,
                    )
                ) from None
            if error.reason in ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE"):
                raise Stranger(
                    t("{server} does not speak https. Write http:// instead.", server=self._address)
                ) from None
            raise
        except http.client.HTTPException as error:
            if type(error) is http.client.BadStatusLine:
                raise self._stranger(t("not HTTP")) from None
            raise LinkLost(t("the answer was cut short")) from None

    def _understand(self, response: http.client.HTTPResponse, body: bytes) -> Json | Refusal:
        try:
            fields = decode(body)
            refusal = None if response.status < 300 else parse("error", fields)
            return refusal if isinstance(refusal, Refusal) else fields
        except (ValueError, KeyError):
            status = f"{response.status} {response.reason}"
        # A proxy answers like this while the server behind it restarts.
        if response.status >= 500 or response.status in (408, 429):
            raise LinkLost(status)
        moved = response.getheader("Location")
        raise self._stranger(t("{status}, to {address}", status=status, address=moved) if moved else status)

    def _stranger(self, answer: str) -> Stranger:
        return Stranger(
            t(
                "{server} does not answer like a gnumber server ({answer}). Check the address.",
                server=self._address,
                answer=answer,
            )
        )


def _without(fields: Json, *keys: str) -> Json:
    return {key: value for key, value in fields.items() if key not in keys}
