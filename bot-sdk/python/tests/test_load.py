"""Looking into a league that has been played."""

import dataclasses
import json
import multiprocessing
import subprocess
import sys

import pytest
from harness import GNUMBER

import gnumber

# G is 0.618 times 20 in the first round, and times 30 in the second, which the third seat missed.
TABLE = "2\t7\r\n12.36\t30\t30\t20\t20\t10\t10\r\n18.54\t40\t40\t20\t20\t0\t0\r\n"


def sim(path, *flags):
    subprocess.run([GNUMBER, "sim", "--record", path, *flags], check=True, capture_output=True)
    return path


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    rules = ["--rounds", "30", "--numbers", "2", "--scoring", "classic", "--wildcard", "0.5", "--factor", "0.7"]
    return sim(tmp_path_factory.mktemp("record") / "league.jsonl", "--bot", "random:count=3", "last", *rules)


@pytest.fixture
def table(tmp_path):
    (tmp_path / "match.txt").write_bytes(TABLE.encode())
    return gnumber.load(tmp_path / "match.txt")


def test_a_history_is_what_the_bot_was_given_on_the_server(server, monkeypatch):
    monkeypatch.setenv("GNUMBER", "no-command-is-needed")
    server.create("week-1", rounds=5, start_when_players=1, wildcard=0.5, bots=["random:count=2"])
    given = []
    url = gnumber.play(lambda history: given.append(history) or 7, server=server.tcp, league="week-1", name="Zoë").url
    for page in (url, f"{url}/players/2#token=secret", f"{url}/replay?round=3", f"{server.http}/v1/leagues/week-1"):
        game = gnumber.load(page)
        for history in given:
            assert game.history(round=history.round, seat="ZOË") == dataclasses.replace(history, left_ms=600_000)
    assert len(given) == 5 and game.history(round=6, seat=2).results == game.results


def test_a_history_has_the_last_2000_rounds_and_lists_of_its_own(tmp_path):
    game = gnumber.load(sim(tmp_path / "long.jsonl", "--bot", "random:count=2", "--rounds", "2005"))
    history = game.history(round=2004, seat=0)
    assert [result.round for result in history.results] == [*range(4, 2004)] and len(history.g) == 2000
    history.results.clear()
    assert len(game.results) == 2005


def test_a_seat_that_joined_late_is_not_in_the_earlier_rounds(server):
    server.create("class", rounds=3, start_when_players=1, bots=["constant:value=50"])
    token = server.call("/class/players", {"name": "ada"})["token"]

    def lets_bob_in(history):
        if history.round == 3:
            server.call("/class/players", {"name": "bob"})
            server.call("/class/stop", {})
        return 40

    gnumber.play(lets_bob_in, server=server.tcp, league="class", token=token)
    game = gnumber.load(f"{server.http}/leagues/class")
    assert [game.history(round=round, seat="ada").seats for round in (1, 2, 3)] == [2, 2, 3]
    assert game.what_if(20, round=1, seat="bob").points == (0, 0, 1)


def test_her_own_numbers_give_the_recorded_round(record):
    game = gnumber.load(record)
    assert any(result.wildcard for result in game.results)
    for result in game.results:
        assert game.what_if(result.numbers[3], round=result.round, seat="last") == result


def test_another_number_moves_g_and_is_scored_by_the_leagues_rules(table):
    assert table.names == ["bot-1", "bot-2", "bot-3"] and table.results[0].points == (-2, 0, 3)
    assert table.what_if(12, round=1, seat=0).g == 0.618 * 14
    assert [table.would_score(number, round=1, seat=0) for number in (7, 12, 90, (7, 12), None)] == [3, 0, -2, 3, 0]
    assert table.would_score(15, round=2, seat="bot-3") == 3


def test_a_wrong_seat_round_or_number_is_explained(table):
    for number, round, seat, fix in [
        (10, 0, 0, "from 1 to 2"),
        (10, 3, 0, "from 1 to 2"),
        (10, 1, -1, "0 to 2"),
        (10, 1, "ada", "bot-1"),
        ("ten", 1, 0, "one number"),
        (float("nan"), 1, 0, "one number"),
        (100, 1, 0, "100"),
    ]:
        with pytest.raises((ValueError, gnumber.GNumberError), match=fix):
            table.would_score(number, round=round, seat=seat)
    assert table.would_score(7, round=1, seat=0) == 3


def scores_of(game, number):
    return {game.would_score(number, round=1, seat=0) for _ in range(100)}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_forked_workers_get_their_own_answers(table):
    assert scores_of(table, 7) == {3}
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.starmap(scores_of, [(table, 7), (table, 90)]) == [{3}, {-2}]
    assert scores_of(table, 12) == {0}


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n\r\n"), ("utf-8", "\r")])
def test_a_record_that_was_saved_again_needs_no_command(record, tmp_path, monkeypatch, encoding, end):
    monkeypatch.setenv("GNUMBER", "no-command-is-needed")
    lines = record.read_text().splitlines()
    lines.insert(2, '{"type":"from a newer version"}')
    (tmp_path / "saved.txt").write_bytes(end.join(lines).encode(encoding))
    assert gnumber.load(str(tmp_path / "saved.txt")) == gnumber.load(record)


def test_a_damaged_record_is_refused_with_its_line(record, tmp_path):
    lines = record.read_text().splitlines()
    summary = json.dumps({key: value for key, value in json.loads(lines[1]).items() if key != "numbers"})
    for damaged, fix in [
        (lines[:-1], "ends after round 30"),
        ([*lines[:5], lines[5][:40]], "line 6: .* cut off"),
        (lines[:3] + lines[4:], "line 4: round 3 should come next"),
        (lines[:-2] + lines[-1:], "more or fewer rounds"),
        (lines[1:], "line 1: .*`league` line first"),
        (lines * 2, "line 33: "),
        ([lines[0], summary], "line 2: round 1 lacks numbers"),
        (['{"type":"contest"}'], "whole contest"),
        ([], "empty"),
    ]:
        (tmp_path / "damaged.jsonl").write_text("\n".join(damaged))
        with pytest.raises(gnumber.GNumberError, match=fix):
            gnumber.load(tmp_path / "damaged.jsonl")
    with pytest.raises(gnumber.GNumberError, match="Cannot read"):
        gnumber.load(tmp_path / "missing.jsonl")


def test_a_wrong_address_is_explained_without_its_token(server):
    for url, fix in [
        (f"{server.http}/leagues/mian", "mian"),
        (f"{server.http}/contests/cup", "one of its leagues"),
        (f"{server.tcp}/leagues/main", "Write it like"),
    ]:
        with pytest.raises(gnumber.GNumberError, match=fix) as raised:
            gnumber.load(url + "#token=secret")
        assert "secret" not in str(raised.value)
    server.kill()
    with pytest.raises(gnumber.GNumberError, match="Cannot reach"):
        gnumber.load(f"{server.http}/leagues/main")
