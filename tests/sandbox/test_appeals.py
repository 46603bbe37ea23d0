"""Answering an appeal against a hosted final, on a real server with its own runner."""

import json

from grading import python_bot, write

from harness import ADMIN_TOKEN, GNUMBER, free_ports, wait_until

SEEDED_BOT = """import json, random, sys
for line in sys.stdin:
    turn = json.loads(line)
    print(random.Random(turn["seed"] + turn["round"]).uniform(5, 40), flush=True)
"""
UNSEEDED_BOT = python_bot("random.uniform(5, 40)", before="import random")


def test_a_league_of_the_final_is_played_again_and_only_a_bot_with_its_own_randomness_differs(lab):
    port = free_ports(1)[0]
    env = {"GNUMBER_ADMIN_TOKEN": ADMIN_TOKEN, "GNUMBER_SERVER": f"http://127.0.0.1:{port}"}
    env |= lab.only_python()
    lab.start(GNUMBER, "serve", "--runner", "--http", port, "--tcp", 0, env=env).says("taking work")

    def gnumber(*words):
        return lab.start(GNUMBER, *words, env=env).ends().stdout

    def contest(*words):
        return json.loads(gnumber("contest", *words, "--json"))

    def play_the_final(name):
        contest("start", name)
        wait_until(lambda: contest("show", name)["state"] == "finished")
        return contest("leagues", name)["leagues"][0]["id"]

    write(lab.folder, {"seeded.py": SEEDED_BOT, "unseeded.py": UNSEEDED_BOT})
    contest("create", "cup", "--play", "hosted", "--heats", 1, "--rounds", 20)
    token = contest("add", "cup", "ida")["token"]
    gnumber("hand-in", "seeded.py", "--token", token)
    league = play_the_final("cup")
    assert "All 20 rounds are exactly as in the record" in gnumber("contest", "replay", "cup", league)

    # Her code comes along to the contest that is run again, and there she replaces it.
    contest("again", "cup", "resit")
    wait_until(lambda: "a bot that works: 1 of 1" in gnumber("contest", "hand-ins", "resit"))
    gnumber("hand-in", "unseeded.py", "--token", token, "--contest", "resit")
    league = play_the_final("resit")
    assert contest("replay", "resit", league)["first_difference"] == 1
