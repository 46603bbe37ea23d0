"""The services of docker-compose.yml as plain processes, with their own commands and settings.

No Docker engine is used. Only hosts, ports and volumes are changed, for loopback, free ports and scratch folders.
"""

import ctypes
import json
import os
import re
import shlex
import subprocess
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from cluster import USER, Cluster
from harness import EVERY_CASE, GNUMBER, ROOT, free_ports, need, slow, wait_until
from hosted import constant

COMPOSE = os.environ.get("COMPOSE", "docker compose").split()

STAGES = {
    text.split()[2]: dict(re.findall(r"^([A-Z]+) (.*)", text, re.MULTILINE))
    for text in re.split(r"^FROM ", (ROOT / "Dockerfile").read_text(), flags=re.MULTILINE)[1:]
}
IMAGE = STAGES["server"]


def services(*flags, **settings):
    env = {name: value for name, value in os.environ.items() if not name.startswith(("GNUMBER_", "COMPOSE_"))}
    command = [need(COMPOSE[0]), *COMPOSE[1:], "--env-file", os.devnull, *flags, "config", "--format", "json"]
    return json.loads(subprocess.check_output(command, cwd=ROOT, env={**env, **settings}))["services"]


class Stack:
    def __init__(self, lab, services, stack):
        self._lab, self._services, self._stack = lab, services, stack
        self._ports = dict(zip(IMAGE["EXPOSE"].split(), free_ports(2)))
        self.running = {}
        self.cluster = None

    def _here(self, text):
        address = r"(?:server|postgres|localhost|0\.0\.0\.0|127\.0\.0\.1):(\d+)"
        return re.sub(address, lambda found: f"127.0.0.1:{self._ports[found[1]]}", text)

    def execute(self, name, *command):
        service = self._services[name]
        image = STAGES[service.get("build", {}).get("target", "server")]
        env = {**dict(pair.split("=") for pair in shlex.split(image["ENV"])), **service.get("environment", {})}
        folders = {volume["target"]: self._lab.folder / volume["source"] for volume in service["volumes"]}
        folders["/home/gnumber"] = self._lab.folder / name
        for folder in folders.values():
            folder.mkdir(exist_ok=True)

        def here(text):
            text = re.sub("|".join(folders), lambda found: str(folders[found[0]]), text)
            return self._here(text).replace("$$", "$")

        env = {variable: here(value) for variable, value in env.items()}
        env["PATH"] = f"{Path(GNUMBER).parent}{os.pathsep}{os.environ['PATH']}"
        return self._lab.start(*map(here, command), env=env)

    def up(self):
        for name in self._services:
            self._start(name)

    def _start(self, name):
        if name in self.running:
            return
        service = self._services[name]
        for other, dependency in service.get("depends_on", {}).items():
            if dependency["required"] or other in self._services:
                self._start(other)
                self._await(other, dependency["condition"])
        if "build" in service:
            entrypoint = service["entrypoint"] or json.loads(IMAGE["ENTRYPOINT"])
            self.running[name] = self.execute(name, *entrypoint, *(service["command"] or json.loads(IMAGE["CMD"])))
        else:
            self._start_postgres(service["environment"])

    def _start_postgres(self, env):
        if not self.cluster:
            assert env["POSTGRES_USER"] == USER
            self.cluster = self._stack.enter_context(closing(Cluster(env["POSTGRES_PASSWORD"])))
            self.cluster.sql(f"CREATE DATABASE {env['POSTGRES_DB']}")
            self._ports["5432"] = self.cluster.port

    def _await(self, name, condition):
        if condition == "service_completed_successfully":
            self.running[name].ends()
        else:
            kind, *check = self._services[name]["healthcheck"]["test"]
            assert (condition, kind) == ("service_healthy", "CMD")
            wait_until(lambda: self.execute(name, *check).process.wait() == 0)

    def down(self):
        while self.running:
            self.running.popitem()[1].kill()

    def league(self, *arguments):
        return self.gnumber("league", *arguments)

    def gnumber(self, *arguments):
        """As `docker compose exec server gnumber ...`."""
        command = ["gnumber", *arguments, "--json", "--server", "http://127.0.0.1:6180"]
        return json.loads(self.execute("server", *command).ends().stdout)


