"""Measures hosted play on this machine. It needs pytest, as the suites do:

GNUMBER=target/release/gnumber target/tools/venv/bin/python tests/hosting/measure_hosted.py [--tiny] [PART...]
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

from harness import GNUMBER, ROOT, Lab, Server, wait_until
from hosted import RUNNER, Cup, constant

STARTERS = {"bot.py": ROOT / "bot-sdk/starters/python/bot.py", "bot.c": ROOT / "bot-sdk/starters/c/bot.c"}

CLASSIC = """import sys
import numpy
sys.stdin.read()
print(*numpy.random.uniform(1, 20, 2), sep="\\t")
"""


class Scale(NamedTuple):
    students: int
    group_size: int
    heats: int
    rounds: int
    versions: int

    def cup(self, server):
        return Cup(server, self.students, self.heats, self.rounds, self.group_size)


DEFAULT = Scale(students=40, group_size=4, heats=20, rounds=300, versions=30)
TINY = Scale(students=4, group_size=4, heats=2, rounds=10, versions=2)


def bot(seat, version=0, filename="bot.py"):
    factor = 0.3 + seat / 60 + version / 1000
    code, changes = re.subn(r"history\S+factor \*", f"{factor} *", STARTERS[filename].read_text())
    assert changes, "the starter has changed, so every version would be the same"
    return code


def seconds_until(condition):
    began = time.monotonic()
    wait_until(lambda: condition() or time.sleep(0.1))
    return time.monotonic() - began


def seconds_of(work):
    began = time.monotonic()
    work()
    return time.monotonic() - began


def start_runners(lab, server, count, *flags):
    for _ in range(count):
        lab.start(GNUMBER, "runner", "--server", server.http, *flags).says("taking work")


def is_ready(cup, seat):
    version = cup.call(f"/players/{seat}/code")
    assert version["state"] != "failed", version
    return version["state"] == "ready"


def hand_in_all(cup, codes, filename="bot.py"):
    for seat, code in enumerate(codes):
        cup.hand_in(seat, code, filename)
    seconds_until(lambda: all(is_ready(cup, seat) for seat in reversed(range(len(codes)))))


def leagues(cup):
    return {row["seat"]: row["leagues"] for row in cup.call("/rankings")["rankings"]}


def fill_ladder(cup, scale):
    seconds_until(lambda: set(leagues(cup).values()) == {scale.heats})


def final(cup):
    cup.call("/start", method="POST")
    return seconds_until(lambda: cup.call("")["state"] == "finished")


def measure_class(lab, scale):
    server, last = Server(lab), scale.students - 1
    cup = scale.cup(server)
    start_runners(lab, server, 1)
    hand_in_all(cup, [bot(seat) for seat in range(last)])
    cup.hand_in(last, bot(last))
    ready = seconds_until(lambda: is_ready(cup, last))
    on_ladder = ready + seconds_until(lambda: leagues(cup)[last])
    print(f"While the ladder fills, a hand-in is ready in {ready:.1f} s, and on the ladder in {on_ladder:.1f} s.")
    print(f"The final of {scale.students} Python bots takes {final(cup):.1f} s.")


def measure_sim(lab, scale):
    """The final beside its baseline, which starts the starter as often, on every core, and asks it nothing."""
    for seat in range(scale.students):
        folder = lab.folder / f"in/player-{seat}"
        subprocess.run([GNUMBER, "new", "python", folder], check=True, capture_output=True)
        (folder / "bot.py").write_text(bot(seat))

    def start(_):
        env = {**os.environ, "GNUMBER_STDIO": "1"}
        subprocess.run([sys.executable, "bot.py"], cwd=folder, env=env, stdin=subprocess.DEVNULL, check=True)

    def sim(*flags):
        sizes = ["--repeat", scale.heats, "--group-size", scale.group_size, "--rounds", scale.rounds]
        lab.start(GNUMBER, "sim", "--submissions", "in", "--python", sys.executable, *sizes, *flags).ends()

    starts = scale.students * scale.heats
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        baseline = seconds_of(lambda: list(pool.map(start, range(starts))))
    sandboxed = seconds_of(sim)
    print(f"{starts} starts take {baseline:.1f} s, and the final {sandboxed:.1f} s: {sandboxed / baseline:.2f} times.")
    print(f"Without the sandbox, the final takes {seconds_of(lambda: sim('--no-sandbox')):.1f} s.")


def measure_classic(lab, scale):
    """Only the sandbox forks a classic bot. Each time is that of a league, less that of a league a third as long."""
    (lab.folder / "in/old").mkdir(parents=True)
    (lab.folder / "in/old/get_numbers.py").write_text(CLASSIC)

    def seconds(rounds, *flags):
        options = ["--python", sys.executable, "--bot", "random", "--repeat", 1, "--rounds", rounds, *flags]
        return seconds_of(lambda: lab.start(GNUMBER, "sim", "--submissions", "in", *options).ends())

    def round_ms(rounds, *flags):
        return 1000 * (seconds(3 * rounds, *flags) - seconds(rounds, *flags)) / (2 * rounds)

    forked = round_ms(scale.rounds // 3)
    fresh = round_ms(scale.rounds // 30 + 1, "--no-sandbox")
    print(f"A round with numpy takes {forked:.0f} ms as a fork, and {fresh:.0f} ms as a fresh process.")


def measure_slow_bot(lab, scale):
    """The slow bot uses its whole deadline, and has been dealt into the ladder when the quick one is handed in."""
    server = Server(lab)
    cup = Cup(server, 8, scale.heats, scale.rounds, scale.group_size)
    start_runners(lab, server, 1)
    hand_in_all(cup, [bot(seat) for seat in range(6)])

    def reach_ladder(seat):
        cup.hand_in(seat, bot(seat))
        return seconds_until(lambda: leagues(cup).get(seat))

    usual = reach_ladder(6)
    cup.hand_in(0, constant(10, sleep=0.95))
    seconds_until(lambda: is_ready(cup, 0))
    time.sleep(5)
    print(f"A hand-in is on the ladder in {usual:.1f} s, and beside a slow bot in {reach_ladder(7):.1f} s.")


def measure_runners(lab, scale):
    server, seconds = Server(lab), []
    for more_runners in (1, 3):
        cup = Cup(server, 8, scale.heats, scale.rounds, group_size=4)
        start_runners(lab, server, more_runners, "--leagues", "1")
        hand_in_all(cup, [constant(10 + seat, sleep=0.005) for seat in range(8)])
        # Otherwise the final would first wait for the ladder's leagues in play.
        fill_ladder(cup, scale)
        seconds.append(final(cup))
        cup.call("?confirm=cup", method="DELETE")
    one, four = seconds
    print(f"{2 * scale.heats} leagues of four bots that sleep 5 ms a round take {one:.1f} s with one runner.")
    print(f"With four runners they take {four:.1f} s: {one / four:.2f} times as fast.")


def measure_term(lab, scale):
    """The ladder fills after each version, so this plays as many leagues as 31 finals. Bots in C make that bearable."""
    server = Server(lab)
    cup = scale.cup(server)
    start_runners(lab, server, 1)
    for version in range(scale.versions):
        hand_in_all(cup, [bot(seat, version, "bot.c") for seat in range(scale.students)], "bot.c")
        fill_ladder(cup, scale)
    final(cup)
    database = sum(file.stat().st_size for file in (lab.folder / "home").glob("leagues.db*")) / 1e6
    process = Path(f"/proc/{server.program.process.pid}")
    peak = (process / "status").read_text().split("VmHWM:")[1].split()[0]
    ticks = sum(map(int, (process / "stat").read_text().split()[13:15]))
    print(f"After {scale.students} students with {scale.versions} versions each, the database has {database:.0f} MB.")
    print(f"The server had at most {int(peak) * 1024 / 1e6:.0f} MB, and used {ticks / 100:.0f} s of processor time.")


PARTS = {
    "class": measure_class,
    "sim": measure_sim,
    "classic": measure_classic,
    "slow": measure_slow_bot,
    "runners": measure_runners,
    "term": measure_term,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default all but term, which is long")
    parser.add_argument("--tiny", action="store_true", help="only see that it runs; the figures mean nothing")
    args = parser.parse_args()
    os.environ["GNUMBER_RUNNER_TOKEN"] = RUNNER
    for measure in [PARTS[part] for part in args.parts or ["class", "sim", "classic", "slow", "runners"]]:
        with tempfile.TemporaryDirectory() as folder, closing(Lab(Path(folder))) as lab:
            measure(lab, TINY if args.tiny else DEFAULT)
