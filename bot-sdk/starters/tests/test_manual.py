"""Runs the code in the README and in the students' pages, and follows the manual's links."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from harness import ADMIN_TOKEN, EVERY_CASE, GNUMBER, ROOT, STANDING, need, slow
from kits import download
from manual import blocks, path_with_gnumber

GUIDE = "docs/writing-a-bot.md"
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]

SHELLS = {"sh": ["bash", "-euc"], "powershell": ["pwsh", "-NoProfile", "-NonInteractive", "-Command"]}
STOP_AT_AN_ERROR = {"powershell": "$ErrorActionPreference = 'Stop'; $PSNativeCommandUseErrorActionPreference = $true\n"}


def saved_as(block):
    """The name in a first line such as "# why.py"."""
    return re.match(r"# (\w+\.py)\n", block)[1]


def is_step(block):
    """The guide's steps are no whole programs: each replaces the starter's function."""
    return block.startswith("def choose")


def run_in_shell(lab, server, shell, script, **env):
    need(SHELLS[shell][0])
    env |= {
        "PATH": path_with_gnumber(),
        "GNUMBER_SERVER": server.http,
        "PYTHONPATH": "",
        "POWERSHELL_TELEMETRY_OPTOUT": "1",
        "POWERSHELL_UPDATECHECK": "Off",
    }
    return lab.start(*SHELLS[shell], STOP_AT_AN_ERROR.get(shell, "") + script, env=env).ends()


def repository_with_the_sdk(folder):
    shutil.copytree(ROOT / "bot-sdk/python", folder / "bot-sdk/python", ignore=shutil.ignore_patterns(".*"))
    for command in ("init -q", "add .", "-c user.name=test -c user.email=test@localhost commit -qm SDK"):
        subprocess.run(["git", *command.split()], cwd=folder, check=True)
    # Older versions of pip want a host in the URL.
    return f"file://localhost{folder}"


def test_the_readmes_five_lines_end_with_her_in_the_rankings(lab, server):
    serve, script = blocks("README.md", "sh", server.http)[1].split("\n", 1)
    assert serve.startswith("gnumber serve ")
    run = run_in_shell(lab, server, "sh", script, GNUMBER_ADMIN_TOKEN=ADMIN_TOKEN)
    rankings = json.loads(run.stdout.splitlines()[-1])
    assert rankings["state"] == "finished"
    assert {row["name"]: row["played"] for row in rankings["rankings"]}["ada"] > 0


@pytest.mark.parametrize("shell", SHELLS if EVERY_CASE else ["sh"])
def test_the_guides_commands_work_in_order(lab, server, shell):
    server.create("week-1", rounds=5, start_when_players=1, bots=["random"])
    download(server, "python", lab.folder)
    # She changes her bot where the guide says so. `compare` takes far longer to find two bots equal.
    change = "\ncp better.py bot.py"
    starter = (lab.folder / "bot.py").read_text()
    last_step = [block for block in blocks(GUIDE, "python") if is_step(block)][-1]
    (lab.folder / "better.py").write_text(starter.replace("if __name__", f"{last_step}\nif __name__"))
    script = "".join(blocks(GUIDE, "sh", server.http)).replace("# then change bot.py", change)
    run = run_in_shell(lab, server, shell, script)
    assert STANDING.search(run.stdout) and "The new bot is better" in run.stdout
    assert server.rankings("week-1")["ada"]["played"] == 5


@slow
def test_the_commands_of_the_starters_page_work(lab, server):
    env = {
        "REPOSITORY": repository_with_the_sdk(lab.folder / "repository"),
        "PIP_PREFIX": str(lab.folder / "installed"),
        "PIP_NO_DEPS": "1",
    }
    run = run_in_shell(lab, server, "sh", "".join(blocks("docs/starters.md", "sh", server.http)), **env)
    assert STANDING.search(run.stdout)
    assert list(lab.folder.glob("installed/**/gnumber/py.typed"))


def test_the_plain_program_plays(lab, server):
    server.create("week-2", rounds=5, start_when_players=1, bots=["random"])
    (program,) = blocks("docs/program-bots.md", "python")
    (lab.folder / saved_as(program)).write_text(program)
    run_in_shell(lab, server, "sh", blocks("docs/program-bots.md", "sh", server.http)[0])
    assert server.rankings("week-2")["ada"]["played"] == 5


def test_the_python_programs_run(lab, server):
    server.create("week-1", rounds=5, start_when_players=1, bots=["random"])
    download(server, "python", lab.folder)
    lab.start(sys.executable, "bot.py", "--league", "week-1", "--name", "ada").ends()
    programs = blocks(GUIDE, "python", server.http) + blocks("docs/starters.md", "python", server.http)
    printed = {}
    for program in programs:
        if not is_step(program):
            name = saved_as(program)
            (lab.folder / name).write_text(program)
            run = lab.start(sys.executable, name, env={"GNUMBER": GNUMBER}).ends()
            assert run.stdout and "skipped" not in run.stderr
            printed[name] = run.stdout
    assert float(printed["why.py"]) == server.results("week-1")[2]["numbers"][1][0]
    assert STANDING.search(printed["notebook.py"])


@slow
def test_each_of_the_three_steps_climbs_at_the_default_table(lab):
    starter = (ROOT / "bot-sdk/starters/python/bot.py").read_text().split("if __name__")[0]
    steps = [block for block in blocks(GUIDE, "python") if is_step(block)]
    scores = []
    for source in [starter, *steps]:
        (lab.folder / "step.py").write_text(source + "\nimport gnumber\ngnumber.main(choose)\n")
        options = ["--table", "default", "--seed", 1, "--deadline-ms", 600_000, "--json"]
        sim = lab.start(GNUMBER, "sim", "--bot", f'cmd:"{sys.executable}" step.py', *options).ends()
        (row,) = [row for row in json.loads(sim.stdout)["rankings"] if row["name"] == "step"]
        assert row["played"] == 300
        scores.append(row["score"])
    assert scores[0] < scores[1] < scores[2] < scores[3]


@pytest.mark.parametrize("page", ["README.md", GUIDE, "docs/running-a-class.md"])
def test_a_translation_has_the_same_code(page):
    def code(page):
        return [re.sub(r" +# .*", "", block) for block in blocks(page, r"\w+")]

    assert code("README.zh.md" if page == "README.md" else page.replace("docs/", "docs/zh/")) == code(page)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_link_and_picture_leads_somewhere():
    broken = []
    for page in PAGES:
        for link in re.findall(r"\]\((?!https?://)([^)]+)\)", page.read_text(encoding="utf-8")):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []
