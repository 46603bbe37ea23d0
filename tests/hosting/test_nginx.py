"""The server behind a real nginx with TLS, set up by the snippet in docs/hosting.md."""

import json
import os
import re
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from websockets.sync.client import connect

from harness import ADMIN_TOKEN, GNUMBER, PATIENCE, ROOT, Server, free_ports, need, wait_until
from hosted import RUNNER, Cup, constant

(SNIPPET,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text(encoding="utf-8"), re.DOTALL)


def make_certificates(folder):
    """An authority and a certificate from it, since rustls takes no authority's own certificate for a server's."""
    new = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    for options in (
        "-subj /CN=authority -keyout authority.key -out authority.pem -addext keyUsage=keyCertSign",
        "-subj /CN=server -keyout privkey.pem -out fullchain.pem -CA authority.pem -CAkey authority.key"
        " -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    ):
        subprocess.run(f"{new} {options}".split(), cwd=folder, check=True, capture_output=True)


class Proxy:
    def __init__(self, lab, monkeypatch):
        (port,) = free_ports(1)
        self.url, self.websocket = f"https://127.0.0.1:{port}", f"wss://127.0.0.1:{port}"
        make_certificates(lab.folder)
        monkeypatch.setenv("SSL_CERT_FILE", str(lab.folder / "authority.pem"))
        monkeypatch.setenv("GNUMBER_PUBLIC_URL", self.url)
        monkeypatch.setenv("GNUMBER_RUNNER_TOKEN", RUNNER)
        self.server = Server(lab)

        site = SNIPPET
        for stated, here in [
            ("listen 443 ", f"listen 127.0.0.1:{port} "),
            ("127.0.0.1:6180", f"127.0.0.1:{self.server.http_port}"),
            ("/etc/letsencrypt/live/gnumber.example.org", str(lab.folder)),
        ]:
            assert stated in site
            site = site.replace(stated, here)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        main = "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}"
        user = "user root;" if os.geteuid() == 0 else ""
        (lab.folder / "nginx.conf").write_text(f"{user} {main} http {{ access_log off; {scratch} {site} }}")
        nginx = lab.start("nginx", "-e", "stderr", "-p", lab.folder, "-c", "nginx.conf")
        wait_until(lambda: (lab.folder / "nginx.pid").exists() or nginx.process.poll() is not None)
        assert nginx.process.poll() is None, nginx.stderr

    def fetch(self, path, body=None, token=""):
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        request = Request(self.url + path, data, {"Authorization": f"Bearer {token}"})
        with urlopen(request, timeout=PATIENCE, context=ssl.create_default_context()) as answer:
            return json.load(answer)


@pytest.fixture
def proxy(lab, monkeypatch):
    return Proxy(lab, monkeypatch)


def until(socket, kind):
    while (message := json.loads(socket.recv(PATIENCE)))["type"] != kind:
        assert message["type"] != "error", message
    return message


def test_both_sdks_and_a_websocket_play_one_league(lab, proxy):
    organiser = {"GNUMBER_ADMIN_TOKEN": ADMIN_TOKEN}
    settings = "--rounds 30 --pace-ms 0 --deadline-ms 600000 --start-when-players 3"
    lab.start(GNUMBER, "league", "create", "class", *settings.split(), "--server", proxy.url, env=organiser).ends()
    seat = ["--server", proxy.url, "--league", "class", "--name"]
    python_bot = ROOT / "bot-sdk/starters/python/bot.py"
    bots = [
        lab.start(GNUMBER, "bot", "two-stage", *seat, "rust"),
        lab.start(sys.executable, python_bot, *seat, "python", env={"PYTHONPATH": str(ROOT / "bot-sdk/python")}),
    ]
    with connect(f"{proxy.websocket}/v1/ws", proxy=None) as socket:
        socket.send(json.dumps({"type": "join", "league": "class", "name": "websocket"}))
        for _ in range(30):
            socket.send(json.dumps({"type": "submit", "round": until(socket, "round")["round"], "number": 10}))
        rankings = until(socket, "finished")["rankings"]

    assert {row["name"]: row["played"] for row in rankings} == {"rust": 30, "python": 30, "websocket": 30}
    for bot in bots:
        assert f"{proxy.url}/leagues/class" in bot.ends().stdout


def test_the_board_gets_its_updates(proxy):
    with connect(f"{proxy.websocket}/v1/leagues/main/watch", proxy=None) as socket:
        proxy.fetch("/v1/leagues/main/players", {"name": "newcomer"})
        wait_until(lambda: "newcomer" in socket.recv(PATIENCE))


def test_a_long_poll_waits_and_is_woken(proxy):
    token = proxy.fetch("/v1/leagues/main/players", {"name": "ada"})["token"]
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(proxy.fetch, "/v1/leagues/main/next?wait_ms=60000", token=token)
        assert proxy.fetch("/v1/leagues/main/next?wait_ms=1500", token=token)["round"] is None
        assert not waiting.done()
        proxy.server.call("/main/start", method="POST")
        assert waiting.result()["round"] == 1


def test_a_large_upload_reaches_the_server(proxy):
    with pytest.raises(HTTPError) as refused:
        proxy.fetch("/v1/replays", b"This is no record.\n" * 90_000)
    assert json.load(refused.value)["code"] == "bad_request"


def test_a_large_hand_in_and_a_runner_work_through_it(lab, proxy):
    need("bwrap")
    cup = Cup(proxy.server, 1, heats=1)
    (lab.folder / "bot").mkdir()
    (lab.folder / "bot/bot.py").write_text(constant(20))
    (lab.folder / "bot/weights.dat").write_bytes(os.urandom(3 << 20))
    lab.start(GNUMBER, "runner", "--server", proxy.url, env=lab.only_python())
    lab.start(GNUMBER, "hand-in", "bot", "--server", proxy.url, "--token", cup.tokens[0]).ends()
    assert cup.call("/players/0/code")["bytes"] > 3 << 20
    wait_until(lambda: cup.call("/rankings")["rankings"][0]["leagues"] == 1)


def test_metrics_are_not_public(proxy):
    with pytest.raises(HTTPError, match="403"):
        proxy.fetch("/metrics")
