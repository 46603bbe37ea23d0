"""A bot as a program: its terminal, its pipes, and the cmd: protocol."""

import json
import os
import subprocess
import sys
from contextlib import closing, suppress

import pytest
from harness import PATIENCE
from scripted import FINISHED, result, round_, welcome

STEADY = "import gnumber; gnumber.main(lambda history: 10, league='main', name='ada')"

CHATTY = """
import os, random
import gnumber
print("loading", flush=True)

def choose(history):
    print("thinking")
    os.write(1, b"from C\\n")
    return history.g[-1] / 3, random.uniform(1, 2)

gnumber.main(choose)
"""


def as_cmd_bot(seed, program=CHATTY):
    turn = {"seat": 2, "seats": 3, "left_ms": 1000, "seed": seed, "settings": welcome(numbers=2)["league"]}
    turns = [{**turn, "round": 1, "g": None, "results": []}, {**turn, "round": 2, "g": 1.0, "results": [result(1)]}]
    lines = "".join(json.dumps(turn) + "\n" for turn in turns)
    env = {**os.environ, "GNUMBER_STDIO": "1"}
    command = [sys.executable, "-c", program]
    return subprocess.run(command, input=lines, env=env, text=True, capture_output=True, timeout=PATIENCE, check=True)


def test_a_cmd_bot_keeps_stdout_for_its_answers():
    done = as_cmd_bot(7)
    skipped, played = done.stdout.splitlines()
    assert skipped == "skip"
    assert float(played.split()[0]) == 1 / 3 and 1 < float(played.split()[1]) < 2
    assert all(text in done.stderr for text in ("loading", "thinking", "from C", "IndexError"))


def test_a_cmd_bot_repeats_its_play_for_a_seed():
    assert as_cmd_bot(7).stdout == as_cmd_bot(7).stdout != as_cmd_bot(8).stdout


def test_a_cmd_bot_starts_without_loading_what_it_never_needs():
    unneeded = ["argparse", "gnumber._session", "gnumber._link", "gnumber._tokens", "gnumber._wire", "gnumber._record"]
    loaded = f"sum(name in sys.modules for name in {unneeded})"
    done = as_cmd_bot(7, f"import sys, gnumber; gnumber.main(lambda history: (10 + {loaded}, 20))")
    assert [float(number) for number in done.stdout.split()] == [10, 20, 10, 20]


def bot_with_stderr(script, stderr):
    command = [sys.executable, "-c", STEADY, "--server", script.url]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr, text=True)


@pytest.mark.skipif(not hasattr(os, "set_blocking"), reason="on Windows, filling a pipe takes Python 3.12")
def test_a_full_pipe_stops_neither_play_nor_the_exit(script):
    unread, full = os.pipe()
    os.set_blocking(full, False)
    with suppress(BlockingIOError):
        while True:
            os.write(full, b".")
    os.set_blocking(full, True)
    with closing(os.fdopen(unread)), closing(os.fdopen(full, "w")):
        bot = bot_with_stderr(script, full)
        peer = script.accept()
        peer.send(welcome())
        for number in range(1, 200):
            peer.send(round_(number))
            assert peer.receive()["round"] == number
            peer.send(result(number))
        peer.send(FINISHED)
        assert "finished 1st of 3 with 1 point." in bot.communicate(timeout=PATIENCE)[0]
        assert bot.returncode == 0


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminal that Python can open")
def test_a_terminal_shows_the_round_g_and_the_rank(script):
    screen, terminal = os.openpty()
    bot = bot_with_stderr(script, terminal)
    os.close(terminal)
    peer = script.accept()
    peer.send({**welcome(), "name": "\x1b[2J\u202e"}, {**result(1), "points": [1, 0, 0]})
    shown = b""
    while b"of 3" not in shown:
        shown += os.read(screen, 4096)
    peer.send(FINISHED)
    bot.communicate(timeout=PATIENCE)
    os.close(screen)
    assert b"round 1 of 2   G = 1   2nd of 3" in shown and b"as ?[2J?." in shown
