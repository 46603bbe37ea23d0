// A bot for the G-number game. README.md says how to build it.

#include "gnumber.h"

// ======== CHANGE THIS FUNCTION ========
// Sets mine[0] to a number above 0 and below 100. The one nearest to G wins.
// In a league of two numbers, set mine[1] too, or mine[0] is played twice.
//
//   history->played     how many rounds have been played; 0 in round 1
//   history->rounds[i]  each of them, oldest first, with .g and .numbers[seat][0]; .counts[seat] is 0 for an absent seat
//   history->factor     G is this times the mean
void choose(const History* history, double mine[2]) {
    if (history->played == 0) {
        mine[0] = 20;
        return;
    }
    // Everyone may aim at the last G, so think one step further.
    double next = history->factor * history->rounds[history->played - 1].g;
    mine[0] = next > 0.000001 ? next : 0.000001;
}

int main(void) {
    return gnumber_run(choose);
}
