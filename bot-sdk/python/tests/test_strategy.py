"""Whatever a student's function does, the bot lives on and says what happened."""

import math
from contextlib import closing
from fractions import Fraction

import pytest

import gnumber
from gnumber._console import Console
from gnumber._game import Past, place
from gnumber._strategy import Chooser


def answers(strategy, numbers=1, rounds=1, **rules):
    history = Past().history(1, 0, 3, 1000, gnumber.Settings(numbers=numbers, **rules))
    with closing(Console()) as console:
        chooser = Chooser(strategy, console)
        return [chooser.choose(history) for _ in range(rounds)]


@pytest.mark.parametrize(
    ("returned", "numbers", "played"),
    [
        (12, 1, (12.0,)),
        (5e-324, 1, (5e-324,)),
        (Fraction(1, 2), 1, (0.5,)),
        (12.5, 2, (12.5, 12.5)),
        ([1, 2], 2, (1.0, 2.0)),
        ((1, 2), 1, (1.0,)),
    ],
)
def test_an_answer_is_fitted_to_the_league(returned, numbers, played):
    assert answers(lambda history: returned, numbers) == [played]


@pytest.mark.parametrize(
    ("rule", "returned", "played"),
    [
        ("closed", (0, 12.5), (0.0, 12.5)),
        ("whole", (12.5, 99.9), (13.0, 100.0)),
        ("whole", 0.49, (0.0, 0.0)),
        ("whole", 100.2, None),
        ("closed", math.nan, None),
    ],
)
def test_an_answer_follows_the_leagues_range(rule, returned, played):
    assert answers(lambda history: returned, 2, range=rule) == [played]


@pytest.mark.parametrize(
    ("returned", "advice"),
    [
        (None, "Is a `return` missing?"),
        *[(number, "above 0 and below 100") for number in (0, -1, 100, math.nan, math.inf, (5, 100))],
        *[(other, "Return a number") for other in ("12", True, [], [1, 2, 3], {1: 2}, [None], 1j, 10**400, print)],
    ],
)
def test_an_illegal_answer_skips_the_round_and_names_the_fix(returned, advice, capsys):
    assert answers(lambda history: returned) == [None]
    said = capsys.readouterr().err
    assert "Round 1 is skipped" in said and advice in said


def test_an_exception_shows_the_students_own_lines_once(capsys):
    def careless(history):
        return history.g[-1]

    assert answers(careless, rounds=100) == [None] * 100
    said = capsys.readouterr().err
    assert (
        said.count("Traceback") == 1
        and "return history.g[-1]" in said
        and "_strategy.py" not in said.replace("test_strategy.py", "")
    )
    assert "IndexError. (100 times so far)" in said


def test_calling_the_function_instead_of_passing_it_is_explained():
    with pytest.raises(TypeError, match="without brackets"):
        gnumber.play(12.5)


def test_a_leagues_link_is_not_taken_for_the_server():
    with pytest.raises(gnumber.GNumberError, match="Leave out /leagues/"):
        gnumber.play(lambda history: 10, server="http://127.0.0.1:6180/leagues/main")


def test_places():
    ranks = (1, 2, 3, 4, 11, 12, 13, 21, 102, 111)
    assert " ".join(place(rank, 200).split()[0] for rank in ranks) == "1st 2nd 3rd 4th 11th 12th 13th 21st 102nd 111th"


@pytest.mark.parametrize(
    "address", ["", "localhost:6180", "ftp://127.0.0.1", "http://", "tcp://127.0.0.1:x", "http://a b", "http://a..b"]
)
def test_a_bad_address_is_refused_with_examples(address):
    with pytest.raises(gnumber.GNumberError, match="Write it like http://"):
        gnumber.play(lambda history: 10, server=address)
