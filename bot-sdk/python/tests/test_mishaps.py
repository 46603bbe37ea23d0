"""Each test names a mishap on the link, causes it, and checks what the bot does."""

import os
from pathlib import Path

import pytest
from scripted import FINISHED, error, example, result, round_, welcome

from gnumber import GNumberError, _session, _tcp


def saved_tokens():
    return [path.read_text().strip() for path in Path(os.environ["GNUMBER_HOME"]).glob("tokens/*")]


def test_a_lost_welcome_is_harmless_since_the_token_was_saved_first(script):
    first = script.start()
    assert saved_tokens() == [first.join["token"]]
    first.close()
    second = script.accept()
    assert second.join == first.join
    second.send(welcome())
    script.finish()


def test_a_bot_rejoins_the_league_it_was_given_after_its_last_result(script):
    peer = script.start(league="practice")
    peer.send(welcome(id="practice-7"), result(1), result(2))
    peer.close()
    peer = script.accept()
    assert (peer.join["league"], peer.join["after"]) == ("practice-7", 2)
    assert (peer.join["uid"], peer.join["token"]) == (welcome()["league"]["uid"], welcome()["token"])
    peer.send(welcome(played=4), result(3), result(4), round_(5))
    assert peer.receive()["round"] == 5
    assert script.asked[0].g == [1, 2, 3, 4]
    script.finish()


@pytest.mark.parametrize("mishap", ["drop", "unavailable"])
def test_an_unacknowledged_submission_is_sent_again_unchanged(script, mishap):
    peer = script.start(lambda history: len(script.asked))
    peer.send(welcome(), round_(1))
    submission = peer.receive()
    if mishap == "drop":
        peer.close()
    else:
        peer.send(error(mishap, retry=True))
    peer = script.accept()
    peer.send(welcome(), round_(1))
    assert peer.receive() == submission
    script.finish()


def test_a_submission_refused_in_a_pause_is_sent_again_after_it(script):
    peer = script.start(lambda history: len(script.asked))
    peer.send(welcome(), round_(1))
    submission = peer.receive()
    peer.send(error("not_running", retry=True), round_(1))
    assert peer.receive() == submission
    script.finish()


def test_rounds_that_have_closed_are_not_played(script):
    peer = script.start()
    peer.send(welcome(), round_(1), result(1), round_(2), result(2), error("late"), error("new_code"), round_(3))
    assert peer.receive()["round"] == 3
    script.finish()
    assert [history.round for history in script.asked] == [3]


def test_a_silent_link_is_given_up(script, monkeypatch):
    clock = iter([0, 11, 26])
    monkeypatch.setattr(_tcp, "monotonic", lambda: next(clock, 26))
    script.start()
    script.accept().send(welcome())
    script.finish()


def test_a_gap_in_the_results_is_fetched(script):
    script.start().send(welcome(), result(1), result(1), result(3))
    peer = script.accept()
    assert peer.join["after"] == 1
    peer.send(welcome(played=3))
    script.finish()


def test_history_is_fetched_afresh_from_a_server_restored_from_a_backup(script):
    peer = script.start()
    peer.send(welcome(), result(1), result(2))
    peer.close()
    script.accept().send(welcome(played=1))
    peer = script.accept()
    assert peer.join["after"] == 0
    peer.send(welcome(played=1))
    script.finish()


def test_only_the_last_2000_rounds_of_a_long_league_are_fetched(script):
    script.start().send(welcome(played=50_000), result(1))
    peer = script.accept()
    assert peer.join["after"] == 48_000
    peer.send(welcome(played=50_000), *map(result, range(48_001, 50_001)), round_(50_001))
    assert peer.receive()["round"] == 50_001 and len(script.asked[0].g) == 2000
    script.finish()


def test_pauses_between_tries_grow_to_two_seconds_at_most(script, monkeypatch, capsys):
    pauses = []
    monkeypatch.setattr(_session, "sleep", pauses.append)
    peer = script.start()
    for _ in range(30):
        peer.send(error("rate_limited", retry=True))
        peer = script.accept()
    peer.send(welcome())
    script.finish()
    assert pauses[0] <= 0.1 and 1 <= pauses[-1] <= max(pauses) <= 2
    said = capsys.readouterr().err
    assert said.count(f"Waiting for the server at {script.url} (Because of rate_limited)") == 1
    assert "Waiting for the league to start." in said


@pytest.mark.parametrize("messages", [[error("name_taken")], [error("not_running")], [welcome(), error("replaced")]])
def test_a_bot_stops_where_trying_again_cannot_help(script, messages):
    script.start().send(*messages)
    with pytest.raises(GNumberError, match="Because of") as raised:
        script.outcome()
    assert raised.value.code == messages[-1]["code"]


def test_a_bot_numbers_its_joins_and_stops_when_replaced(script):
    first = script.start()
    first.close()
    second = script.accept()
    assert second.attempt == {"run": first.attempt["run"], "number": 2}
    second.send(welcome(), error("replaced"))
    with pytest.raises(GNumberError, match="replaced"):
        script.outcome()


def test_a_bot_plays_every_heat_afresh_and_ends_with_its_place(script, capsys):
    peer = script.start(league="cup", name=None, token=welcome()["token"])
    knock = peer.join
    for heat in (1, 2, 3):
        peer.send(error("not_running", retry=True))
        peer = script.accept()
        assert peer.join == knock
        peer.send(welcome(contest={"id": "cup", "heat": heat, "heats": 3}), result(1), round_(2))
        assert peer.receive()["round"] == 2
        if heat == 2:  # This league is deleted while the bot is away.
            peer.close()
            script.accept().send(error("not_found"))
        else:
            peer.send(result(2), FINISHED)
        peer = script.accept()
    place = {"contest": "cup", "name": "ada", "rank": 3, "seats": 40, "score": 12.5, "url": "URL"}
    peer.send({**error("not_running"), "place": place})
    standing = script.outcome()
    assert str(standing) == "ada finished 3rd of 40 in the contest cup, with a mean score of 12.50. See it at URL"
    assert standing.played == 2 and [history.g for history in script.asked] == [[1]] * 3
    said = capsys.readouterr().err
    assert "Heat 3 of 3: 1st of 3" in said and "Waiting for the server" not in said


def test_a_bot_sees_the_last_2000_rounds_and_cannot_spoil_them(script):
    def vandal(history):
        seen.append((len(history.g), history.g[-1], history.results[0].round))
        history.g.clear()
        history.results.clear()
        return 10

    seen = []
    peer = script.start(vandal)
    peer.send(welcome(), *map(result, range(1, 2101)), round_(2101))
    peer.receive()
    peer.send(example("accepted"), result(2101), round_(2102))
    peer.receive()
    script.finish()
    assert seen == [(2000, 2100, 101), (2000, 2101, 102)]


def test_a_token_that_cannot_be_saved_is_shown_instead(script, tmp_path, capsys):
    (tmp_path / "home").write_text("a file where the folder should be")
    peer = script.start()
    peer.send(welcome())
    script.finish()
    assert f"--token {peer.join['token']}" in capsys.readouterr().err
