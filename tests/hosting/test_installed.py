"""An installed binary, far from its source. scripts/releasing/package builds it, and the student's bot."""

import io
import json
import os
import sys
import zipfile

from harness import GNUMBER, ROOT


def test_the_demo_runs(lab):
    rankings = json.loads(lab.start(GNUMBER, "demo", "--rounds", "30", "--json").ends().stdout)["rankings"]
    assert {row["played"] for row in rankings} == {30}


def test_every_page_is_inside_it(server):
    web = ROOT / "server/web"
    page = server.fetch("/").decode()
    assert '<html lang="en">' in page and "/assets/main.js" in page
    for file in web.rglob("*.*"):
        if file.name != "package.json":
            assert server.fetch(f"/assets/{file.relative_to(web)}") == file.read_bytes()
    assert b"swagger" in server.fetch("/docs/swagger-ui-bundle.js").lower()


def test_it_serves_every_starter_and_one_plays(lab, server):
    server.create("class", rounds=10, start_when_players=1)
    bots = {"python": "bot.py", "rust": "main.rs", "javascript": "bot.mjs", "java": "Bot.java", "cpp": "bot.cpp"}
    for language, bot in bots.items():
        zipfile.ZipFile(io.BytesIO(server.fetch(f"/v1/starters/{language}?league=class"))).extractall(
            lab.folder / language
        )
        assert list((lab.folder / language).rglob(bot))
    lab.start(sys.executable, next((lab.folder / "python").rglob("bot.py")), "--name", "ada").ends()
    assert server.rankings("class")["ada"]["played"] == 10


def test_a_students_own_crate_plays(lab, server):
    server.create("class", rounds=10, start_when_players=1)
    lab.start(os.environ["STUDENT"], server.http, "class").ends()
    assert server.rankings("class")["ada"]["played"] == 10
