"""Runs the commands of docs/running-a-class.md in order, and plays the students' part between them."""

import csv
import json
import urllib.request

from grading import python_bot, write

from harness import GNUMBER, free_ports, wait_until
from manual import blocks, path_with_gnumber

GUIDE = "docs/running-a-class.md"
ANSWERS = "Name,Guess\nAda,22\nAlan,50\n"
GRADEBOOK = "Student ID,Name,Bot contest\n2001,Ada Lovelace,\n2002,Alan Turing,\n"


def commands():
    lines = "".join(blocks(GUIDE, "sh")).splitlines()
    # A test stays on loopback, and its contest is short.
    lines = [line.replace(" --lan", "") for line in lines]
    return [line.replace("--play hosted", "--play hosted --heats 2 --rounds 20 --seed 1") for line in lines]


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Students:
    def __init__(self, lab, env):
        self._lab = lab
        self._env = env

    def tokens(self):
        return [row["token"] for row in rows(self._lab.folder / "tokens.csv")]

    def call(self, route, body=None, token=None):
        data = None if body is None else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        request = urllib.request.Request(f"{self._env['GNUMBER_SERVER']}/v1{route}", data, headers)
        with urllib.request.urlopen(request) as response:
            return json.load(response)

    def answer(self):
        for token, number in zip(self.tokens(), [10, 30]):
            self.call("/leagues/week-1/submissions", {"round": 1, "numbers": [number]}, token)

    def hand_in(self):
        for token, number in zip(self.tokens(), ['json.loads(line)["g"] or 20', "99"]):
            write(self._lab.folder, {"bot.py": python_bot(number, before="import json")})
            self._lab.start(GNUMBER, "hand-in", "bot.py", "--token", token, env=self._env).ends()

    def wait_for_the_final(self):
        wait_until(lambda: self.call("/contests/cup")["state"] == "finished")


def test_the_commands_lead_from_a_class_list_to_marks(lab):
    http, tcp = free_ports(2)
    env = {
        "PATH": path_with_gnumber(),
        "GNUMBER_HTTP": str(http),
        "GNUMBER_TCP": str(tcp),
        "GNUMBER_SERVER": f"http://127.0.0.1:{http}",
    }
    write(lab.folder, {"class.csv": blocks(GUIDE, "csv")[0], "answers.csv": ANSWERS, "gradebook.csv": GRADEBOOK})
    students = Students(lab, env)
    after = {
        "league start": students.answer,
        "contest create": students.hand_in,
        "contest start": students.wait_for_the_final,
    }
    for command in commands():
        words = command.partition("#")[0].split()[1:]
        if words[0] == "serve":
            lab.start(GNUMBER, *words, env=env | lab.only_python()).says("taking work")
            continue
        lab.start("sh", "-c", command, env=env).ends()
        if part := after.pop(" ".join(words[:2]), None):
            part()

    assert not after
    assert [float(row["Bot contest"]) for row in rows(lab.folder / "upload.csv")] == [10, 5]
    assert (lab.folder / "term.db").exists()
