"""A real runner and a scripted server, which can lose a lease or fail at a chosen moment."""

import hashlib
import json
import re
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from grading import python_bot, zipped

from harness import GNUMBER, need, wait_until

TOKEN = "the-runners-token-in-these-tests"
CUP = {"id": "cup", "rounds": 100}
SDK_BOT = "import gnumber\ngnumber.main(lambda history: %s)"
SLOW = python_bot(5, each_round="time.sleep(0.5)")


def in_english(fields):
    """A runner sends each sentence as its id and its values, for the server to word."""
    if "id" not in fields:
        return fields
    values = fields.get("values", {})
    sentence = fields["plural"] if "plural" in fields and values["count"] != "1" else fields["id"]
    return re.sub(r"^[a-z ']+\|", "", sentence).format(**values)


class Script(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.jobs, self.code, self.results, self.calls = [], {}, {}, []
        self.lost, self.outages, self.runner, self.is_busy = set(), 0, None, False

    def hand_in(self, text, filename="bot.py"):
        file = text if isinstance(text, bytes) else text.encode()
        sha256 = hashlib.sha256(file).hexdigest()
        self.code[sha256] = file
        return {"sha256": sha256, "filename": filename}

    def check(self, lease, text, filename="bot.py"):
        self.jobs.append((lease, {"type": "check", "code": self.hand_in(text, filename), "settings": CUP}))

    def league(self, lease, bots, rounds):
        seats = [{"name": f"seat {seat}", "bot": bot} for seat, bot in enumerate(bots)]
        settings = {"id": lease, "rounds": rounds, "wildcard": 0.5}
        self.jobs.append((lease, {"type": "league", "settings": settings, "seed": 7, "seats": seats}))

    def try_out(self, lease, text, filename="bot.py", time_ms=60_000):
        opponents = [{"name": "other", "bot": {"builtin": "average"}}]
        job = {"type": "try", "code": self.hand_in(text, filename), "settings": CUP, "seed": 7, "opponents": opponents}
        self.jobs.append((lease, job | {"time_ms": time_ms}))

    def start_runner(self, lab, *flags, token=TOKEN, leagues=("--leagues", 1), **env):
        server = f"http://127.0.0.1:{self.server_port}"
        env["GNUMBER_RUNNER_TOKEN"] = token
        return lab.start(GNUMBER, "runner", "--server", server, *leagues, *flags, env=lab.only_python() | env)

    def answer(self, method, path, body):
        self.calls.append((method, path))
        kind, key = [*path.split("/"), None][3:5]
        if kind == "code":
            return 200, self.code[key]
        if key is None:
            self.runner = body["runner"]
            if body["checks_only"] or not self.jobs:
                time.sleep(0.2)
                return 200, {"lease": None, "is_busy": self.is_busy}
            lease, job = self.jobs.pop(0)
            return 200, {"lease": {"id": lease, "lasts_ms": 2000, "job": job}}
        if key in self.lost:
            return 404, {"code": "not_found", "message": "No such lease.", "retry": False}
        if method == "PUT" and self.outages:
            self.outages -= 1
            return 502, b"Bad Gateway"
        if method == "PUT":
            self.results[key] = json.loads(json.dumps(body), object_hook=in_english)
        return 200, {}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "null")
        status, answer = 401, {"code": "unauthorized", "message": "Wrong token.", "retry": False}
        if self.headers["Authorization"] == f"Bearer {TOKEN}":
            status, answer = self.server.answer(self.command, self.path, body)
        answer = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)

    do_GET = do_PUT = do_DELETE = do_POST


@pytest.fixture
def script():
    with Script() as script:
        threading.Thread(target=script.serve_forever).start()
        yield script
        script.shutdown()


def with_packages(env):
    """Its PATH, with the tests' own Python first. That one has pytest."""
    return f"{Path(sys.executable).parent}:{env['PATH']}"


def test_a_check_says_ready_or_gives_the_programs_own_words(lab, script):
    script.check("good", python_bot(5, "print('hello', file=sys.stderr)"))
    script.check("broken", "print(undefined_name)")
    script.check("raises", "import gnumber\ngnumber.main(lambda history: 1 / 0)")
    script.check("compiled", "int main() { return missing_name; }", "bot.cpp")
    script.check("essay", "Dear teacher", "essay.txt")
    script.start_runner(lab, "--once", PATH=with_packages(lab.only_python("g++"))).ends()
    assert script.results.pop("good") == {
        "type": "checked",
        "ready": True,
        "report": {"problem": None, "log": "hello\n"},
    }
    words = {
        "broken": "undefined_name",
        "raises": "ZeroDivisionError",
        "compiled": "missing_name",
        "essay": "essay.txt",
    }
    for lease, expected in words.items():
        result = script.results[lease]
        assert not result["ready"] and result["report"]["problem"] and expected in str(result["report"])
    assert script.results["broken"]["report"]["log"].count("NameError") == 1, "it was started ten times"
    assert "python" in [language["name"] for language in script.runner["languages"]]
    assert "pytest" in [package["name"] for package in script.runner["python_packages"]]


