"""Measures hosted play on this machine: GNUMBER=target/release/gnumber python tests/hosting/measure_hosted.py [PART...]

The parts are `class`, `runners` and `term`. The last takes a long time.
"""

import os
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

from harness import GNUMBER, ROOT, Lab, Server, wait_until
from hosted import RUNNER, Cup, constant

STARTER = (ROOT / "bot-sdk/starters/python/bot.py").read_text()


def bot(seat, version=0):
    return STARTER.replace("history.settings.factor *", f"{0.3 + seat / 60 + version / 1000} *")


def seconds_until(condition):
    began = time.monotonic()
    wait_until(lambda: condition() or time.sleep(0.1))
    return time.monotonic() - began


def start_runners(lab, server, count):
    for _ in range(count):
        lab.start(GNUMBER, "runner", "--server", server.http, "--leagues", "1").says("taking work")


def is_ready(cup, seat):
    return cup.call(f"/players/{seat}/code")["state"] == "ready"


def leagues(cup):
    return {row["seat"]: row["leagues"] for row in cup.call("/rankings")["rankings"]}


def final(cup):
    cup.call("/start", method="POST")
    return seconds_until(lambda: cup.call("")["state"] == "finished")


def measure_class(lab, server):
    cup = Cup(server, 40, heats=20, rounds=300, group_size=8)
    start_runners(lab, server, 1)
    for seat in range(39):
        cup.hand_in(seat, bot(seat))
    wait_until(lambda: is_ready(cup, 38))
    cup.hand_in(39, bot(39))
    ready = seconds_until(lambda: is_ready(cup, 39))
    on_ladder = ready + seconds_until(lambda: leagues(cup)[39])
    print(f"While the ladder fills, a hand-in is ready in {ready:.1f} s, and on the ladder in {on_ladder:.1f} s.")
    print(f"The default final of 40 Python bots takes {final(cup):.0f} s.")


def measure_runners(lab, server):
    for more, count in [(1, 1), (3, 4)]:
        cup = Cup(server, 8, heats=12, rounds=300)
        start_runners(lab, server, more)
        for seat in range(8):
            cup.hand_in(seat, constant(10 + seat, sleep=0.005))
        wait_until(lambda cup=cup: all(is_ready(cup, seat) for seat in range(8)))
        print(f"24 leagues of bots that sleep 5 ms a round take {final(cup):.1f} s with {count} runners.")
        cup.call("?confirm=cup", method="DELETE")


def measure_term(lab, server):
    cup = Cup(server, 40, heats=20, rounds=300, group_size=8)
    start_runners(lab, server, 1)
    for version in range(30):
        for seat in range(40):
            cup.hand_in(seat, bot(seat, version))
        seconds_until(lambda: is_ready(cup, 39) and set(leagues(cup).values()) == {20})
    final(cup)
    database = sum(file.stat().st_size for file in (lab.folder / "home").glob("leagues.db*")) / 1e6
    peak = Path(f"/proc/{server.program.process.pid}/status").read_text().split("VmHWM:")[1].split()[0]
    print(f"After 40 students with 30 versions each, the database has {database:.0f} MB.")
    print(f"The server had at most {int(peak) / 1e3:.0f} MB.")


if __name__ == "__main__":
    os.environ["GNUMBER_RUNNER_TOKEN"] = RUNNER
    for part in sys.argv[1:] or ["class", "runners"]:
        with tempfile.TemporaryDirectory() as folder, closing(Lab(Path(folder))) as lab:
            {"class": measure_class, "runners": measure_runners, "term": measure_term}[part](lab, Server(lab))
