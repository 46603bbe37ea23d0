"""Hand-ins as students make them, compiled and played."""

import sys
from pathlib import Path

import pytest
from grading import Graded, python_bot, zipped

from harness import EVERY_CASE, GNUMBER, need

JAVA = """public class Bot {
    public static void main(String[] args) {
        var lines = new java.util.Scanner(System.in);
        for (; lines.hasNextLine(); lines.nextLine()) System.out.println(%s);
    }
}"""
CPP = """#include <iostream>
int think();
int main() { for (std::string line; getline(std::cin, line);) std::cout << think() << std::endl; }"""
RUST = 'fn main() { std::io::stdin().lines().for_each(|_| println!("%s")) }'
C_BOT = """#include <math.h>
#include <stdio.h>
volatile double square = 169;
int main() { for (int c; (c = getchar()) != EOF;) if (c == 10) { printf("%f\\n", sqrt(square)); fflush(stdout); } }"""
NUMPY_CLASSIC = """import atexit, random, sys
import numpy, statistics
assert __name__ == "__main__" and statistics.MINE and not hasattr(numpy, "mark")
numpy.mark = True
rows = int(sys.stdin.readline().split()[0])
never_closed = open("drawn", "a")
drawn = open("drawn").read().split()
assert len(set(drawn)) == len(drawn) == 2 * rows
print(random.random(), numpy.random.rand(), file=never_closed)
atexit.register(print, f"{rows + 1}\\t50")
"""
COUNTING_CLASSIC = """import os, sys
rows = int(sys.stdin.readline().split()[0])
open("starts", "a").write(".")
print(f"{10 * os.path.getsize('starts') + rows}\\t50", end="")
"""


@pytest.mark.parametrize("sandbox", [True, False])
def test_each_form_of_hand_in_plays_every_round(lab, sandbox):
    for program in ("javac", "g++", "node"):
        need(program)
    comment = "这是我的机器人程序请老师检查"
    files = {
        "packaged/Bot.java": "package edu.game;\n" + JAVA % "Tactics.NUMBER",
        "packaged/Tactics.java": f"package edu.game;\n// {comment}\nclass Tactics {{ static int NUMBER = 11; }}".encode(
            "gbk"
        ),
        "project/src/Bot.java": "\ufeff" + JAVA % 12,
        "project/test/BotTest.java": "import org.junit.Test;",
        "two-files/main.cpp": CPP,
        "two-files/think.cpp": "int think() { return 13; }",
        "nested.zip": zipped({"report.pdf": "", "code.zip": zipped({"my bot\\bot.py": python_bot(14)})}),
        "chinese.py": f"# {comment}\n{python_bot(15)}".encode("gbk"),
        "node.js": "require('readline').createInterface(process.stdin).on('line', () => console.log(16));",
        "plain.rs": RUST % 17,
        "broken.cpp": "int main() { return missing_name; }",
    }
    graded = Graded(lab, files, sandbox=sandbox)
    names = ["packaged", "project", "two-files", "nested", "chinese", "node", "plain"]
    assert graded.numbers == {name: [number] * 5 for number, name in enumerate(names, 11)}, graded.stderr
    assert list(graded.problems) == ["broken"] and "missing_name" in graded.problems["broken"]


def test_the_starters_play_unchanged_and_so_do_their_own_files_alone(lab):
    need("dotnet")
    # For the Rust starter, the runner first compiles the SDK and all that it depends on.
    languages = ["python", "javascript", "java", "c", "cpp", "csharp", *(["rust"] if EVERY_CASE else [])]
    for language in languages:
        lab.start(GNUMBER, "new", language, f"in/{language}").ends()
    alone = {"py": "python/bot.py", "mjs": "javascript/bot.mjs", "java": "java/Bot.java", "c": "c/bot.c"}
    graded = Graded(lab, {f"alone-{end}.{end}": (lab.folder / "in" / path).read_text() for end, path in alone.items()})
    assert graded.problems == {}, graded.stderr
    assert len(graded.numbers) == len(languages) + len(alone)
    assert graded.numbers["python"][0] == 20 and None not in graded.numbers["python"]
    assert all(numbers == graded.numbers["python"] for numbers in graded.numbers.values())


