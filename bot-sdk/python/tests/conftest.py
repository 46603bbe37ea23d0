from contextlib import closing

import pytest
from harness import lab, server
from scripted import Script

__all__ = ["lab", "script", "server"]


@pytest.fixture
def script(lab):
    with closing(Script()) as script:
        yield script
