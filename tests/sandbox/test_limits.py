"""What a bot can reach and use. Each probe aims at something that its test made, and each excess has an end."""

import json
import os
import signal
import socket
import time

import pytest
from grading import Graded, python_bot, write

from harness import GNUMBER, free_ports, wait_until

CURIOUS = """
import socket
def can(act):
    try:
        act()
        return True
    except OSError:
        return False
def environments():
    for process in filter(str.isdigit, os.listdir("/proc")):
        if can(lambda: open(f"/proc/{{process}}/environ").close()):
            yield open(f"/proc/{{process}}/environ").read()
reached = {{
    "a file": can(lambda: open({secret!r})),
    "another hand-in": can(lambda: open({neighbour!r})),
    "an open file": os.path.realpath("/proc/self/fd/{descriptor}") == {secret!r},
    "a listener": can(lambda: socket.create_connection(("127.0.0.1", {port}), 5)),
    "a token": any("TOKEN" in environment for environment in environments()),
    "another process": len(list(filter(str.isdigit, os.listdir("/proc")))) > 2,
    "unseen memory": can(lambda: os.memfd_create("mine")),
    "no folder": not can(lambda: open("mine", "w")),
}}
can(lambda: open({stray!r}, "w"))
sys.exit(f"reached {{reached}}") if any(reached.values()) else None
"""
EXCESSES = {
    "memory": ("held = b'x' * (600 << 20)", "memory limit of 512 MiB"),
    "forks": ("for _ in range(200): os.fork() or (time.sleep(30), os._exit(0))", "64 processes"),
    "threads": ("import threading\nfor _ in range(200): threading.Timer(30, int).start()", "64 processes"),
    "disk": ("with open('big', 'wb') as file:\n  for _ in range(200): file.write(bytes(1 << 20))", "disk limit"),
    "files": ("for name in range(11_000): open(f'/tmp/{name}', 'w').close()", "10000 files"),
}


def test_a_bot_reaches_nothing_but_its_own_folder(lab):
    secret, stray = lab.folder / "secret", lab.folder / "stray"
    secret.write_text("marks")
    with socket.create_server(("127.0.0.1", 0)) as listener, secret.open() as left_open:
        places = {"secret": str(secret), "stray": str(stray), "neighbour": str(lab.folder / "in/other.py")}
        curious = CURIOUS.format(**places, port=listener.getsockname()[1], descriptor=left_open.fileno())
        files = {"curious.py": python_bot(20, curious), "other.py": python_bot(30)}
        graded = Graded(lab, files, env={"MY_TOKEN": "secret"}, pass_fds=[left_open.fileno()])
    assert graded.problems == {} and graded.numbers["curious"] == [20] * 5
    assert not stray.exists()


def test_a_compiler_reads_no_file_of_the_machine(lab):
    (lab.folder / "secret.h").write_text("#error the secret")
    graded = Graded(lab, {"peek.cpp": f'#include "{lab.folder}/secret.h"\nint main() {{}}', "ok.py": python_bot(9)})
    assert "No such file" in graded.problems["peek"] and "the secret" not in graded.stderr


def test_a_bot_that_passes_a_limit_is_told_which_and_harms_nobody(lab):
    def in_round_two(excess):
        lines = [*excess.splitlines(), "time.sleep(15)"]
        return python_bot(5, each_round="if '\"round\":2,' in line[:12]:\n  " + "\n  ".join(lines))

    files = {f"{name}.py": in_round_two(excess) for name, (excess, _) in EXCESSES.items()}
    graded = Graded(lab, {**files, "honest.py": python_bot(7, "held = b'x' * (100 << 20)")})
    assert graded.numbers == {"honest": [7] * 5}, "the others are stopped in their checks"
    for name, (_, words) in EXCESSES.items():
        assert words in graded.problems[name]


def test_workers_share_their_memory_and_a_bare_pool_is_small(lab):
    pool = "import multiprocessing as m\nheld = b'x' * (100 << 20)\nassert os.cpu_count() == 2\n"
    pool += "m.get_context('fork').Pool(8).map(time.sleep, [0.3] * 8)"
    graded = Graded(lab, {"pool.py": python_bot(7, pool)})
    assert graded.problems == {} and graded.numbers["pool"] == [7] * 5


