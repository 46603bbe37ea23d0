import pytest

from harness import lab, need  # noqa: F401


@pytest.fixture(autouse=True)
def bubblewrap():
    need("bwrap")
