"""What can happen to a database that is another program."""

import secrets
import signal
from contextlib import closing
from urllib.error import HTTPError

import pytest

from harness import GNUMBER, Server, wait_until
from relay import Relay

LOCK_HOLDER = """SELECT pid FROM pg_locks WHERE locktype = 'advisory'
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"""


@pytest.fixture
def database(cluster, monkeypatch):
    name = f"test_{secrets.token_hex(4)}"
    cluster.sql(f"CREATE DATABASE {name}")
    monkeypatch.setenv("GNUMBER_DB", cluster.url(name))
    return name


@pytest.fixture
def relay(cluster, database, monkeypatch):
    with closing(Relay(cluster.port)) as relay:
        monkeypatch.setenv("GNUMBER_DB", cluster.url(database, relay.port) + "?sslmode=disable")
        yield relay


def status(server, path, body=None):
    try:
        server.fetch(path, body)
    except HTTPError as error:
        return error.code
    return 200


def refused_start(lab, *flags):
    return lab.start(GNUMBER, "serve", "--http", "0", "--tcp", "0", *flags).ends(1).stderr


def playing(lab, server):
    """An endless league of two bots, far enough in that its first rounds are only in the database."""
    server.create("class", rounds=0, pace_ms=10, start_when_players=2)
    bots = [
        lab.start(GNUMBER, "bot", "random", "--server", url, "--league", "class", "--name", name)
        for name, url in (("ada", server.tcp), ("bob", server.http))
    ]
    wait_until(lambda: server.call("/class")["played"] > 20)
    return bots


def assert_held_until(mend, lab, server, bots):
    wait_until(lambda: server.call("/class").get("hold") == "store")
    held_at = server.call("/class")["played"]
    assert status(server, "/healthz") == 503
    assert "503" in lab.start(GNUMBER, "health", "--server", server.http).ends(1).stderr
    assert server.call("/class")["played"] == held_at

    mend()
    wait_until(lambda: server.call("/class")["played"] > held_at + 20)
    assert status(server, "/healthz") == 200
    played = server.call("/class/stop", method="POST")["played"]
    for bot in bots:
        bot.ends()
    assert [row["played"] for row in server.rankings("class").values()] == [played, played]
    (lab.folder / "class.jsonl").write_bytes(server.fetch("/v1/leagues/class/export?format=jsonl"))
    lab.start(GNUMBER, "verify", "class.jsonl").ends()


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_a_restart_of_the_database_holds_a_league_and_it_plays_on(lab, cluster, database, mode):
    server = Server(lab)
    bots = playing(lab, server)
    announced = server.results("class")
    cluster.stop(mode)
    assert_held_until(cluster.start, lab, server, bots)
    assert server.results("class")[: len(announced)] == announced
    assert cluster.password not in server.program.stderr


def test_a_silent_database_holds_a_league_and_dead_connections_are_replaced(lab, relay):
    server = Server(lab)
    bots = playing(lab, server)
    relay.go_down()
    assert status(server, "/v1/leagues/class/rounds") == 503
    assert_held_until(lambda: setattr(relay, "is_down", False), lab, server, bots)


def test_a_league_whose_creation_was_stored_but_not_confirmed_can_be_created_again(lab, cluster, database, relay):
    server = Server(lab)
    settings = {"id": "class", "bots": ["random"]}

    def loses_the_answer():
        # The idle server's own checks commit too, and may take the mishap for themselves.
        relay.lose_next_commit_answer = True
        if status(server, "/v1/leagues", settings) == 200:
            server.call("/class?confirm=class", method="DELETE")
            return False
        wait_until(lambda: status(server, "/healthz") == 200)
        return cluster.sql("SELECT count(*) FROM leagues WHERE id = 'class'", database) == "1"

    wait_until(loses_the_answer)
    assert server.call("", settings)["seats"] == 1


def test_a_second_server_is_refused_also_after_a_restart_under_an_idle_one(lab, cluster, database):
    server = Server(lab)
    assert "another gnumber server is using it" in refused_start(lab)
    cluster.stop()
    wait_until(lambda: status(server, "/healthz") == 503)
    cluster.start()
    wait_until(lambda: cluster.sql(LOCK_HOLDER, database))
    assert "another gnumber server is using it" in refused_start(lab)
    server.create("class")


def test_a_server_that_lost_its_lock_says_so_and_never_writes_again(lab, cluster, database):
    old = Server(lab)
    old.program.process.send_signal(signal.SIGSTOP)
    cluster.sql(f"SELECT pg_terminate_backend(({LOCK_HOLDER}))", database)
    new = Server(lab)
    old.program.process.send_signal(signal.SIGCONT)

    old.program.says("another server has taken this database over")
    new.create("new")
    new.kill()
    assert status(old, "/healthz") == 503
    assert status(old, "/v1/leagues", {"id": "old"}) == 503
    assert status(old, "/v1/leagues/main/players", {"name": "ada"}) == 503
    assert cluster.sql("SELECT id FROM leagues ORDER BY id", database).split() == ["main", "new"]
    assert cluster.sql("SELECT count(*) FROM seats", database) == "0"
    new.start()


@pytest.mark.parametrize(("configured", "used"), [("off", "on"), ("remote_apply", "remote_apply")])
def test_commits_are_durable_whatever_the_database_is_set_to(lab, cluster, database, configured, used):
    cluster.sql(f"ALTER DATABASE {database} SET synchronous_commit = {configured}")
    server = Server(lab)
    cluster.sql("ALTER TABLE leagues ADD written_with TEXT DEFAULT current_setting('synchronous_commit')", database)
    server.create("class")
    assert cluster.sql("SELECT written_with FROM leagues WHERE id = 'class'", database) == used


def test_what_stops_a_start_is_named_and_no_password_is_shown(lab, cluster, monkeypatch):
    monkeypatch.setenv("RUST_LOG", "trace")
    cluster.sql("CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0")
    for url, cause in [
        (cluster.url("absent"), '"absent" does not exist'),
        (cluster.url("latin"), "--encoding UTF8"),
        (cluster.url().replace("@", "-wrong@"), "password authentication failed"),
        (cluster.url().replace("@", "/unescaped@"), "Percent-encode"),
        (f"{cluster.url()}?passwd={cluster.password}", "use only"),
    ]:
        said = refused_start(lab, "--db", url)
        assert cause in said and cluster.password not in said

    monkeypatch.setenv("GNUMBER_DB", cluster.url())
    assert cluster.password not in lab.start(GNUMBER, "serve", "--help").ends().stdout


def test_a_dump_made_during_play_restores_and_the_bots_play_on(lab, cluster, database, monkeypatch):
    server = Server(lab)
    playing(lab, server)
    announced = server.results("class")
    lab.start("pg_dump", "--format", "custom", "--file", "class.dump", cluster.url(database)).ends()
    server.kill()

    cluster.sql("CREATE DATABASE restored")
    lab.start("pg_restore", "--no-owner", "--dbname", cluster.url("restored"), "class.dump").ends()
    monkeypatch.setenv("GNUMBER_DB", cluster.url("restored"))
    server.start()
    played = server.call("/class")["played"]
    wait_until(lambda: server.call("/class")["played"] > played + 20)
    assert server.results("class")[: len(announced)] == announced
