"""The SDK in a wheel. BOT_PYTHON names the Python that has the wheel, unless it is this one."""

import os
import sys


def test_an_installed_sdk_plays(lab, server):
    server.create("class", rounds=10, start_when_players=1)
    bot = "import gnumber; gnumber.main(lambda history: 20, league='class', name='ada')"
    lab.start(os.environ.get("BOT_PYTHON", sys.executable), "-c", bot, "--server", server.tcp).ends()
    assert server.rankings("class")["ada"]["played"] == 10
