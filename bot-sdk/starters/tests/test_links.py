"""Each starter on an awkward network."""

import json
import socket
import ssl
import subprocess
from contextlib import closing

import pytest
from harness import wait_until
from kits import JAVAC, KITS, assert_played_every_round, fixture
from portal import Portal, Tunnel

OVER_HTTP = [language for language in KITS if language != "cpp"]
OVER_TCP = ["python", "cpp", "rust"]
ADA = ["--league", "class", "--name", "ada"]


def proxied(scheme, url):
    names = {f"{scheme}_proxy": url, "no_proxy": ""}
    return {**names, **{name.upper(): value for name, value in names.items()}}


@pytest.mark.parametrize("language", OVER_TCP)
def test_a_late_join_of_its_own_does_not_end_a_bot_but_a_second_copy_does(server, start, language):
    server.create("class", rounds=5, bots=["random"])
    seat = ["--league", "class", "--token", server.call("/class/players", {"name": "ada"})["token"]]
    with closing(Portal(server.tcp)) as portal:
        first = start(language, "--server", portal.url, *seat)
        first.says("Joined")
        old_join = portal.requests
        portal.interrupt([])
        server.call("/class", {"pace_ms": 600_000}, "PATCH")
        server.call("/class/start", {})
        wait_until(lambda: b'"submit"' in portal.requests)
        with socket.create_connection(("127.0.0.1", server.tcp_port)) as late:
            late.sendall(old_join)
            assert b"welcome" not in late.makefile("rb").readline()
        assert first.process.poll() is None
        second = start(language, "--server", server.tcp, *seat)
        assert "running twice" in first.ends(1).stderr
    server.hurry("class")
    second.ends()
    assert_played_every_round(server, "class", "ada")


@pytest.mark.parametrize("language", OVER_HTTP)
def test_only_a_distant_server_is_reached_through_the_proxy(server, start, language):
    server.create("class", rounds=5, start_when_players=1, bots=["random"])
    seat = ["--league", "class", "--token", server.call("/class/players", {"name": "ada"})["token"]]
    with closing(Portal(server.http)) as proxy:
        start(language, *seat, env=proxied("http", proxy.url)).ends()
        assert proxy.requests == b""
        start(language, "--server", "http://game.invalid", *seat, env=proxied("http", proxy.url)).ends()
        assert proxy.requests.startswith(b"POST http://game.invalid")


# The other two leave the tunnel to their HTTP library.
@pytest.mark.parametrize("language", ["python", "javascript"])
def test_https_goes_through_a_proxys_tunnel(lab, server, start, language):
    key, certificate = lab.folder / "key.pem", lab.folder / "certificate.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    options = ["-addext", "subjectAltName=DNS:game.invalid", "-keyout", key, "-out", certificate]
    subprocess.run([*request.split(), *options], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    server.create("class", rounds=5, start_when_players=1, bots=["random"])
    with closing(Tunnel(server.http, context)) as proxy:
        env = proxied("https", proxy.url.replace("//", "//ada:secret@"))
        env |= dict.fromkeys(["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"], str(certificate))
        start(language, "--server", "https://game.invalid", *ADA, env=env).ends()
    assert proxy.requests.startswith(b"CONNECT game.invalid:443") and b"Basic YWRhOnNlY3JldA==" in proxy.requests
    assert_played_every_round(server, "class", "ada")


ASK_JAVASCRIPT = """
import { isLocal } from "./gnumber-web.mjs";
for (const host of process.argv.slice(1)) console.log(isLocal(new URL(`http://${host}`)));
"""
ASK_JAVA = """
class Ask {
    public static void main(String[] hosts) {
        for (String host : hosts) System.out.println(GNumberWeb.isLocal(host));
    }
}
"""


def test_javascript_and_java_know_the_same_local_hosts_as_the_sdks(lab, starter):
    hosts = {host: kind == "local" for kind, hosts in fixture("local-hosts").items() for host in hosts}
    (lab.folder / "Ask.java").write_text(ASK_JAVA)
    subprocess.run([*JAVAC, "-d", ".", "-sourcepath", starter("java"), "Ask.java"], cwd=lab.folder, check=True)
    node = ["node", "--input-type=module", "-e", ASK_JAVASCRIPT]
    for command, folder in [(node, starter("javascript")), (["java", "Ask"], lab.folder)]:
        answers = lab.start(*command, *hosts, cwd=folder).ends().stdout.split()
        assert dict(zip(hosts, map(json.loads, answers))) == hosts
