"""Q-learning: which multiple of recent G wins, given how G has just moved? It needs Gymnasium, and no server.

python q_learning.py --table default --episodes 100
"""

import argparse

import gymnasium
import numpy as np
from numpy.typing import NDArray

MULTIPLES = np.linspace(0.6, 1.4, 9)
MOVES = [0.8, 0.95, 1.05, 1.25]
LEARNING_RATE, DISCOUNT, EXPLORATION = 0.03, 0.3, 0.1


def state_of(recent_g: NDArray[np.float64]) -> int:
    """How the last G compares with the usual one, in five steps from far below to far above."""
    return int(np.searchsorted(np.median(recent_g) * np.array(MOVES), recent_g[-1]))


def train(episodes: int, server: str | None, table: str | None) -> None:
    rng = np.random.default_rng(1)
    q = np.zeros((len(MOVES) + 1, len(MULTIPLES)))
    with gymnasium.make("gnumber.gym:GNumberPractice-v0", server=server, table=table) as env:
        for episode in range(1, episodes + 1):
            recent_g, info = env.reset(seed=episode)
            finished = False
            while not finished:
                state = state_of(recent_g)
                best = np.flatnonzero(q[state] == q[state].max())
                choice = rng.integers(len(MULTIPLES)) if rng.random() < EXPLORATION else rng.choice(best)
                action = np.array([min(1.0, MULTIPLES[choice] * np.median(recent_g))])
                recent_g, reward, finished, _, info = env.step(action)
                future = 0.0 if finished else DISCOUNT * q[state_of(recent_g)].max()
                q[state, choice] += LEARNING_RATE * (float(reward) + future - q[state, choice])
            print(f"Episode {episode}: {info['standing']}")
    print("Best multiple, from G far below the usual to far above:", MULTIPLES[q.argmax(axis=1)].round(1))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", help="default, or your contest's URL; without it, gentle opponents")
    parser.add_argument("--server", help="train in this server's practice leagues instead")
    parser.add_argument("--episodes", type=int, default=5)
    train(**vars(parser.parse_args()))
