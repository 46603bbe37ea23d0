"""`gnumber compare` with files and folders, at the table of a contest on a real server."""

import json

import pytest
from grading import python_bot, write

from harness import GNUMBER, Server


@pytest.mark.parametrize("flags", [[], ["--sandbox"]])
def test_a_starters_folder_beats_a_file_at_her_contests_table(lab, flags):
    server = Server(lab)
    server.fetch("/v1/contests", {"id": "final", "min_seats": 5, "league": {"rounds": 30, "factor": 0.5}})
    lab.start(GNUMBER, "new", "python", "mine").ends()
    write(lab.folder, {"old.py": python_bot("99")})
    table = ["--table", f"{server.http}/contests/final"]
    answer = json.loads(lab.start(GNUMBER, "compare", "old.py", "mine", *table, *flags, "--json").ends().stdout)
    assert (answer["verdict"], answer["old"]) == ("better", 0)
    assert (answer["seats"], answer["settings"]["factor"]) == (5, 0.5)


def test_a_file_that_cannot_play_gets_its_error_and_no_verdict(lab):
    write(lab.folder, {"next.py": python_bot("undefined_name")})
    failed = lab.start(GNUMBER, "compare", "last", "next.py").ends(1)
    assert "undefined_name" in failed.stderr and "next.py cannot play" in failed.stderr
    assert not failed.stdout
