"""The protocol as JSON lines on a socket."""

from __future__ import annotations

import socket
from time import monotonic

from . import _link
from ._errors import LinkLost, Stranger
from ._game import Json
from ._language import t
from ._link import Address
from ._wire import Answer, Join, Message, decode, encode, parse

# On Windows, Ctrl-C is noticed only between reads.
_READ_SECONDS = 0.25


class TcpLink:
    def __init__(self, address: Address, join: Join) -> None:
        self._address = address
        self._unread = bytearray()
        self._socket = socket.create_connection((address.host, address.port), _link.CONNECT_SECONDS)
        try:
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._write(join.fields())
        except OSError:
            self.close()
            raise

    def receive(self) -> list[Message]:
        give_up = monotonic() + _link.SILENCE_SECONDS
        while not self._read():
            if monotonic() > give_up:
                raise LinkLost(t("the server has gone silent"))
        *lines, self._unread = self._unread.split(b"\n")
        messages = (self._parse(bytes(line)) for line in lines if line.strip())
        return [message for message in messages if message is not None]

    def send(self, answer: Answer) -> None:
        self._write(answer.fields())

    def close(self) -> None:
        self._socket.close()

    def _read(self) -> bool:
        self._socket.settimeout(_READ_SECONDS)
        try:
            data = self._socket.recv(1 << 20)
        except socket.timeout:
            return False
        if not data:
            raise LinkLost(t("the server closed the connection"))
        self._unread += data
        return True

    def _write(self, fields: Json) -> None:
        self._socket.settimeout(_link.SILENCE_SECONDS)
        self._socket.sendall(encode(fields) + b"\n")

    def _parse(self, line: bytes) -> Message | None:
        try:
            fields = decode(line)
            return parse(fields.get("type"), fields)
        except (ValueError, KeyError, TypeError):
            if line.startswith(b"HTTP/"):
                problem = t("{server} is a web port. Write http:// in place of tcp://.", server=self._address)
            else:
                problem = t(
                    "{server} does not answer like a gnumber server ({answer}). Check the address.",
                    server=self._address,
                    answer=repr(line[:60]),
                )
            raise Stranger(problem) from None