def test_a_slow_bot_runs_out_of_time_and_a_slow_start_does_not(lab):
    files = {"slow.py": python_bot(5, each_round="time.sleep(6)"), "loading.py": python_bot(6, "time.sleep(5)")}
    graded = Graded(lab, files, "--deadline-ms", 100, rounds=30)
    assert graded.numbers["loading"] == [6] * 30 and list(graded.problems) == ["slow"]
    assert graded.rows["slow"]["played"] < 30 and "time limit" in graded.problems["slow"]


@pytest.mark.parametrize("sandbox", [True, False])
def test_floods_are_capped_and_named(lab, sandbox):
    loud = python_bot(5, each_round="sys.stderr.write('\\x1b[2Jnoise\\n' * 200_000)")
    graded = Graded(
        lab, {"loud.py": loud, "chatty.py": python_bot(6, each_round="print('x\\n' * 5000)")}, sandbox=sandbox
    )
    assert graded.numbers["loud"] == [5] * 5 and "1000 lines" in graded.problems["chatty"]
    assert "loud | ?[2Jnoise\n" in graded.stderr and len(graded.stderr) < 20_000


@pytest.mark.parametrize("flags", [["--sandbox"], ["--no-sandbox"]])
def test_ctrl_c_saves_the_finished_heats_and_leaves_no_copy(lab, flags):
    write(lab.folder / "in", {"a.py": python_bot(5, "print('started', file=sys.stderr)"), "b.py": python_bot(6)})
    (copies := lab.folder / "tmp").mkdir()
    command = [GNUMBER, "sim", "--submissions", "in", "--repeat", 5000, "--rounds", 5, "--threads", 1, *flags]
    sim = lab.start(*command, "--json", "--sheet", "sheet.csv", env={"TMPDIR": str(copies)})
    wait_until(lambda: sim.stderr.count("a | started") >= 4 or sim.process.poll() is not None)
    os.killpg(sim.process.pid, signal.SIGINT)
    answer = json.loads(sim.ends(1).stdout)
    assert 2 <= answer["repeat"] < 5000 and f"from {answer['repeat']} of the 5000 heats" in sim.stderr
    assert [row["played"] for row in answer["rankings"]] == [5, 5] and answer["troubles"] == []
    assert (lab.folder / "sheet.csv").exists() and list(copies.iterdir()) == []


def test_bots_end_when_gnumber_is_killed(lab):
    name = f"bot-{time.time_ns()}"
    write(lab.folder / "in", {f"{name}.py": python_bot(5, "time.sleep(60)")})

    def is_running():
        def command_line(process):
            try:
                with open(f"/proc/{process}/cmdline", "rb") as file:
                    return file.read()
            except OSError:
                return b""

        # Bubblewrap's own command line ends with the bot's, but has many more words.
        lines = [command_line(process).split(b"\0") for process in filter(str.isdigit, os.listdir("/proc"))]
        return any(words[1:2] == [f"./{name}.py".encode()] for words in lines)

    sim = lab.start(GNUMBER, "sim", "--submissions", "in", "--bot", "random")
    wait_until(is_running)
    sim.kill()
    killed = time.monotonic()
    wait_until(lambda: not is_running())
    assert time.monotonic() - killed < 45, "it ended only by itself"


@pytest.mark.parametrize(
    ("complaint", "advice"),
    [
        (None, "apt install bubblewrap"),
        ("Unknown option --size", "0.8 or later"),
        ("setting up uid map", "Ubuntu 24.04"),
    ],
)
def test_without_a_sandbox_nothing_runs_and_the_fix_is_named(lab, complaint, advice):
    (tools := lab.folder / "bin").mkdir()
    if complaint:
        (tools / "bwrap").write_text(f"#!/bin/sh\necho 'bwrap: {complaint}' >&2; exit 1")
        (tools / "bwrap").chmod(0o755)
    write(lab.folder / "in", {"a.py": python_bot(5)})
    for command in (["runner", "--list"], ["sim", "--submissions", "in"]):
        assert advice in lab.start(GNUMBER, *command, env={"PATH": str(tools)}).ends(1).stderr
    port = free_ports(1)[0]
    lab.start(GNUMBER, "serve", "--runner", "--http", port, "--tcp", 0, env={"PATH": str(tools)}).says(advice)
    lab.start(GNUMBER, "health", "--server", f"http://127.0.0.1:{port}").ends()
