// A bot for the G-number game. Build it with: javac Bot.java   Run it with: java Bot

public class Bot {
    // ======== CHANGE THIS FUNCTION ========
    /**
     * Returns a number above 0 and below 100 (or two, in a league of two numbers). The one nearest to G wins.
     *
     * <pre>
     * history.g        G of each earlier round, oldest first; empty in round 1
     * history.numbers  what was played in the same rounds: numbers.get(i)[seat], empty for an absent seat
     * history.factor   G is this times the mean
     * </pre>
     */
    static double[] choose(GNumber.History history) {
        if (history.g.isEmpty()) return new double[] {20};
        // Everyone may aim at the last G, so think one step further.
        double lastG = history.g.get(history.g.size() - 1);
        return new double[] {Math.max(history.factor * lastG, 0.000001)};
    }

    public static void main(String[] args) {
        GNumber.run(Bot::choose, args, "http://127.0.0.1:6180", "practice");
    }
}
