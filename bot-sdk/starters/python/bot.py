"""A bot for the G-number game. Run it with: python bot.py"""

import gnumber


# ======== CHANGE THIS FUNCTION ========
def choose(history: gnumber.History) -> float:
    """Returns a number above 0 and below 100. The one nearest to G wins the round.

    history.g         G of each earlier round, oldest first; empty in round 1
    history.results   the same rounds, with every seat's numbers and points
    history.settings  the league's rules, such as .factor
    """
    if not history.g:
        return 20
    # Everyone may aim at the last G, so think one step further.
    return max(history.settings.factor * history.g[-1], 0.000001)


if __name__ == "__main__":
    gnumber.main(choose, server="http://127.0.0.1:6180", league="practice")
