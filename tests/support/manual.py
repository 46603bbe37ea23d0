"""The code in the manual's pages, for the tests that run it."""

import os
import re
from pathlib import Path

from harness import GNUMBER, ROOT

EXAMPLE_SERVER = re.compile(r"http://(192\.168\.1\.20|127\.0\.0\.1):6180")


def blocks(page, language, server=None):
    """A page's blocks of code, with `server` in place of the examples' address."""
    text = (ROOT / page).read_text(encoding="utf-8")
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    assert found, f"{page} has no {language}"
    return [EXAMPLE_SERVER.sub(server, block) if server else block for block in found]


def path_with_gnumber():
    return os.pathsep.join([str(Path(GNUMBER).parent), os.environ["PATH"]])
