"""The images that scripts/release has built, in podman, with no more rights than docker-compose.yml gives them."""

import json
import subprocess
import uuid
from urllib.request import Request, urlopen

import pytest
import yaml

from harness import ADMIN_TOKEN, PATIENCE, ROOT, Server, wait_until

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
RUNNER_TOKEN = "the-runners-token-in-these-tests"
UNMASK = "systempaths=unconfined"
# Docker's runtime, which also works with either version of cgroups.
PODMAN = ["podman", "--runtime=runc"]
# Podman's own are higher than some machines allow.
LIMITS = ["--ulimit=nofile=4096", "--ulimit=nproc=4096"]


@pytest.fixture
def container(lab):
    names = []

    def start(service, *arguments, without=None, flags=()):
        names.append(f"gnumber-{uuid.uuid4()}")
        rights = [f"--cap-drop={name}" for name in SERVICES[service]["cap_drop"]]
        for option in set(SERVICES[service]["security_opt"]) - {without}:
            in_podman = {UNMASK: "unmask=ALL", "no-new-privileges:true": "no-new-privileges"}
            rights.append(f"--security-opt={in_podman.get(option, option)}")
        tokens = [f"--env=GNUMBER_ADMIN_TOKEN={ADMIN_TOKEN}"] if service == "server" else []
        tokens.append(f"--env=GNUMBER_RUNNER_TOKEN={RUNNER_TOKEN}")
        run = [*PODMAN, "run", "--pull=never", "--init", "--network=host", *LIMITS, f"--name={names[-1]}"]
        return lab.start(*run, *rights, *tokens, *flags, f"gnumber-{service}", *arguments, cwd=ROOT)

    yield start
    subprocess.run([*PODMAN, "rm", "--force", "--time=0", *names], check=True, capture_output=True)


class ServerInImage(Server):
    def __init__(self, lab, container):
        self._container = container
        super().__init__(lab)

    def start(self):
        self.program = self._container("server", "serve", "--http", self.http_port, "--tcp", self.tcp_port)
        wait_until(self._is_up)


@pytest.mark.parametrize("service", ["server", "runner"])
def test_it_is_not_root(container, service):
    assert container(service, "-u", flags=["--entrypoint=id"]).ends().stdout == "10001\n"


def test_a_runner_plays_every_starter_that_is_handed_in_to_the_server(lab, container):
    server = ServerInImage(lab, container)
    container("runner", "runner", "--server", server.http).says("taking work")

    def contest(route, body=None):
        return json.loads(server.fetch(f"/v1/contests{route}", body))

    contest("", {"id": "cup", "play": "hosted", "heats": 1, "group_size": 7, "league": {"rounds": 10}})
    for seat, language in enumerate(["python", "javascript", "java", "c", "cpp", "csharp", "rust"]):
        token = contest("/cup/players", {"name": language})["token"]
        code, starter = f"/cup/players/{seat}/code", server.fetch(f"/v1/starters/{language}")
        url = f"{server.http}/v1/contests{code}?filename=bot.zip"
        urlopen(Request(url, starter, {"Authorization": f"Bearer {token}"}, method="PUT"), timeout=PATIENCE).close()
        wait_until(lambda code=code: contest(code)["state"] in ("ready", "failed"))
        assert contest(code)["state"] == "ready", contest(code)
    contest("/cup/start", {})
    wait_until(lambda: contest("/cup")["state"] == "finished")
    assert len(contest("/cup/rankings")["rankings"]) == 7


def test_the_runner_has_pythons_usual_packages(container):
    listed = container("runner", "runner", "--list").ends().stdout
    for package in ["numpy", "scipy", "pandas", "scikit-learn"]:
        assert package in listed.replace("_", "-")


def test_with_proc_masked_the_runner_takes_no_work_and_names_the_permission(container):
    assert UNMASK in container("runner", "runner", "--list", without=UNMASK).ends(1).stderr