@pytest.mark.parametrize("on_postgres", [False, True] if EVERY_CASE else [False])
def test_the_bots_play_a_league_and_go_on_after_down_and_up(lab, on_postgres):
    chosen = services("--profile", "postgres", GNUMBER_POSTGRES_PASSWORD="p@ss/w#rd?") if on_postgres else services()
    with ExitStack() as cleanup:
        stack = Stack(lab, chosen, cleanup)
        played = 0
        for _ in range(2):
            stack.down()
            stack.up()
            wait_until(lambda before=played: stack.league("show", "exhibition")["played"] >= before + 3)
            played = stack.league("show", "exhibition")["played"]

        stack.league("stop", "exhibition")
        outside = [row for row in stack.league("rankings", "exhibition")["rankings"] if not row["builtin"]]
        assert len(outside) == 3
        for row in outside:
            assert row["played"] > 3
            stack.running[row["name"]].ends()
        assert (lab.folder / "data/leagues.db").exists() != on_postgres
        assert not (lab.folder / "bot-tokens/organiser-token").exists()


@slow
def test_the_runner_gets_its_own_token_and_no_other_and_checks_a_hand_in(lab):
    need("bwrap")
    with ExitStack() as cleanup:
        stack = Stack(lab, services(), cleanup)
        stack.up()
        stack.gnumber("contest", "create", "cup", "--play", "hosted")
        token = stack.gnumber("contest", "add", "cup", "ada")["token"]
        (lab.folder / "bot.py").write_text(constant(20))
        assert stack.gnumber("hand-in", "bot.py", "--token", token)["state"] == "ready"
        assert os.listdir(lab.folder / "runner-token") == ["runner-token"]


@slow
def test_the_sandbox_and_every_language_work_under_the_runners_seccomp_profile(lab):
    need("bwrap")
    profile = "deploy/runner-seccomp.json"
    assert f"seccomp={profile}" in services()["runner"]["security_opt"]
    (rule,) = json.loads((ROOT / profile).read_text())["syscalls"]
    # Docker builds its filter with this library too. The numbers are SCMP_ACT_ALLOW and SCMP_ACT_ERRNO.
    seccomp, allow, refuse = ctypes.CDLL("libseccomp.so.2"), 0x7FFF0000, 0x00050000 | rule["errnoRet"]
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(allow))
    for name in rule["names"]:
        assert seccomp.seccomp_rule_add(rules, refuse, seccomp.seccomp_syscall_resolve_name(name.encode()), 0) == 0, (
            name
        )

    def listed(**options):
        return lab.start(GNUMBER, "runner", "--list", **options).ends().stdout

    assert listed(preexec_fn=lambda: seccomp.seccomp_load(rules) and os._exit(1)) == listed()


def test_by_default_there_is_no_password_no_root_and_no_port_open_to_the_network():
    every = services("--profile", "postgres")
    settings = [pair for service in every.values() for pair in service.get("environment", {}).items()]
    assert {value for name, value in settings if re.search("PASSWORD|TOKEN", name)} == {""}
    assert {port["host_ip"] for service in every.values() for port in service.get("ports", [])} == {"127.0.0.1"}
    assert int(IMAGE["USER"]) > 0 and int(STAGES["runner"]["USER"]) > 0


def test_no_service_reaches_the_server_through_a_proxy():
    for service in services().values():
        assert {"server", "127.0.0.1"} <= set(service["environment"]["NO_PROXY"].split(","))


def test_the_build_is_given_every_crate():
    members = json.loads(re.search(r"^members = (.*)", (ROOT / "Cargo.toml").read_text(), re.MULTILINE)[1])
    assert {f"!{member}" for member in members} <= set((ROOT / ".dockerignore").read_text().split())
