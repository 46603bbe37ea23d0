"""The SDK with Optuna and pandas."""

import re
import sys

import pandas
import pytest
from harness import GNUMBER, ROOT

import gnumber


@pytest.mark.parametrize("numbers", [1, 2])
def test_a_games_rows_are_its_csv_export(lab, numbers):
    for name in ("league.jsonl", "league.csv"):
        lab.start(GNUMBER, "sim", "--field", "class", "--rounds", 5, "--numbers", numbers, "--record", name).ends()
    exported = pandas.read_csv(lab.folder / "league.csv")
    rows = gnumber.load(lab.folder / "league.jsonl").rows()
    pandas.testing.assert_frame_equal(pandas.DataFrame(rows), exported, rtol=1e-12, atol=0)


def test_the_tuning_example_runs(lab):
    run = lab.start(sys.executable, ROOT / "bot-sdk/python/examples/tune.py", "--trials", 3, "--leagues", 2).ends()
    assert re.search(r"Best parameters: .*window.*multiple.*\nIn new leagues: A mean of [1-9]", run.stdout)
