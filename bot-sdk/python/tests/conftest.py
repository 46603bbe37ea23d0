from contextlib import closing

import pytest
from harness import GNUMBER, lab, server
from scripted import Script

__all__ = ["lab", "script", "server"]


@pytest.fixture(autouse=True)
def command_under_test(monkeypatch):
    monkeypatch.setenv("GNUMBER", GNUMBER)


@pytest.fixture
def script(lab):
    with closing(Script()) as script:
        yield script
