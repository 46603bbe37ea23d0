"""Tunes two parameters of a bot with Optuna, at the table of a contest. It needs no server.

python tune.py --table default --trials 40
"""

import argparse
import statistics

import optuna

import gnumber


def bot(window: int, multiple: float) -> gnumber.Strategy:
    def choose(history: gnumber.History) -> float:
        return min(99, multiple * statistics.median(history.g[-window:])) if history.g else 20

    return choose


def tune(table: str, trials: int, leagues: int) -> None:
    def points(trial: optuna.Trial) -> float:
        choose = bot(trial.suggest_int("window", 1, 30), trial.suggest_float("multiple", 0.5, 1.5))
        # Every trial plays the same leagues, so that only the parameters differ.
        return gnumber.simulate(choose, table=table, leagues=leagues, seed=1).mean

    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=1))
    study.optimize(points, n_trials=trials)
    print(f"Best parameters: {study.best_params}, with {study.best_value:.1f} points.")
    # The best of many trials was partly lucky. Leagues that it was not tuned on give a fair figure.
    print("In new leagues:", gnumber.simulate(bot(**study.best_params), table=table, leagues=leagues, seed=2))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", default="default", help="default, or your contest's URL")
    parser.add_argument("--trials", type=int, default=40)
    parser.add_argument("--leagues", type=int, default=20)
    tune(**vars(parser.parse_args()))
