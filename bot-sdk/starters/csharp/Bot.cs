// A bot for the G-number game. README.md says how to build it.

using System;

public static class Bot
{
    // ======== CHANGE THIS FUNCTION ========
    // Returns a number above 0 and below 100 (or two, in a league of two numbers). The one nearest to G wins.
    //
    //   history.G        G of each earlier round, oldest first; empty in round 1
    //   history.Numbers  what was played in the same rounds: Numbers[i][seat], empty for an absent seat
    //   history.Factor   G is this times the mean
    //   history.Random   random numbers that follow from the league's seed
    static double[] Choose(GNumber.History history)
    {
        if (history.G.Count == 0) return [20];
        // Everyone may aim at the last G, so think one step further.
        return [Math.Max(history.Factor * history.G[^1], 0.000001)];
    }

    public static int Main() => GNumber.Run(Choose);
}
