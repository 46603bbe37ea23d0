from contextlib import closing

import pytest

from cluster import Cluster
from harness import lab, server

__all__ = ["cluster", "lab", "server"]


@pytest.fixture(scope="session")
def cluster():
    with closing(Cluster()) as cluster:
        yield cluster
