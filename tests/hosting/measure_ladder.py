"""Measures the server's processor time for filling a ladder, in classes of several sizes. It needs Linux and pytest:

GNUMBER=target/release/gnumber target/tools/venv/bin/python tests/hosting/measure_ladder.py 40 400

The script itself is the runner, and starts no bot: in its leagues of one round, everyone plays 10.
"""

import json
import os
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from urllib.request import Request, urlopen

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

from harness import PATIENCE, Lab, Server
from hosted import RUNNER, Cup, constant


def as_runner(server, method, route, body):
    headers = {"Authorization": f"Bearer {RUNNER}"}
    request = Request(f"{server.http}/v1/runner/leases{route}", json.dumps(body).encode(), headers, method=method)
    with urlopen(request, timeout=PATIENCE) as response:
        return json.load(response)


def result_of(job):
    if job["type"] == "check":
        return {"type": "checked", "ready": True, "report": {}}
    seats = range(len(job["seats"]))
    state = {"state": "finished", "played": 1}
    row = {"rank": 1, "score": 1, "wins": 1, "played": 1, "missed": 0}
    rankings = [{**row, "seat": seat, "name": job["seats"][seat]["name"]} for seat in seats]
    tie = {"g": 6.18, "winners": list(seats), "losers": [], "numbers": [[10]] * len(seats), "points": [1] * len(seats)}
    lines = [
        {"type": "league", **job["settings"], **state, "uid": "measured", "seats": len(seats)},
        {"type": "result", "round": 1, **tie},
        {"type": "rankings", "league": job["settings"]["id"], **state, "rankings": rankings},
    ]
    record = "".join(json.dumps(line) + "\n" for line in lines)
    return {"type": "played", "record": record, "reports": [{}] * len(seats)}


def processor_seconds(server):
    fields = Path(f"/proc/{server.program.process.pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def measure(lab, students):
    server = Server(lab)
    cup = Cup(server, students, heats=20, rounds=1, wildcard=0)
    for seat in range(students):
        cup.hand_in(seat, constant(10))
    before = processor_seconds(server)
    runner = {"id": "script", "name": "script", "languages": [{"name": "python", "version": "3"}]}
    jobs = 0
    while lease := as_runner(server, "POST", "", {"runner": runner})["lease"]:
        as_runner(server, "PUT", f"/{lease['id']}", result_of(lease["job"]))
        jobs += 1
    print(f"{students} students: {jobs} jobs cost the server {processor_seconds(server) - before:.2f} s.")


if __name__ == "__main__":
    os.environ["GNUMBER_RUNNER_TOKEN"] = RUNNER
    for size in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder, closing(Lab(Path(folder))) as lab:
            measure(lab, int(size))
