// A bot for the G-number game. README.md says how to build it.

#include "gnumber.hpp"

#include <algorithm>
#include <numeric>

// ======== CHANGE THIS FUNCTION ========
// Returns a number above 0 and below 100 (or two, in a league of two numbers). The one nearest to G wins.
//
//   history.g        G of each earlier round, oldest first; empty in round 1
//   history.numbers  what was played in the same rounds: numbers[i][seat], empty for an absent seat
//   history.factor   G is this times the mean
std::vector<double> choose(const gnumber::History& history) {
    int recent = std::min(5, static_cast<int>(history.g.size()));
    if (recent == 0) return {20};
    double mean = std::accumulate(history.g.end() - recent, history.g.end(), 0.0) / recent;
    return {std::max(mean, 0.000001)};
}

int main(int argc, char** argv) {
    return gnumber::run(choose, argc, argv, "tcp://127.0.0.1:6181", "practice");
}
