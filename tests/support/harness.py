"""A real server, and bots as real processes, for every suite that is written in Python."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
GNUMBER = os.environ.get("GNUMBER", str(ROOT / "target/debug/gnumber"))
# Programs start in other folders, where a relative path would lead nowhere.
GNUMBER = os.path.abspath(GNUMBER) if os.path.dirname(GNUMBER) else GNUMBER
ADMIN_TOKEN = "the-organisers-token-in-these-tests"
# Only a hang should reach this: on a crowded machine, a practice league alone has taken three minutes.
PATIENCE = 900
# Asks for the slow cases that docs/testing.md lists.
EVERY_CASE = bool(os.environ.get("EVERY_CASE"))
slow = pytest.mark.skipif(not EVERY_CASE, reason="slow: EVERY_CASE=true scripts/test runs it")
STANDING = re.compile(r"finished \d+(?:st|nd|rd|th) of \d+.*\n.*?(http://\S+/leagues/\S+)")


def wait_until(condition):
    began = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - began
        assert waited < PATIENCE, "the awaited thing never happened"
        # Asking often would take the processor from what is awaited.
        time.sleep(min(0.02 + waited / 4, 0.25))
    return value


def need(program):
    """The path of a program that not every machine has. Without it, the test fails in CI and is skipped elsewhere."""
    path = shutil.which(program)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is missing. scripts/test installs it")
    return path


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


class Program:
    """A process whose output goes to files, so that it can be read at any time."""

    def __init__(self, command, logs, **options):
        logs.mkdir()
        self._out, self._err = logs / "stdout", logs / "stderr"
        with self._out.open("w") as out, self._err.open("w") as err:
            words = [str(word) for word in command]
            self.process = subprocess.Popen(words, stdout=out, stderr=err, start_new_session=True, **options)

    @property
    def stdout(self):
        return self._out.read_text(encoding="utf-8", errors="replace")

    @property
    def stderr(self):
        return self._err.read_text(encoding="utf-8", errors="replace")

    def ends(self, code=0):
        assert self.process.wait(PATIENCE) == code, self.stdout + self.stderr
        return self

    def says(self, text):
        wait_until(lambda: text in self.stderr or self.process.poll() is not None)
        assert text in self.stderr

    def kill(self):
        """Ends it as a power cut would, with whatever it has started."""
        if self.process.poll() is None:
            if sys.platform == "win32":
                # gnumber keeps its bots in a job, which Windows ends with it.
                self.process.kill()
            else:
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


class Lab:
    """Starts programs with a GNUMBER_HOME of their own, and ends them all."""

    def __init__(self, folder):
        self.folder = folder
        self._programs = []

    def start(self, *command, cwd=None, env=None, **options):
        env = {**os.environ, "GNUMBER_HOME": str(self.folder / "home"), **(env or {})}
        logs = self.folder / f"program-{len(self._programs)}"
        self._programs.append(Program(command, logs, cwd=cwd or self.folder, env=env, **options))
        return self._programs[-1]

    def only_python(self, *also):
        """The environment of a runner that finds no other language, and so need not try each one at its start."""
        tools = self.folder / "only-python/bin"
        if not tools.exists():
            tools.mkdir(parents=True)
            for name in ["bwrap", "prlimit", "setpriv", "sh", *also]:
                (tools / name).symlink_to(need(name))
            (tools / "python3").symlink_to(Path(sys.executable).resolve())
        return {"PATH": str(tools)}

    def close(self):
        for program in self._programs:
            program.kill()


class Server:
    def __init__(self, lab):
        self._lab = lab
        self.http_port, self.tcp_port = free_ports(2)
        self.http, self.tcp = f"http://127.0.0.1:{self.http_port}", f"tcp://127.0.0.1:{self.tcp_port}"
        self.start()

    def start(self):
        listen = ["--http", f"127.0.0.1:{self.http_port}", "--tcp", f"127.0.0.1:{self.tcp_port}"]
        self.program = self._lab.start(GNUMBER, "serve", *listen, env={"GNUMBER_ADMIN_TOKEN": ADMIN_TOKEN})
        wait_until(self._is_up)

    def kill(self):
        self.program.kill()

    def fetch(self, path, body=None, method=None):
        data = None if body is None else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {ADMIN_TOKEN}"}
        request = urllib.request.Request(self.http + path, data, headers, method=method)
        with urllib.request.urlopen(request, timeout=PATIENCE) as response:
            return response.read()

    def call(self, route, body=None, method=None):
        return json.loads(self.fetch(f"/v1/leagues{route}", body, method))

    def create(self, league, **settings):
        """A league that waits for every bot, however loaded the machine is."""
        return self.call("", {"id": league, "pace_ms": 0, "deadline_ms": 600_000, "patience_ms": 600_000, **settings})

    def hurry(self, league):
        """Ends the slow pace that kept a league from finishing before its mishap."""
        self.call(f"/{league}", {"pace_ms": 0}, "PATCH")

    def rankings(self, league):
        return {row["name"]: row for row in self.call(f"/{league}/rankings")["rankings"]}

    def results(self, league):
        results, more = [], True
        while more:
            page = self.call(f"/{league}/rounds?after={len(results)}")
            results, more = results + page["results"], page["more"]
        return results

    def _is_up(self):
        assert self.program.process.poll() is None, self.program.stderr
        try:
            self.fetch("/healthz")
        except OSError:
            return False
        return True


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.setenv("GNUMBER_HOME", str(tmp_path / "home"))
    with closing(Lab(tmp_path)) as lab:
        yield lab


@pytest.fixture
def server(lab):
    return Server(lab)
