"""A released binary, on any system, far from its source. scripts/release unpacks or installs it."""

import io
import json
import sys
import zipfile

from harness import GNUMBER, ROOT, wait_until


def test_the_demo_ranks_twenty_bots(lab):
    rankings = json.loads(lab.start(GNUMBER, "demo", "--rounds", "100", "--json").ends().stdout)["rankings"]
    assert [row["played"] for row in rankings] == [100] * 20


def test_its_pages_are_inside_it(server):
    assert server.fetch("/assets/main.js") == (ROOT / "server/web/main.js").read_bytes()


def test_a_python_starter_misses_no_round_when_the_server_is_killed(lab, server):
    server.create("class", rounds=100, pace_ms=200, start_when_players=1, bots=["random"])
    zipfile.ZipFile(io.BytesIO(server.fetch("/v1/starters/python?league=class"))).extractall(lab.folder / "starter")
    bot = lab.start(sys.executable, next((lab.folder / "starter").rglob("bot.py")), "--name", "ada")
    before = wait_until(lambda: server.results("class"))
    server.kill()
    server.start()
    server.hurry("class")
    bot.ends()
    assert server.results("class")[: len(before)] == before
    assert server.rankings("class")["ada"]["played"] == 100


def test_sim_plays_a_command(lab):
    (lab.folder / "my bot.py").write_text("import sys\nfor line in sys.stdin:\n    print(20, flush=True)\n")
    spec = f'cmd:"{sys.executable}" "my bot.py"'
    lab.start(GNUMBER, "sim", "--bot", spec, "--bot", "random", "--rounds", "20", "--record", "league.jsonl").ends()
    lines = map(json.loads, (lab.folder / "league.jsonl").read_text().splitlines())
    assert [line["numbers"][0] for line in lines if "g" in line] == [[20]] * 20


def test_doctor_finds_python_and_a_port_that_is_taken(lab, server):
    flags = ["--http", str(server.http_port), "--tcp", "0", "--python", sys.executable]
    report = lab.start(GNUMBER, "doctor", "--public-url", "https://g.example", *flags).ends(1).stdout
    assert report.count("FAIL") == 1 and "FAIL  HTTP port" in report, report
    assert f"ok    python       {sys.version.split()[0]}" in report, report
