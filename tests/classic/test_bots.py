"""Rooms, played through the real libraries of the classic bots."""

import json
import os
import re
import sys
from contextlib import closing
from pathlib import Path

import pytest

from harness import ADMIN_TOKEN, GNUMBER, ROOT, Lab, Server, need

HERE = Path(__file__).parent
LIBRARIES = ROOT / "target/tools/pyswagger"
SHIM = re.search(r"```python\n(# sitecustomize.py.*?)```", (ROOT / "docs/classic.md").read_text("utf-8"), re.S)[1]


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.setenv("GNUMBER_CLASSIC", "1")
    with closing(Lab(tmp_path)) as lab:
        yield lab


@pytest.fixture
def server(lab):
    return Server(lab)


def organise(lab, server, *arguments):
    command = [GNUMBER, "league", *arguments, "--server", server.http, "--json"]
    return json.loads(lab.start(*command, env={"GNUMBER_ADMIN_TOKEN": ADMIN_TOKEN}).ends().stdout)


def started_room(lab, server, *flags):
    made = organise(lab, server, "room", "contest", "--duration", "200", "--rounds", "5", *flags)
    organise(lab, server, "start", "contest")
    return made


def pyswagger_bot(lab, server, room, name, python=sys.executable, files=None):
    folder = lab.folder / name
    folder.mkdir()
    for file, text in ({"sitecustomize.py": SHIM} if files is None else files).items():
        (folder / file).write_text(text)
    env = {"PYTHONPATH": os.pathsep.join([str(folder), str(LIBRARIES)])}
    return lab.start(python, HERE / "pyswagger_bot.py", server.http, room, cwd=folder, env=env)


def scores(server):
    return [row["score"] for row in sorted(server.rankings("contest").values(), key=lambda row: row["seat"])]


def test_pyswagger_bravado_and_a_native_bot_share_a_room(lab, server):
    room = started_room(lab, server, "--max-players", "4")["room"]
    native = lab.start(GNUMBER, "bot", "two-stage", "--server", server.tcp, "--league", "contest", "--name", "native")
    bots = [pyswagger_bot(lab, server, room, name) for name in "ab"]
    bots.append(lab.start(sys.executable, HERE / "bravado_bot.py", server.http, room))

    counted = [int(bot.ends().stdout) for bot in bots]
    native.ends()
    rankings = server.rankings("contest")
    assert [row["played"] for row in rankings.values()] == [5] * 4
    assert sorted(counted) == sorted(row["score"] for name, row in rankings.items() if name != "native")
    organise(lab, server, "export", "contest", "--out", "contest.txt")
    lab.start(GNUMBER, "verify", "contest.txt").ends()


def test_teams_and_a_class_list_sign_with_their_secrets(lab, server):
    (lab.folder / "class.csv").write_text("student id,name\n007,Ada Lovelace\n")
    made = started_room(
        lab, server, "--numbers", "2", "--team", "a=from last year", "--team", "b", "--roster", "class.csv"
    )
    secrets = ["from last year", made["teams"][1]["secret"] + "\n", made["players"][0]["token"] + "\n"]
    bots = [
        pyswagger_bot(lab, server, made["room"], str(seat), files={"sitecustomize.py": SHIM, "token.txt": secret})
        for seat, secret in enumerate(secrets)
    ]
    assert [int(bot.ends().stdout) for bot in bots] == scores(server)


def test_a_bot_makes_a_room_and_sleeps_through_its_rounds(lab, server):
    assert pyswagger_bot(lab, server, -1, "alone").ends().stdout == "0\n"
    assert server.call("/room-2")["played"] == 2


def test_the_banner_warns(server):
    server.program.says("anyone can play for anyone")


@pytest.mark.parametrize("version", os.environ.get("CLASSIC_PYTHONS", "3.6 3.9 3.13").split())
def test_trap_17_pyswagger_runs_as_it_is_up_to_3_9_and_later_with_the_documented_file(lab, server, version):
    python = need(ROOT / f"target/tools/pythons/python{version}")
    room = started_room(lab, server, "--max-players", "1")["room"]
    bare = pyswagger_bot(lab, server, room, "bare", python, files={})
    if version in ("3.6", "3.9"):
        bare.ends()
    else:
        bare.ends(1)
        pyswagger_bot(lab, server, room, "helped", python).ends()
    assert server.call("/contest")["state"] == "finished"
