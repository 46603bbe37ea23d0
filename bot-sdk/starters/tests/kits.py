"""Builds each starter."""

import functools
import io
import json
import subprocess
import sys
import urllib.request
import zipfile
from collections import namedtuple
from pathlib import Path

import pytest
from harness import GNUMBER, ROOT, need, slow

UTF_8 = {"LC_ALL": "C.UTF-8"}
# In a run of seconds, Java's optimiser costs more than it saves.
BRIEF_JAVA = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
JAVAC = ["javac", *(f"-J{option}" for option in BRIEF_JAVA)]

# `opening` is the code that answers round 1, and `failing` is that code gone wrong.
Kit = namedtuple("Kit", "file build run opening failing")
KITS = {
    "python": Kit("bot.py", [], [sys.executable, "bot.py"], "return 20", "return history.g[0]"),
    "javascript": Kit("bot.mjs", [], ["node", "bot.mjs"], "return 20", "return history.results[0].g"),
    "java": Kit(
        "Bot.java",
        [*JAVAC, "--release", "11", "-Xlint:all", "-Werror", "Bot.java"],
        ["java", *BRIEF_JAVA, "Bot"],
        "{20}",
        "{history.g.get(0)}",
    ),
    "cpp": Kit(
        "bot.cpp",
        ["g++", "-std=c++11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "bot.cpp", "-o", "bot"],
        ["./bot"],
        "return {20}",
        "return {history.g.at(0)}",
    ),
    "rust": Kit(
        "src/main.rs",
        ["clippy-driver", "--edition=2024", "--deny=warnings", "src/main.rs", "-o", "bot"],
        ["./bot"],
        "Move::One(20.0)",
        "Move::One(f64::NAN)",
    ),
}

# For a case that is tried in one language after another. Java is slow to start, and the tests of all together play it.
LANGUAGES = [pytest.param(language, marks=[slow] if language == "java" else []) for language in KITS]

# Python and C++ take up the user's locale only when the program asks, as a student's may.
ADOPT_LOCALE = {
    "python": ("import gnumber\n", "import gnumber, locale\nlocale.setlocale(locale.LC_ALL, '')\n"),
    "cpp": ("    return gnumber::run", '    std::locale::global(std::locale(""));\n    return gnumber::run'),
}


def fixture(name):
    return json.loads((ROOT / f"bot-sdk/fixtures/{name}.json").read_text(encoding="utf-8"))


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@functools.cache
def compiled_sdk():
    """Links the Rust starter with the SDK that scripts/test has compiled. With EVERY_CASE, cargo builds it too."""
    command = ["cargo", "test", "--workspace", "--locked", "--no-run", "--message-format=json"]
    messages = map(json.loads, subprocess.check_output(command, cwd=ROOT, stderr=subprocess.DEVNULL).splitlines())
    files = [Path(file) for message in messages for file in message.get("filenames", [])]
    (library,) = (file for file in files if file.match("libgnumber_sdk-*.rlib"))
    return [f"--extern=gnumber_sdk={library}", f"-Ldependency={library.parent}"]


def build(language, folder):
    if command := KITS[language].build:
        need(command[0])
        libraries = compiled_sdk() if language == "rust" else []
        done = subprocess.run([*command, *libraries], cwd=folder, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")


@pytest.fixture(scope="session")
def starter(tmp_path_factory):
    """Gives a language's folder, which is built when a test first needs it."""

    @functools.cache
    def starter(language):
        folder = tmp_path_factory.mktemp("starters") / f"my {language} bot"
        subprocess.run([GNUMBER, "new", language, folder], check=True)
        if language in ADOPT_LOCALE:
            edit(folder / KITS[language].file, *ADOPT_LOCALE[language])
        build(language, folder)
        return folder

    return starter


@pytest.fixture(scope="session")
def decimal_comma(tmp_path_factory):
    locales = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", locales / "de_DE.UTF-8"], check=True)
    env = {"LOCPATH": str(locales), "LC_ALL": "de_DE.UTF-8", "JAVA_TOOL_OPTIONS": "-Duser.language=de"}
    assert subprocess.check_output(["/usr/bin/printf", "%.1f", "1"], env=env) == b"1,0"
    return env


def address_for(server, language):
    return server.tcp if language == "cpp" else server.http


@pytest.fixture
def start(lab, server, starter):
    def start(language, *options, env=None):
        url = address_for(server, language)
        return lab.start(*KITS[language].run, "--server", url, *options, cwd=starter(language), env=env)

    return start


def assert_played_every_round(server, league, name, numbers=1):
    """The starter's own formula, which comes out right only if it knew the last round and lost no digit."""
    seat, results = server.rankings(league)[name]["seat"], server.results(league)
    assert len(results) == server.call(f"/{league}")["rounds"]
    for index, result in enumerate(results):
        expected = max(0.618 * results[index - 1]["g"], 0.000001) if index else 20
        assert result["numbers"][seat] == [expected] * numbers, (name, result["round"])


def download(server, language, folder, query="", token=None, lang="en"):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    headers["Accept-Language"] = lang
    request = urllib.request.Request(f"{server.http}/v1/starters/{language}{query}", headers=headers)
    with urllib.request.urlopen(request) as response:
        zipfile.ZipFile(io.BytesIO(response.read())).extractall(folder)
    return folder
