"""The SDK against the real server."""

import socket
import ssl
import subprocess
import sys
import threading
from contextlib import suppress

import pytest
from harness import GNUMBER, STANDING, wait_until

import gnumber

# Its number tells whether it knows every earlier round.
COUNTER = "import gnumber; gnumber.main(lambda history: 1 + len(history.g) / 100)"


@pytest.fixture(params=["tcp", "http"])
def url(request, server):
    return getattr(server, request.param)


def counter(lab, url, *options):
    return lab.start(sys.executable, "-c", COUNTER, "--server", url, *options)


def assert_counted(server, league, seat, rounds):
    assert [result["numbers"][seat] for result in server.results(league)] == [[1 + n / 100] for n in range(rounds)]


def test_practice_is_played_to_the_end_by_a_bot_that_fails_in_round_1(lab, server):
    careless = "import gnumber; gnumber.main(lambda history: history.g[-1])"
    bot = lab.start(sys.executable, "-c", careless, "--server", server.tcp).ends()
    league = STANDING.search(bot.stdout)[1].rsplit("/", 1)[1]
    assert server.call(f"/{league}")["played"] == 1700
    assert "IndexError" in bot.stderr


def test_an_exception_skips_the_round(server, url):
    server.create("class", rounds=4, start_when_players=1, bots=["random"])
    gnumber.play(lambda history: 10 / (history.round != 2), server=url, league="class", name="ada")
    assert [result["numbers"][1] for result in server.results("class")] == [[10], None, [10], [10]]


def test_a_bot_misses_no_round_when_the_server_is_killed(lab, server, url):
    server.create("class", rounds=100, pace_ms=200, start_when_players=1, bots=["random"])
    bot = counter(lab, url, "--league", "class", "--name", "ada")
    wait_until(lambda: server.call("/class")["played"] >= 3)
    server.kill()
    bot.says("Waiting for the server")
    server.start()
    server.hurry("class")
    assert STANDING.search(bot.ends().stdout)
    assert_counted(server, "class", seat=1, rounds=100)


def test_a_bot_that_is_started_again_returns_to_its_seat_over_either_transport(lab, server):
    code = server.create("class", rounds=100, pace_ms=200, start_when_players=1, entry="code")["code"]
    first = counter(lab, server.tcp, "--league", "class", "--name", "Zoë", "--code", code)
    wait_until(lambda: server.call("/class")["played"] >= 3)
    first.kill()
    server.hurry("class")
    counter(lab, server.http, "--league", "class", "--name", "ZOË").ends()
    assert_counted(server, "class", seat=0, rounds=100)


def test_a_roster_token_needs_no_name(server, url):
    server.create("class", rounds=2, entry="roster", numbers=2)
    token = server.call("/class/players", {"name": "ada"})["token"]
    server.call("/class/start", {})
    assert gnumber.play(lambda history: (1, 2), server=url, league="class", token=token).name == "ada"
    assert [result["numbers"] for result in server.results("class")] == [[[1, 2]]] * 2


def test_a_refused_join_ends_with_the_servers_words(lab, server, url):
    server.call("/main/players", {"name": "ada"})
    for league, code in [("main", "name_taken"), ("mian", "not_found")]:
        with pytest.raises(gnumber.GNumberError) as raised:
            gnumber.play(lambda history: 10, server=url, league=league, name="ada")
        assert raised.value.code == code
    bot = counter(lab, url, "--league", "main").ends(1)
    assert "--name" in bot.stderr and "Traceback" not in bot.stderr


def test_the_wrong_port_or_scheme_is_named(server):
    for address, fix in [
        (f"tcp://127.0.0.1:{server.http_port}", server.tcp),
        (f"https://127.0.0.1:{server.http_port}", "Write http://"),
        (f"http://127.0.0.1:{server.tcp_port}", server.http),
    ]:
        with pytest.raises(gnumber.GNumberError, match=fix):
            gnumber.play(lambda history: 10, server=address)


def test_gnumber_runs_a_bot_as_a_command(lab, server):
    server.create("class", rounds=20, start_when_players=1)
    (lab.folder / "bot.py").write_text(COUNTER)
    spec = f'cmd:"{sys.executable}" bot.py'
    lab.start(GNUMBER, "bot", spec, "--server", server.tcp, "--league", "class", "--name", "ada").ends()
    assert_counted(server, "class", seat=0, rounds=20)


def serve_tls(listener, context, port):
    """Stands in for a proxy that ends TLS. Requests and answers alternate, so one thread will do."""
    while True:
        try:
            plain = listener.accept()[0]
        except OSError:
            return
        with suppress(OSError), plain, context.wrap_socket(plain, server_side=True) as client:
            client.settimeout(0.002)
            with socket.create_connection(("127.0.0.1", port)) as upstream:
                upstream.settimeout(0.002)
                while relay(client, upstream) and relay(upstream, client):
                    pass


def relay(source, target):
    with suppress(socket.timeout):
        data = source.recv(65536)
        target.sendall(data)
        return bool(data)
    return True


def test_https_works_and_checks_the_certificate(server, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*request.split(), *names, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    server.create("class", rounds=5, start_when_players=1)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve_tls, args=(listener, context, server.http_port), daemon=True).start()
        seat = {"server": f"https://127.0.0.1:{listener.getsockname()[1]}", "league": "class", "name": "ada"}
        with pytest.raises(gnumber.GNumberError, match="SSL_CERT_FILE"):
            gnumber.play(lambda history: 10, **seat)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert gnumber.play(lambda history: 10, **seat).played == 5
