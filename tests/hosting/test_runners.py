"""Real runners and a real server: killed at random, on the clock, and as a batch job."""

import os
import random
import sqlite3
import time
from contextlib import closing
from datetime import datetime, timezone
from pathlib import Path

import pytest

from harness import GNUMBER, ROOT, Server, need, wait_until
from hosted import RUNNER, Cup, constant


@pytest.fixture(autouse=True)
def runners(monkeypatch):
    need("bwrap")
    monkeypatch.setenv("GNUMBER_RUNNER_TOKEN", RUNNER)


@pytest.mark.parametrize("on_postgres", [False, True])
def test_whoever_is_killed_every_league_is_stored_once(lab, monkeypatch, request, on_postgres):
    if on_postgres:
        cluster = request.getfixturevalue("cluster")
        cluster.sql("CREATE DATABASE runners")
        monkeypatch.setenv("GNUMBER_DB", cluster.url("runners"))
    server, rng = Server(lab), random.Random(1)
    seats = range(5)
    cup = Cup(server, len(seats), heats=10)
    for seat in seats:
        cup.hand_in(seat, constant(10 + 5 * seat, sleep=0.02))
    cup.call("/start", method="POST")

    def start_runner():
        return lab.start(GNUMBER, "runner", "--server", server.http, "--leagues", "1", env=lab.only_python())

    def leagues():
        return sum(len(cup.call(f"/players/{seat}/hand-ins")["leagues"]) for seat in seats)

    runner, kills = start_runner(), 0
    while kills < 8 and cup.call("")["state"] != "finished":
        # Each kill comes soon after some progress, so that it hits work in flight on any machine.
        before = leagues()
        wait_until(lambda before=before: leagues() > before or cup.call("")["state"] == "finished")
        time.sleep(rng.uniform(0, 0.3))
        kills += 1
        if kills % 2:
            runner.kill()
            runner = start_runner()
        else:
            server.kill()
            server.start()
    wait_until(lambda: cup.call("")["state"] == "finished")

    assert kills > 4
    assert [row["leagues"] for row in cup.call("/rankings")["rankings"]] == [10] * len(seats)
    (lab.folder / "cup.jsonl").write_bytes(server.fetch("/v1/contests/cup/export"))
    lab.start(GNUMBER, "verify", "cup.jsonl").ends()
    counts = "SELECT (SELECT count(*) FROM leagues WHERE kind = 'group'), (SELECT count(*) FROM rounds)"
    if on_postgres:
        assert cluster.sql(counts, "runners") == "20|200"
    else:
        with closing(sqlite3.connect(lab.folder / "home/leagues.db")) as database:
            assert database.execute(counts).fetchone() == (20, 200)


def test_it_starts_by_itself_and_the_slurm_script_plays_it_and_ends(lab, server):
    cup = Cup(server, 2, heats=2)
    cup.hand_in(0, constant(20))
    cup.call("", {"closes_at": datetime.now(timezone.utc).isoformat()}, "PATCH")
    wait_until(lambda: cup.call("")["state"] == "running")
    (lab.folder / "token").write_text(RUNNER + "\n")
    tools = lab.only_python("bash", "cat")["PATH"]
    env = {"GNUMBER_RUNNER_TOKEN": "", "PATH": f"{Path(GNUMBER).parent}{os.pathsep}{tools}"}
    lab.start("bash", ROOT / "deploy/runners.sbatch", server.http, "token", env=env).ends()
    wait_until(lambda: cup.call("")["state"] == "finished")
    assert {row["seat"]: row["leagues"] for row in cup.call("/rankings")["rankings"]} == {0: 2, 1: 0}
