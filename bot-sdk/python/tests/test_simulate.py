"""A function against built-in bots, with no server."""

import random
import sys

import pytest

import gnumber

SHORT = {"leagues": 3, "rounds": 40}


def follower(history):
    return history.g[-1] * random.uniform(0.9, 1.1) if history.g else 20


def histories(**options):
    seen = []
    scores = gnumber.simulate(lambda history: seen.append(history) or follower(history), **options)
    return seen, scores


def test_the_default_is_the_table_of_a_default_contest():
    seen, scores = histories(leagues=2)
    assert [history.round for history in seen] == [*range(1, 301)] * 2
    assert (seen[0].seat, seen[0].seats, seen[0].settings.wildcard) == (7, 8, 0.02)
    assert scores.seats == 8 and scores.mean == sum(scores.points) / 2
    assert seen[299].g != seen[599].g


def test_the_scores_are_the_points_that_the_function_saw_itself_win():
    seen = []

    def passes_the_last_round(history):
        seen.append(history)
        return follower(history) if history.round < 60 else None

    scores = gnumber.simulate(passes_the_last_round, field="practice", rounds=60, leagues=2)
    won = [sum(result.points[20] for result in history.results) for history in seen if history.round == 60]
    assert scores.points == won and min(won) > 0 and scores.seats == 21


def test_a_seed_repeats_the_leagues_and_leaves_the_callers_random_numbers_alone():
    before = random.getstate()
    first = histories(seed=5, **SHORT)
    assert random.getstate() == before
    random.random()
    assert first == histories(seed=5, **SHORT) != histories(seed=6, **SHORT)


def test_a_contests_url_names_its_table(server):
    rules = {"rounds": 7, "numbers": 2, "scoring": "classic", "bots": ["constant:value=42"]}
    server.create("class", entry="roster")
    for name in ("ada", "bob"):
        server.call("/class/players", {"name": name})
    server.fetch("/v1/contests", {"id": "cup", "from": "class", "min_seats": 5, "league": rules})
    seen, scores = histories(table=f"{server.http}/contests/cup", leagues=1)
    assert (len(seen), scores.seats, seen[-1].settings.scoring) == (7, 5, "classic")
    assert seen[-1].results[0].numbers[0] == (42, 42)


def test_an_exception_costs_its_round_and_is_shown(capfd):
    assert gnumber.simulate(lambda history: history.g[-1], **SHORT).mean > 0
    assert "IndexError" in capfd.readouterr().err


@pytest.mark.parametrize(
    ("options", "fix"),
    [
        ({"field": "klass"}, "champion"),
        ({"round": 5}, "rounds"),
        ({"rounds": 0}, "1 or more"),
        ({"numbers": 3}, "from 1 to 2"),
        ({"table": "nowhere.toml"}, "nowhere.toml"),
        ({"leagues": 0}, "1 or more"),
        ({"seed": -1}, "from 0"),
    ],
)
def test_a_wrong_option_is_explained(options, fix):
    with pytest.raises((gnumber.GNumberError, ValueError), match=fix) as raised:
        gnumber.simulate(follower, **options)
    assert "Usage" not in str(raised.value)


def test_a_missing_command_is_explained(monkeypatch, tmp_path):
    monkeypatch.setenv("GNUMBER", str(tmp_path / "nothing"))
    with pytest.raises(gnumber.GNumberError, match="is no program"):
        gnumber.simulate(follower)
    monkeypatch.delenv("GNUMBER")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(gnumber.GNumberError, match="needs the gnumber command"):
        gnumber.simulate(follower)


def test_the_package_starts_without_what_only_offline_play_needs(lab):
    program = "import sys, gnumber; print({'gnumber._arena', 'gnumber._download', 'gnumber._http'} & set(sys.modules))"
    assert lab.start(sys.executable, "-c", program).ends().stdout == "set()\n"
