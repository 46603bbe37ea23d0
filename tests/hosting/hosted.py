"""A hosted contest on a real server."""

import json
from urllib.request import Request, urlopen

from harness import PATIENCE

RUNNER = "the-runners-token-in-these-tests"


def constant(number, sleep=0):
    return f"import sys, time\nfor line in sys.stdin:\n    time.sleep({sleep})\n    print({number}, flush=True)\n"


class Cup:
    def __init__(self, server, entrants, heats, rounds=10, group_size=4, **rules):
        self._server = server
        settings = {
            "id": "cup",
            "play": "hosted",
            "heats": heats,
            "group_size": group_size,
            "league": {"rounds": rounds, **rules},
        }
        server.fetch("/v1/contests", settings)
        self.tokens = [self.call("/players", {"name": f"player-{seat}"})["token"] for seat in range(entrants)]

    def call(self, route, body=None, method=None):
        return json.loads(self._server.fetch(f"/v1/contests/cup{route}", body, method))

    def hand_in(self, seat, code, filename="bot.py"):
        url = f"{self._server.http}/v1/contests/cup/players/{seat}/code?filename={filename}"
        request = Request(url, code.encode(), {"Authorization": f"Bearer {self.tokens[seat]}"}, method="PUT")
        urlopen(request, timeout=PATIENCE).close()