def test_a_broken_bot_never_looks_healthy(lab, script):
    script.check("late", SDK_BOT % "5 if history.round < 21 else typo")
    script.check("rare", SDK_BOT % "5 if history.round != 90 else typo")
    script.check("shy", SDK_BOT % "5 if history.round % 10 == 0 else None")
    script.check("unlucky", SDK_BOT % "None if history.round <= 40 else 5 if history.round <= 80 else typo")
    script.check("bare", "def choose(history):\n    return 5")
    script.check("windows", zipped({"bot.py": python_bot(5, r"open('data\\n.txt')"), "data/n.txt": ""}), "bot.zip")
    script.check("wants", zipped({"bot.py": python_bot(5), "requirements.txt": "pytest\ntorch==2"}), "bot.zip")
    script.start_runner(lab, "--once", PATH=with_packages(lab.only_python())).ends()
    expected = {
        "late": (False, "It lost 80 rounds. In round 21: An error cost it the round: NameError: name 'typo'"),
        "rare": (True, "It lost 1 round. In round 90"),
        "shy": (False, "It skipped 90 of the 100 rounds, and a bot must play at least half"),
        "unlucky": (False, "It skipped 40 of the 100 rounds"),
        "bare": (False, "gnumber.main(choose)"),
        "windows": (False, 'as "data/n.txt"'),
        "wants": (True, 'does not have "torch".'),
    }
    for lease, (is_ready, words) in expected.items():
        result = script.results[lease]
        assert result["ready"] == is_ready and words in result["report"]["problem"], result
    assert script.results["windows"]["report"]["log"].startswith("Only Windows")


def test_a_try_keeps_output_and_errors_by_round_and_ends_whatever_the_bot_does(lab, script):
    script.try_out("talks", SDK_BOT % "print('in', history.round) or (typo if history.round == 21 else 5)")
    script.try_out("slow", SDK_BOT % "5", time_ms=0)
    script.try_out("stuck", SDK_BOT % "print('here') or __import__('time').sleep(99)", time_ms=0)
    script.try_out("no-bot", "An essay", "essay.txt")
    script.start_runner(lab, "--once").ends()

    talks = script.results["talks"]
    printed = {entry["round"]: entry["text"] for entry in talks["report"]["printed"]}
    assert talks["ready"] and talks["report"]["lost_rounds"] == [21]
    assert printed.pop(21).endswith("NameError: name 'typo' is not defined\n")
    assert printed == {number: f"in {number}\n" for number in range(1, 101) if number != 21}
    assert script.results["slow"]["ready"] and script.results["slow"]["record"].count('"g":') == 1
    stuck = script.results["stuck"]
    assert not stuck["ready"] and "round 1 after 8 seconds" in stuck["report"]["problem"]
    assert stuck["report"]["printed"] == [{"round": 1, "text": "here\n"}]
    assert script.results["no-bot"]["record"] is None and not script.results["no-bot"]["ready"]


def test_a_fault_of_the_machine_fails_the_job_and_never_the_bot(lab, script):
    fail_once, tools = lab.folder / "fail-once", lab.folder / "bin"
    tools.mkdir()
    fault = f"if rm {fail_once} 2>/dev/null; then echo bwrap: no room >&2; exit 1; fi"
    (tools / "bwrap").write_text(f'#!/bin/sh\n{fault}\nexec {need("bwrap")} "$@"')
    (tools / "node").write_text("#!/bin/sh\nexit 1")
    for tool in tools.iterdir():
        tool.chmod(0o755)
    script.start_runner(lab, PATH=f"{tools}:{lab.only_python('gcc', 'rm')['PATH']}").says("taking work")

    def result(lease):
        wait_until(lambda: lease in script.results)
        return script.results[lease]

    seats = [{"hand_in": script.hand_in(python_bot(5))}, {"builtin": "random"}]
    fail_once.touch()
    script.check("first", python_bot(5))
    assert result("first")["type"] == "failed" and "no room" in result("first")["problem"]
    script.check("second", python_bot(5))
    assert result("second") == {"type": "checked", "ready": True, "report": {"problem": None, "log": ""}}
    fail_once.touch()
    script.league("league", seats, rounds=5)
    assert result("league")["type"] == "failed"
    script.league("unbuilt", [{"hand_in": script.hand_in("no code", "bot.c")}, {"builtin": "random"}], rounds=5)
    assert result("unbuilt")["type"] == "failed"
    script.check("no-node", "process.stdin", "bot.js")
    assert result("no-node")["type"] == "failed" and "javascript" in result("no-node")["problem"]


