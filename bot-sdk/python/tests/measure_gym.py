"""Measures the learning environment's steps a second, offline and through a server. It needs Gymnasium and pytest:

GNUMBER=target/release/gnumber target/tools/venv/bin/python bot-sdk/python/tests/measure_gym.py

Each figure is the median of three runs of at least a second, in whole episodes with their resets.
"""

import os
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
sys.path.insert(0, str(Path(__file__).parents[3] / "tests/support"))

import gymnasium
import numpy as np
from harness import GNUMBER, Lab, Server

ID = "gnumber.gym:GNumberPractice-v0"


def one_run(env, action):
    steps = 0
    started = time.perf_counter()
    while time.perf_counter() < started + 1:
        env.reset()
        finished = False
        while not finished:
            finished = env.step(action)[2]
            finished = finished if isinstance(finished, bool) else finished.all()
            steps += len(action)
    return steps / (time.perf_counter() - started)


def steps_a_second(env):
    with closing(env):
        return statistics.median(one_run(env, np.full(env.action_space.shape, 0.15)) for _ in range(3))


def main():
    os.environ["GNUMBER"] = GNUMBER
    with tempfile.TemporaryDirectory() as folder, closing(Lab(Path(folder))) as lab:
        server = Server(lab)
        over_http = steps_a_second(gymnasium.make(ID, server=server.http))
        speeds = {"server, HTTP": over_http, "server, TCP": steps_a_second(gymnasium.make(ID, server=server.tcp))}
    speeds["offline"] = steps_a_second(gymnasium.make(ID))
    speeds["offline, every number observed"] = steps_a_second(gymnasium.make(ID, observe="numbers"))
    speeds["offline, default table"] = steps_a_second(gymnasium.make(ID, table="default"))
    speeds["offline, vector of 8"] = steps_a_second(gymnasium.make_vec(ID, num_envs=8))
    for name, speed in speeds.items():
        print(f"{name:32} {speed:8,.0f} steps a second {speed / over_http:6.1f} times HTTP")


if __name__ == "__main__":
    main()