def test_projects_are_built_as_their_own_tools_would(lab):
    resource = 'new java.util.Scanner(Bot.class.getResourceAsStream("/n.txt")).next()'
    files = {
        "maven/src/main/java/Bot.java": JAVA % f"new Second().of({resource})",
        "maven/src/main/java/Helpers.java": "class First {}\nclass Second { String of(String n) { return n; } }",
        "maven/src/main/resources/n.txt": "11",
        "cmake/app/main.cpp": CPP,
        "cmake/lib/think.cpp": '#include "n.h"\n// Called by main() each round.\nconsteval int n() { return N; }\n'
        "int think() { return n(); }",
        "cmake/lib/include/n.h": "#define N 12",
        "cmake/tests/think_test.cpp": "#include <gtest/gtest.h>",
        "mixed/main.cpp": CPP.replace("int think();", 'extern "C" int think();'),
        "mixed/think.c": "int think(void) { int new = 17; return new; }",
        "older/main.c": C_BOT,
        "package/README.md": "python -m mine.main",
        "package/mine/__init__.py": "",
        "package/mine/main.py": python_bot("N", "from .guess import N"),
        "package/mine/guess.py": "N = 14",
        "data/src/bot.py": python_bot("open('data/n.txt').read()"),
        "data/data/n.txt": "15",
        "named.py": python_bot(16, "import getpass, pwd; assert pwd.getpwuid(os.getuid())[0] == getpass.getuser()"),
    }
    graded = Graded(lab, files)
    names = ["maven", "cmake", "older", "package", "data", "named", "mixed"]
    assert graded.numbers == {name: [number] * 5 for number, name in enumerate(names, 11)}, graded.stderr


def test_a_classic_bot_cannot_tell_that_its_libraries_were_loaded_once(lab):
    graded = Graded(lab, {"old/get_numbers.py": NUMPY_CLASSIC, "old/statistics.py": "MINE = 1"}, rounds=6)
    assert graded.problems == {}, graded.stderr
    assert graded.numbers["old"] == [1, 2, 3, 4, 5, 6]


def test_a_classic_bot_with_a_folder_of_modules_finds_numpy_loaded_and_its_objects_are_closed(lab):
    script = """import sys
assert "numpy.random" in sys.modules
sys.path.insert(0, "lib")
import model
class Last:
    def __del__(self):
        print("7\\t8")
last = Last()
"""
    graded = Graded(lab, {"old/get_numbers.py": script, "old/lib/model.py": "import numpy as np\nnp.random.rand()"})
    assert graded.numbers["old"] == [7] * 5, graded.stderr


def test_a_language_is_found_behind_links_and_stand_ins_or_its_absence_is_explained(lab):
    # As uv lays it out: a link on the PATH, to a folder that is itself a link.
    python = Path(sys._base_executable).resolve()
    (tools := lab.folder / "local/bin").mkdir(parents=True)
    (lab.folder / "minor").symlink_to(python.parent.parent)
    (tools / "python3").symlink_to(lab.folder / "minor/bin" / python.name)
    for name, line in {"javac": f'exec {need("javac")} "$@"', "node": "echo no version is set; exit 1"}.items():
        (tools / name).write_text(f"#!/bin/sh\n{line}")
        (tools / name).chmod(0o755)
    listed = lab.start(GNUMBER, "runner", "--list", env={"PATH": f"{tools}:/usr/bin:/bin"}).ends().stdout
    assert "Languages: python 3" in listed and ", java " in listed
    assert "No javascript: node does not work: no version is set" in listed


def test_a_classic_bot_keeps_its_files_for_one_league_and_no_longer(lab):
    forgetful = python_bot(5, "assert not os.path.exists('seen'); open('seen', 'w')")
    graded = Graded(lab, {"old/get_numbers.py": COUNTING_CLASSIC, "new.py": forgetful}, repeat=3)
    assert graded.numbers["old"] == [10, 21, 32, 43, 54]
    assert graded.problems == {} and graded.rows["old"]["played"] == 5


def test_a_crash_costs_one_round_and_is_told_in_the_programs_own_words(lab):
    shaky = python_bot(5, "import json", "assert json.loads(line)['round'] != 2, 'my own words'")
    classic = "import sys\nassert sys.stdin.read(1) != '2', 'classic words'\nprint('6\\t7')"
    graded = Graded(lab, {"shaky.py": shaky, "old/get_numbers.py": classic})
    assert graded.numbers == {"shaky": [5, None, 5, 5, 5], "old": [6, 6, None, 6, 6]}
    assert "my own words" in graded.problems["shaky"] and "shaky | AssertionError" in graded.stderr
    assert "classic words" in graded.problems["old"]


def test_a_platforms_zipped_download_gives_one_entry_to_a_student(lab):
    files = {
        "lindqvistida_311_88001_Bot-1.java": JAVA % 11,
        "okaforben_LATE_312_88002_bot.py": python_bot("NUMBER", "from tactics import NUMBER"),
        "okaforben_LATE_312_88003_tactics.py": "NUMBER = 12",
    }
    (lab.folder / "download.zip").write_bytes(zipped(files))
    graded = Graded(lab, {}, source="download.zip")
    assert graded.numbers == {"lindqvistida": [11] * 5, "okaforben": [12] * 5} and graded.problems == {}