def test_the_same_job_gives_the_same_league_and_a_slow_one_holds_up_no_other(lab, script):
    script.league("slow", [{"hand_in": script.hand_in(SLOW)}, {"builtin": "random"}], rounds=6000)
    drawing = {"hand_in": script.hand_in("import random\n" + SDK_BOT % "random.uniform(1, 99)")}
    for lease in ("one", "two"):
        script.league(lease, [drawing, drawing, {"builtin": "random"}], rounds=20)
    script.start_runner(lab, leagues=())
    wait_until(lambda: len(script.results) == 2)
    one, two = (script.results[lease]["record"].splitlines()[1:-1] for lease in ("one", "two"))
    numbers = json.loads(one[0])["numbers"]
    assert one == two and len(one) == 20 and numbers[0] != numbers[1]


def test_a_hand_in_that_no_machine_can_set_up_fails_its_check_and_holds_up_no_final(lab, script):
    # Unpacked, its class would have a longer path than Linux allows.
    folder = ("a" * 245 + "/") * 4
    file = zipped({f"{folder}Bot.java": f"package {'p' * 60};\npublic class {'B' * 60} {{ void main() {{}} }}"})
    for _ in range(3):
        file = zipped({f"{folder}inner.zip": file})
    script.check("deep", file, "deep.zip")
    script.start_runner(lab, "--once", **lab.only_python("javac")).ends()
    result = script.results["deep"]
    assert result["ready"] is False and "too long" in result["report"]["problem"]


def test_a_batch_job_stays_while_another_runner_is_at_work(lab, script):
    script.is_busy = True
    runner = script.start_runner(lab, "--once")
    wait_until(lambda: len(script.calls) > 4 or runner.process.poll() is not None)
    script.check("left-by-the-other", python_bot(5))
    wait_until(lambda: script.results or runner.process.poll() is not None)
    script.is_busy = False
    runner.ends()
    assert script.results["left-by-the-other"]["ready"]


def test_a_league_comes_back_through_an_outage_as_a_record_that_verifies(lab, script):
    good, broken = ({"hand_in": script.hand_in(text)} for text in (python_bot(5), "exit('no luck')"))
    script.league("first", [good, {"builtin": "level-k:k=2"}, broken, "absent", good], rounds=30)
    script.league("nobody", [broken, "absent"], rounds=30)
    script.outages = 2
    script.start_runner(lab, "--once").ends()
    played = {}
    for lease, result in script.results.items():
        (lab.folder / "record.jsonl").write_text(result["record"])
        rankings = json.loads(lab.start(GNUMBER, "verify", "record.jsonl", "--json").ends().stdout)["rankings"]
        played[lease] = [row["played"] for row in sorted(rankings, key=lambda row: row["seat"])]
    assert played == {"first": [30, 30, 0, 0, 30], "nobody": [0, 0]}
    reports = script.results["first"]["reports"]
    assert [bool(report["problem"]) for report in reports] == [False, False, True, False, False]
    assert "no luck" in reports[2]["log"] and sum(method == "GET" for method, _ in script.calls) == 2


def test_a_lost_lease_is_dropped_and_a_stopped_runner_gives_its_lease_back(lab, script):
    for lease in ("lost", "held"):
        script.league(lease, [{"hand_in": script.hand_in(SLOW)}, {"builtin": "random"}], rounds=600)
    script.lost.add("lost")
    runner = script.start_runner(lab)
    wait_until(lambda: script.calls.count(("POST", "/v1/runner/leases/held/renew")) >= 2)
    runner.process.terminate()
    runner.ends()
    assert ("DELETE", "/v1/runner/leases/held") in script.calls
    assert not any(method == "PUT" for method, _ in script.calls)


def test_a_wrong_token_ends_the_runner_with_the_fix(lab, script):
    assert "GNUMBER_RUNNER_TOKEN" in script.start_runner(lab, token="wrong").ends(1).stderr
