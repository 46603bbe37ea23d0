"""Each starter is started once, and plays a whole contest."""

import json
import sys

from harness import GNUMBER, wait_until
from kits import KITS, assert_played_every_round, build, download

RULES = {"rounds": 10, "pace_ms": 0, "wildcard": 0, "deadline_ms": 600_000, "patience_ms": 600_000}

# It plays as a starter does, but only if it is started afresh for each league.
COUNTING = """
import json, sys
for count, line in enumerate(sys.stdin, 1):
    question = json.loads(line)
    assert question["round"] == count
    print(0.618 * question["g"] if question["g"] else 20, flush=True)
"""


def call(server, route="", body=None):
    return json.loads(server.fetch(f"/v1/contests{route}", body))


def enrol(server, names, heats, **rules):
    call(server, "", {"id": "cup", "heats": heats, "group_size": 4, "league": {**RULES, **rules}})
    return {name: call(server, "/cup/players", {"name": name})["token"] for name in names}


def begin(server, bots):
    for bot in bots.values():
        bot.says("Waiting for")
    call(server, "/cup/start", {})


def assert_told_their_places(server, bots):
    for bot in bots.values():
        bot.ends()
    for row in call(server, "/cup/rankings")["rankings"]:
        (said,) = bots[row["name"]].stdout.splitlines()
        assert said.startswith(f"{row['name']} finished {row['rank']}") and f"{row['score']:.2f}" in said


def test_every_client_plays_every_heat_afresh_through_a_restart(lab, server, start):
    tokens = enrol(server, [*KITS, "python-tcp", "rust-tcp", "cmd"], heats=4, pace_ms=50)
    seat = {name: ["--league", "cup", "--token", token] for name, token in tokens.items()}
    bots = {language: start(language, *seat[language]) for language in KITS}
    for name in ("python-tcp", "rust-tcp"):
        bots[name] = start(name.removesuffix("-tcp"), "--server", server.tcp, *seat[name])
    (lab.folder / "bot.py").write_text(COUNTING)
    bots["cmd"] = lab.start(GNUMBER, "bot", f'cmd:"{sys.executable}" bot.py', "--server", server.tcp, *seat["cmd"])
    begin(server, bots)
    wait_until(lambda: call(server, "/cup")["played"] >= 1)
    server.kill()
    server.start()

    assert_told_their_places(server, bots)
    played = []
    for league in call(server, "/cup/leagues")["leagues"]:
        for name in server.rankings(league["id"]).keys() & bots.keys():
            assert_played_every_round(server, league["id"], name)
            played.append(name)
    assert sorted(played) == sorted([*bots] * 4)


def test_starters_from_their_homes_end_when_the_contest_is_stopped_in_a_heat(lab, server):
    bots = {}
    for language, token in enrol(server, KITS, heats=2, pace_ms=600_000).items():
        folder = download(server, language, lab.folder / language, "?league=cup", token)
        build(language, folder)
        bots[language] = lab.start(*KITS[language].run, cwd=folder)
    begin(server, bots)
    for bot in bots.values():
        bot.says("Heat 1 of 2: Joined")
    call(server, "/cup/stop", {})
    assert_told_their_places(server, bots)


def test_starters_name_the_league_that_follows_a_finished_league_or_contest(server, start):
    tokens = enrol(server, KITS, heats=1)
    call(server, "/cup/stop", {})
    server.fetch("/v1/leagues", {"id": "week-1", "from": "cup", "entry": "roster"})
    for language, token in tokens.items():
        bot = start(language, "--league", "cup", "--token", token)
        bot.ends()
        assert "--league week-1" in bot.stdout
    server.fetch("/v1/leagues/week-1/stop", {})
    server.fetch("/v1/leagues/week-1/again", {"id": "week-2"})
    for language, token in tokens.items():
        bot = start(language, "--league", "week-1", "--token", token)
        bot.says("--league week-2")
        bot.ends(1)


def test_every_client_practises_at_its_contests_table(server, start):
    tokens = enrol(server, KITS, heats=1, rounds=2)
    bots = [start(language, "--league", "practice", "--token", tokens[language]) for language in KITS]
    for bot in bots:
        bot.ends()
        assert "Heat 20 of 20" in bot.stderr
        assert "table of the contest cup: 20 heats" in bot.stderr + bot.stdout
        assert " of 8 in the contest practice-class-" in bot.stdout
