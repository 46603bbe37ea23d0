import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from harness import ROOT, STANDING


@pytest.fixture
def env(server):
    with gymnasium.make("gnumber.gym:GNumberPractice-v0", server=server.tcp, window=3) as env:
        yield env.unwrapped


def test_gymnasiums_checker_has_nothing_to_say(env):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env)


def test_an_episode_is_a_practice_league(env):
    observation, info = env.reset()
    assert observation.tolist() == [0.5] * 3
    rewards, finished = [], False
    while not finished:
        observation, reward, finished, truncated, info = env.step(observation[-1:])
        assert observation[-1] == info["result"].g / 100 and not truncated
        rewards.append(reward)
    assert (len(rewards), sum(rewards)) == (1700, info["standing"].score)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(observation[-1:])


def test_the_ends_of_the_action_space_are_played_as_legal_numbers(env):
    env.reset()
    played = [env.step(np.array([action]))[4]["result"].numbers[-1] for action in (0.0, 0.25, 1.0)]
    assert played == [(5e-324,), (25.0,), (99.99999999999999,)]
    with pytest.raises(gymnasium.error.InvalidAction):
        env.step(np.array([np.nan]))


def test_her_token_brings_her_leagues_rules(server):
    server.create("week", numbers=2, entry="roster")
    token = server.call("/week/players", {"name": "ada"})["token"]
    with gymnasium.make("gnumber.gym:GNumberPractice-v0", server=server.tcp, level="class", token=token) as env:
        env.reset()
        assert env.step(np.array([0.25]))[4]["result"].numbers[-1] == (25.0, 25.0)


def test_the_q_learning_example_runs(lab, server):
    example = ROOT / "bot-sdk/python/examples/q_learning.py"
    run = lab.start(sys.executable, example, "--server", server.tcp, "--episodes", 1).ends()
    assert STANDING.search(run.stdout) and "Best multiple" in run.stdout
