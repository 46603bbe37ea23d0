"""Runs the code in docs/writing-a-bot.md."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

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
