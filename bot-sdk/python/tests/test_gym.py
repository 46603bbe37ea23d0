import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from harness import ROOT, STANDING, slow

import gnumber

ID = "gnumber.gym:GNumberPractice-v0"
LEARNER = ROOT / "bot-sdk/python/examples/q_learning.py"


@pytest.fixture(params=["offline", "on a server"])
def where(request):
    return {} if request.param == "offline" else {"server": request.getfixturevalue("server").tcp}


@pytest.fixture
def env(where):
    with gymnasium.make(ID, window=3, **where) as env:
        yield env.unwrapped


def results(env, seed, rounds=20):
    env.reset(seed=seed)
    return [env.step(np.array([0.15]))[4]["result"] for _ in range(rounds)]


@pytest.mark.parametrize("observe", ["g", "numbers"])
def test_gymnasiums_checker_has_nothing_to_say(where, observe):
    with gymnasium.make(ID, observe=observe, **where) as env, warnings.catch_warnings():
        assert not env.spec.nondeterministic, "the checker would leave out its tests of the seed"
        warnings.simplefilter("error")
        check_env(env.unwrapped)


def test_an_episode_is_a_practice_league(env):
    observation, info = env.reset()
    assert observation.tolist() == [0.5] * 3
    rewards, finished = [], False
    while not finished:
        before = observation
        observation, reward, finished, truncated, info = env.step(observation[-1:])
        assert observation.tolist() == [*before[1:], info["result"].g / 100] and not truncated
        rewards.append(reward)
    assert (len(rewards), sum(rewards)) == (1700, info["standing"].score)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(observation[-1:])


def test_a_seed_repeats_its_episode_and_those_after_it(env):
    first = [results(env, 7), results(env, None)]
    assert first == [results(env, 7), results(env, None)]
    assert first[0] != first[1] and first[0] != results(env, 8)


@pytest.mark.parametrize("level", ["gentle", "class"])
def test_a_seed_gives_the_same_episode_with_and_without_a_server(server, level):
    with gymnasium.make(ID, level=level) as offline, gymnasium.make(ID, level=level, server=server.http) as online:
        assert results(offline, 2**63 + 1) == results(online, 2**63 + 1)


def test_her_token_on_a_server_and_her_contests_url_offline_give_the_same_league(server):
    server.create("class", entry="roster")
    tokens = [server.call("/class/players", {"name": name})["token"] for name in ("ada", "bob")]
    server.fetch("/v1/contests", {"id": "cup", "from": "class", "league": {"rounds": 20, "wildcard": 0.5}})
    with gymnasium.make(ID, table=f"{server.http}/contests/cup") as offline:
        expected = results(offline, 3)
    with gymnasium.make(ID, server=server.tcp, token=tokens[0]) as online:
        assert results(online, 3, rounds=19) == expected[:19]
        _, _, finished, _, info = online.step([0.15])
    assert finished and info["standing"].seats == 8 and any(result.wildcard for result in expected)


def test_an_episode_is_the_first_league_that_simulate_plays_for_its_seed():
    with gymnasium.make(ID, table="default") as env:
        points = sum(result.points[-1] for result in results(env, 4, rounds=300))
    assert gnumber.simulate(lambda history: 15, seed=4, leagues=1).points == [points]


def test_it_can_observe_everyones_numbers():
    with gymnasium.make(ID, table="default", numbers=2, observe="numbers", window=2) as env:
        env.reset()
        observation, _, _, _, info = env.step([0.25])
    numbers = [number / 100 for seat in info["result"].numbers for number in seat]
    assert observation.tolist() == [[0.5] * 17, [info["result"].g / 100, *numbers]]
    assert numbers[-2:] == [0.25, 0.25]


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_a_vector_plays_a_league_for_each_seed_and_then_starts_again(mode):
    with gymnasium.make(ID, rounds=3) as env:
        expected = [results(env, seed, rounds=3) for seed in (5, 6)]
    envs = gymnasium.make_vec(ID, num_envs=2, vectorization_mode=mode, rounds=3)
    envs.reset(seed=5)
    steps = [envs.step(np.full((2, 1), 0.15)) for _ in range(5)]
    envs.close()
    assert [[step[4]["result"][index] for step in steps[:3]] for index in (0, 1)] == expected
    assert steps[2][2].all() and [result.round for result in steps[4][4]["result"]] == [1, 1]


def test_the_ends_of_the_action_space_are_played_as_legal_numbers(env):
    env.reset()
    played = [env.step(np.array([action]))[4]["result"].numbers[-1] for action in (0.0, 0.25, 1.0)]
    assert played == [(5e-324,), (25.0,), (99.99999999999999,)]
    with pytest.raises(gymnasium.error.InvalidAction):
        env.step(np.array([np.nan]))


@pytest.mark.parametrize(("range", "expected"), [("closed", [0, 25.6, 100]), ("whole", [0, 26, 100])])
def test_the_nearest_legal_number_follows_the_leagues_range(range, expected):
    with gymnasium.make(ID, range=range) as env:
        env.reset()
        assert [env.step([action])[4]["result"].numbers[-1][0] for action in (-1, 0.256, 2)] == expected


def test_her_token_brings_her_leagues_rules(server):
    server.create("week", numbers=2, entry="roster")
    token = server.call("/week/players", {"name": "ada"})["token"]
    with gymnasium.make(ID, server=server.tcp, level="class", token=token) as env:
        env.reset()
        assert env.step(np.array([0.25]))[4]["result"].numbers[-1] == (25.0, 25.0)


def test_an_option_that_would_have_no_effect_is_refused(server):
    for options, fix in [
        ({"token": "hers"}, "Add server"),
        ({"server": server.tcp, "rounds": 5}, "Leave out server"),
        ({"level": "class", "field": "noisy"}, "only one"),
        ({"level": "hard"}, "gentle, class or champion"),
        ({"observe": "all"}, "'numbers'"),
    ]:
        with pytest.raises(ValueError, match=fix):
            gymnasium.make(ID, **options)


def test_the_q_learning_example_runs_offline(lab):
    run = lab.start(sys.executable, LEARNER, "--table", "default", "--episodes", 2).ends()
    assert "Episode 2: learner finished" in run.stdout and "Best multiple" in run.stdout
    assert "See the game" not in run.stdout


@slow
def test_the_q_learning_example_runs_on_a_server(lab, server):
    run = lab.start(sys.executable, LEARNER, "--server", server.tcp, "--episodes", 1).ends()
    assert STANDING.search(run.stdout) and "Best multiple" in run.stdout
