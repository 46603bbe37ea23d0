// A bot for the G-number game. README.md says how to build it.

#include "gnumber.hpp"

#include <algorithm>

// ======== CHANGE THIS FUNCTION ========
// Returns a number above 0 and below 100 (or two, in a league of two numbers). The one nearest to G wins.
//
//   history.g        G of each earlier round, oldest first; empty in round 1
//   history.numbers  what was played in the same rounds: numbers[i][seat], empty for an absent seat
//   history.factor   G is this times the mean
std::vector<double> choose(const gnumber::History& history) {
    if (history.g.empty()) return {20};
    // Everyone may aim at the last G, so think one step further.
    return {std::max(history.factor * history.g.back(), 0.000001)};
}

int main(int argc, char** argv) {
    return gnumber::run(choose, argc, argv, "tcp://127.0.0.1:6181", "practice");
}
