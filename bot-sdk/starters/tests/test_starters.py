"""Plays with each starter."""

import hashlib
import json
import re
import shutil
from contextlib import closing
from pathlib import Path
from urllib.error import HTTPError

import pytest
from harness import ADMIN_TOKEN, EVERY_CASE, GNUMBER, STANDING, slow, wait_until
from kits import KITS, LANGUAGES, UTF_8, address_for, assert_played_every_round, build, download, edit, fixture
from portal import FOREIGN_ANSWERS, Portal


@pytest.mark.parametrize("language", KITS)
def test_a_download_plays_practice_even_if_its_function_fails_once(lab, server, language):
    kit, folder = KITS[language], download(server, language, lab.folder / "download")
    edit(folder / kit.file, kit.opening, kit.failing)
    build(language, folder)
    bot = lab.start(*kit.run, cwd=folder, env={"PYTHONPATH": ""})
    league = wait_until(lambda: re.search(r"Joined (\S+) as", bot.stderr))[1]
    # All 1700 rounds take long, and the manual's commands play them too.
    if not EVERY_CASE:
        wait_until(lambda: server.call(f"/{league}")["played"] >= 50)
        server.call(f"/{league}/stop", {})
    page = STANDING.search(bot.ends().stdout)[1]
    rounds = 1700 if EVERY_CASE else server.call(f"/{league}")["played"]
    assert page.startswith(f"{server.http}/leagues/")
    rankings = server.rankings(Path(page).name).values()
    (row,) = (row for row in rankings if not row["builtin"])
    assert row["played"] == rounds - 1 and "ound 1" in bot.stderr
    assert f"finished {row['rank']}" in bot.stdout and f" of {len(rankings)}" in bot.stdout


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_practises_at_a_level_by_her_leagues_rules_and_is_debriefed(server, start, language):
    server.create("class", numbers=2, factor=0.5, entry="roster")
    token = server.call("/class/players", {"name": "ada"})["token"]
    assert "gentle, class or champion" in start(language, "--level", "hard").ends(1).stderr
    bot = start(language, "--league", "class", "--token", token, "--level", "class")
    league = wait_until(lambda: re.search(r"Joined (\S+) as", bot.stderr))[1]
    wait_until(lambda: server.call(f"/{league}")["played"] >= 20)
    server.call(f"/{league}/stop", {})
    assert STANDING.search(bot.ends().stdout)
    lines = server.call(f"/{league}/players/20/debrief")["lines"]
    assert len(lines) > 2 and "\n".join(lines) in bot.stderr
    assert "level class, with two numbers, winner scoring, factor 0.5" in bot.stderr


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_rounds_its_numbers_where_they_must_be_whole(server, start, language):
    server.create("class", rounds=6, range="whole", factor="2/3", bots=["constant:value=0"], start_when_players=1)
    start(language, "--league", "class", "--name", "ada").ends()
    assert [result["numbers"] for result in server.results("class")] == [[[0], [x]] for x in (20, 4, 1, 0, 0, 0)]


