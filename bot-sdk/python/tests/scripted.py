"""A TCP server that follows a script, for mishaps that a real one does not produce on demand."""

import json
import socket
import threading
from concurrent.futures import Future

from harness import PATIENCE, ROOT

import gnumber


def fixture(name):
    return json.loads((ROOT / f"protocol/fixtures/{name}.json").read_text(encoding="utf-8"))


def example(kind):
    return next(message for message in fixture("server-messages") if message["type"] == kind)


def welcome(**league):
    message = example("welcome")
    return {**message, "league": {**message["league"], **league}}


def round_(number):
    return {**example("round"), "round": number}


def result(number):
    return {**example("result"), "round": number, "g": float(number)}


def error(code, retry=False):
    return {"type": "error", "code": code, "message": f"Because of {code}.", "retry": retry}


FINISHED = example("finished")


class Peer:
    def __init__(self, connection):
        connection.settimeout(PATIENCE)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket = connection
        self._lines = connection.makefile("rb")
        self.join = self.receive()
        self.attempt = self.join.pop("attempt")

    def receive(self):
        return json.loads(self._lines.readline())

    def send(self, *messages):
        self.socket.sendall(b"".join(json.dumps(message).encode() + b"\n" for message in messages))

    def close(self):
        self._lines.close()
        self.socket.close()


class Script:
    """Runs a bot on a thread, while the test plays the server's part."""

    def __init__(self):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.settimeout(PATIENCE)
        self._peers = []
        self.url = f"tcp://127.0.0.1:{self._listener.getsockname()[1]}"
        self.asked = []

    def start(self, strategy=lambda history: 10, **options):
        outcome = self._outcome = Future()

        def recorded(history):
            self.asked.append(history)
            return strategy(history)

        def run():
            try:
                settings = {"server": self.url, "league": "main", "name": "ada", **options}
                outcome.set_result(gnumber.play(recorded, **settings))
            except BaseException as error:
                outcome.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        return self.accept()

    def accept(self):
        self._peers.append(Peer(self._listener.accept()[0]))
        return self._peers[-1]

    def outcome(self):
        return self._outcome.result(PATIENCE)

    def finish(self):
        self._peers[-1].send(FINISHED)
        return self.outcome()

    def close(self):
        for peer in self._peers:
            peer.close()
        self._listener.close()
