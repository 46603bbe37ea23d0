"""Runs the code in docs/writing-a-bot.md."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import fmean

import pytest
from harness import GNUMBER, ROOT, STANDING, need

MANUAL = (ROOT / "docs/writing-a-bot.md").read_text(encoding="utf-8")
EXAMPLE_SERVER = "http://192.168.1.20:6180"

SHELLS = {"sh": ["bash", "-euc"], "powershell": ["pwsh", "-NoProfile", "-NonInteractive", "-Command"]}
STOP_AT_AN_ERROR = {"powershell": "$ErrorActionPreference = 'Stop'; $PSNativeCommandUseErrorActionPreference = $true\n"}


def blocks(language, server):
    found = re.findall(rf"^```{language}\n(.*?)^```", MANUAL, re.DOTALL | re.MULTILINE)
    assert found
    return [block.replace(EXAMPLE_SERVER, server.http) for block in found]


def saved_as(block):
    """The name in a first line such as "# bot.py"."""
    return re.match(r"# (\w+\.py)\n", block)[1]


def repository_with_the_sdk(folder):
    shutil.copytree(ROOT / "bot-sdk/python", folder / "bot-sdk/python", ignore=shutil.ignore_patterns(".*"))
    for command in ("init -q", "add .", "-c user.name=test -c user.email=test@localhost commit -qm SDK"):
        subprocess.run(["git", *command.split()], cwd=folder, check=True)
    # Older versions of pip want a host in the URL.
    return f"file://localhost{folder}"


@pytest.mark.parametrize("shell", SHELLS)
def test_the_commands_work_in_order(lab, server, shell):
    need(SHELLS[shell][0])
    server.create("week-1", rounds=5, start_when_players=1, bots=["random"])
    server.create("week-2", rounds=5, start_when_players=1, bots=["random"])
    folder = lab.folder / "my-bot"
    folder.mkdir()
    for block in blocks("python", server):
        if saved_as(block) != "bot.py":
            (folder / saved_as(block)).write_text(block)
    env = {
        "PATH": os.pathsep.join([str(Path(GNUMBER).parent), os.environ["PATH"]]),
        "PYTHONPATH": "",
        "REPOSITORY": repository_with_the_sdk(lab.folder / "repository"),
        "PIP_PREFIX": str(lab.folder / "installed"),
        "PIP_NO_DEPS": "1",
        "POWERSHELL_TELEMETRY_OPTOUT": "1",
        "POWERSHELL_UPDATECHECK": "Off",
    }
    script = STOP_AT_AN_ERROR.get(shell, "") + "".join(blocks(shell, server))
    run = lab.start(*SHELLS[shell], script, env=env).ends()
    assert STANDING.search(run.stdout)
    assert server.rankings("week-1")["ada"]["played"] == server.rankings("week-2")["ada"]["played"] == 5
    assert list(lab.folder.glob("installed/**/gnumber/py.typed"))


def test_the_python_programs_play(lab, server):
    for block in blocks("python", server):
        if "import gnumber" in block or "gymnasium" in block:
            (lab.folder / saved_as(block)).write_text(block)
            run = lab.start(sys.executable, saved_as(block)).ends()
            assert STANDING.search(run.stdout) and "skipped" not in run.stderr


def in_a_class(lab, source):
    """The mean rank of 21 and the mean score of a `choose`, over four seeded classes."""
    (lab.folder / "step.py").write_text(source.split("gnumber.main(")[0] + "\nimport gnumber\ngnumber.main(choose)\n")
    rows = []
    for seed in range(1, 5):
        options = ["--field", "class", "--rounds", 500, "--seed", seed, "--deadline-ms", 600_000, "--json"]
        sim = lab.start(GNUMBER, "sim", "--bot", f'cmd:"{sys.executable}" step.py', *options).ends()
        rows += [row for row in json.loads(sim.stdout)["rankings"] if row["name"] == "step"]
    assert [row["played"] for row in rows] == [500] * 4
    return fmean(row["rank"] for row in rows), fmean(row["score"] for row in rows)


def test_each_of_the_three_steps_climbs_as_far_as_it_claims(lab):
    starter = (ROOT / "bot-sdk/starters/python/bot.py").read_text().split("if __name__")[0]
    steps = re.findall(r"^```python\n(# bot.py\n.*?)^```", MANUAL, re.DOTALL | re.MULTILINE)
    ranks, scores = zip(*(in_a_class(lab, source) for source in [starter, *steps]))
    assert scores[0] < scores[1] < scores[2] < scores[3]
    assert ranks[0] > 14 and 7 < ranks[1] <= 14 and ranks[2] <= 7 and ranks[3] <= 4