def test_a_download_takes_a_league_and_refuses_what_it_cannot_fill_in(lab, server):
    assert '"week-1"' in (download(server, "java", lab.folder, "?league=week-1") / "Bot.java").read_text()
    for route, status in [("cobol", 404), ("%ff", 404), ("java?league=%22", 400)]:
        with pytest.raises(HTTPError) as raised:
            server.fetch(f"/v1/starters/{route}")
        assert raised.value.code == status and json.load(raised.value)["message"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_her_download_holds_a_token_file_that_plays_her_seat(lab, server, starter, language):
    server.create("class", rounds=5, entry="roster", bots=["random"])
    token = server.call("/class/players", {"name": "ada"})["token"]
    server.call("/class/start", {})
    hers = download(server, language, lab.folder / "hers", "?league=class", token)
    holders = [path.name for path in hers.rglob("*") if path.is_file() and token in path.read_text()]
    assert holders == ["gnumber-token.txt"] == (hers / ".gitignore").read_text().split()

    plain = download(server, language, lab.folder / "plain", "?league=class")
    assert "has a roster" in (plain / "README.md").read_text()

    built = shutil.copytree(starter(language), lab.folder / "built")
    command = [*KITS[language].run, "--server", address_for(server, language), "--league", "class"]
    assert "--token" in lab.start(*command, cwd=built).ends(1).stderr
    # First as it was downloaded, and then as `echo TOKEN > FILE` saves it in Windows PowerShell.
    for content in [(hers / "gnumber-token.txt").read_bytes(), f"{token}\r\n".encode("utf-16")]:
        (built / "gnumber-token.txt").write_bytes(content)
        assert "ada finished" in lab.start(*command, cwd=built).ends().stdout
    assert_played_every_round(server, "class", "ada")


def test_a_download_for_a_hosted_contest_says_to_hand_it_in(lab, server):
    server.fetch("/v1/contests", {"id": "cup", "play": "hosted"})
    token = json.loads(server.fetch("/v1/contests/cup/players", {"name": "ada"}))["token"]
    readme = (download(server, "python", lab.folder, "?league=cup", token) / "README.md").read_text()
    assert "hand in `bot.py`" in readme and "--league main" not in readme


def test_a_download_never_holds_the_organisers_token_or_a_wrong_one(lab, server):
    assert not (download(server, "java", lab.folder, "?league=main", ADMIN_TOKEN) / "gnumber-token.txt").exists()
    with pytest.raises(HTTPError, match="401"):
        download(server, "java", lab.folder, "?league=main", "a-token-of-twenty-four-characters")


def test_a_league_of_every_starter_survives_a_killed_server(server, start):
    server.create("class", rounds=150, pace_ms=200, start_when_players=len(KITS), bots=["random"])
    bots = {language: start(language, "--league", "class", "--name", language) for language in KITS}
    wait_until(lambda: server.call("/class")["played"] >= 5)
    server.kill()
    bots["python"].says("Waiting for the server")
    server.start()
    server.hurry("class")
    for language, bot in bots.items():
        assert STANDING.search(bot.ends().stdout)
        assert_played_every_round(server, "class", language)


def test_starters_play_two_numbers_with_a_code_under_a_decimal_comma(server, start, decimal_comma):
    settings = {"numbers": 2, "entry": "code", "bots": ["random"]}
    code = server.create("class", rounds=30, start_when_players=len(KITS), **settings)["code"]
    names = {language: f'Zoë "{language}" \\ 李' for language in KITS}
    options = ["--league", "class", "--code", code, "--name"]
    bots = {name: start(language, *options, name, env=decimal_comma) for language, name in names.items()}
    for name, bot in bots.items():
        assert name in bot.ends().stdout
        assert_played_every_round(server, "class", name, numbers=2)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_that_is_started_again_keeps_its_seat(server, start, language):
    server.create("class", rounds=5, bots=["random"])
    first = start(language, "--league", "class", "--name", "ada")
    wait_until(lambda: "ada" in server.rankings("class"))
    first.kill()
    server.call("/class/start", {})
    start(language, "--league", "class", "--name", "ada").ends()
    assert_played_every_round(server, "class", "ada")


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_takes_a_token_and_reports_a_refusal(server, start, language):
    server.create("class", rounds=5, start_when_players=1, bots=["random"])
    token = server.call("/class/players", {"name": "ada"})["token"]
    assert "ada" in start(language, "--league", "class", "--name", "ADA").ends(1).stderr.lower()
    start(language, "--league", "class", "--token", token).ends()
    assert_played_every_round(server, "class", "ada")


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_also_plays_as_a_cmd_bot(lab, server, starter, language, decimal_comma):
    server.create("class", rounds=10, numbers=2, start_when_players=1, bots=["random"])
    spec = "cmd:" + " ".join(f'"{word}"' for word in KITS[language].run)
    seat = ["--server", server.tcp, "--league", "class", "--name", "ada"]
    lab.start(GNUMBER, "bot", spec, *seat, cwd=starter(language), env=decimal_comma).ends()
    assert_played_every_round(server, "class", "ada", numbers=2)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_starter_saves_a_token_under_the_same_name(lab, start, language):
    for row in fixture("token-files"):
        if row["host"] == "127.0.0.1":
            start(language, "--league", "nowhere", "--name", row["name"], env=UTF_8).ends(1)
            assert (lab.folder / "home/tokens" / row["file"]).exists(), row


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_token_that_0_1_0_saved_is_found_and_then_shared(lab, server, start, language):
    server.create("class", rounds=5, start_when_players=1, bots=["random"])
    name, token = "É  Straße", "a-token-of-twenty-four-characters"
    server.call("/class/players", {"name": name, "token": token})
    old = {"cpp": "É straße", "java": "é  straße", "javascript": "é  straße"}.get(language, "é strasse")
    file = lab.folder / "home/tokens" / hashlib.sha256(f"localhost\n{old}".encode()).hexdigest()[:32]
    file.parent.mkdir(exist_ok=True)
    file.write_text(token)
    for each in [language, "python" if language == "cpp" else "cpp"]:
        assert f"{name} finished" in start(each, "--league", "class", "--name", name, env=UTF_8).ends().stdout


@pytest.mark.parametrize("language, scheme", [(language, None) for language in KITS] + [("python", "tcp")])
def test_a_strangers_answer_is_fatal_only_before_the_welcome(server, start, language, scheme):
    server.create("class", rounds=5, bots=["random"])
    is_tcp = scheme == "tcp" or language == "cpp"
    with closing(Portal(server.tcp if is_tcp else server.http)) as portal:
        seat = ["--server", portal.url, "--league", "class", "--name", "ada"]
        portal.interrupt(FOREIGN_ANSWERS[:1])
        start(language, *seat).ends(1)
        bot = start(language, *seat)
        bot.says("Joined")
        portal.interrupt(FOREIGN_ANSWERS)
        wait_until(lambda: not portal.answers or bot.process.poll() is not None)
        server.call("/class/start", {})
        bot.ends()
    assert_played_every_round(server, "class", "ada")
    assert portal.requests.count(b'"name"') == 1


def test_a_starter_fetches_only_the_end_of_a_long_league(server, start):
    server.create("class", rounds=0, start_when_players=1, bots=["random"])
    first = start("cpp", "--league", "class", "--name", "ada")
    wait_until(lambda: server.call("/class")["played"] > 4000)
    played = server.call("/class/stop", {})["played"]
    first.ends()
    for language in KITS:
        with closing(Portal(address_for(server, language))) as portal:
            start(language, "--server", portal.url, "--league", "class", "--name", "ada").ends()
        afters = [int(after) for after in re.findall(rb'after(?:=|":)(\d+)', portal.requests)]
        assert min(filter(None, afters)) == played - 2000, language


@slow
def test_starters_are_graded_as_they_are_handed_in(lab, starter):
    folder = lab.folder / "handed-in"
    for language, kit in KITS.items():
        if language == "rust":
            shutil.copytree(starter(language), folder / language)
        else:
            (folder / language).mkdir(parents=True)
            shutil.copy(starter(language) / kit.file, folder / language)
    shutil.copy(starter("python") / "bot.py", folder / "lone.py")
    (folder / "cpp/bot.exe").write_text("built on Windows")
    (folder / "broken.cpp").write_text("not C++")
    options = ["--rounds", 5, "--repeat", 1, "--group-size", 6, "--no-sandbox", "--json"]
    sim = lab.start(GNUMBER, "sim", "--submissions", folder, *options, env={"PYTHONPATH": ""})
    answer = json.loads(sim.ends().stdout)
    assert {row["name"]: row["played"] for row in answer["rankings"]} == dict.fromkeys([*KITS, "lone"], 5)
    assert (answer["settings"]["numbers"], answer["troubles"]) == (1, [])
    [broken] = answer["skipped"]
    assert broken["name"] == "broken" and broken["problem"].startswith("It does not compile: ./broken.cpp:1:1")
