// Plays a bot on stdin and stdout: a JSON line in and a line of numbers out, each round. `gnumber bot` does the
// networking.

#nullable enable

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text.Json;

public static class GNumber
{
    public sealed class History(int seed)
    {
        /// <summary>The round to play, counted from 1.</summary>
        public long Round { get; internal set; }

        /// <summary>Your own index in a round's numbers.</summary>
        public int Seat { get; internal set; }

        public double Factor { get; internal set; }
        public List<double> G { get; } = [];
        public List<double[][]> Numbers { get; } = [];
        public Random Random { get; } = new(seed);
    }

    /// <summary>Plays until the league is over. An exception in <c>choose</c> costs only its round.</summary>
    public static int Run(Func<History, double[]> choose)
    {
        if (Environment.GetEnvironmentVariable("GNUMBER_STDIO") == null)
        {
            Console.Error.WriteLine("This bot plays through gnumber. Start it with: gnumber bot \"cmd:dotnet out/bot.dll\"");
            return 2;
        }
        // Stdout is for the answers alone, so whatever the bot prints goes to stderr.
        TextWriter answers = Console.Out;
        Console.SetOut(Console.Error);

        History? history = null;
        int errors = 0;
        while (Console.ReadLine() is string line)
        {
            using JsonDocument question = JsonDocument.Parse(line);
            history ??= new History(unchecked((int)question.RootElement.GetProperty("seed").GetUInt32()));
            Read(question.RootElement, history);
            try
            {
                answers.WriteLine(Answer(choose(history)));
            }
            catch (Exception error)
            {
                if (++errors <= 3 || errors % 500 == 0) Console.Error.WriteLine($"Round {history.Round} is skipped: {error}");
                answers.WriteLine("skip");
            }
            answers.Flush();
        }
        return 0;
    }

    static void Read(JsonElement question, History history)
    {
        history.Round = question.GetProperty("round").GetInt64();
        history.Seat = question.GetProperty("seat").GetInt32();
        history.Factor = question.GetProperty("settings").GetProperty("factor").GetDouble();
        foreach (JsonElement result in question.GetProperty("results").EnumerateArray())
        {
            history.G.Add(result.GetProperty("g").GetDouble());
            history.Numbers.Add(result.GetProperty("numbers").EnumerateArray().Select(NumbersOfSeat).ToArray());
        }
    }

    static double[] NumbersOfSeat(JsonElement numbers) =>
        numbers.ValueKind == JsonValueKind.Null ? [] : numbers.EnumerateArray().Select(each => each.GetDouble()).ToArray();

    static string Answer(double[] numbers)
    {
        string text = string.Join(" ", numbers.Select(number => number.ToString("R", CultureInfo.InvariantCulture)));
        // gnumber holds the numbers against the league's range, and rounds them where they must be whole.
        bool isLegal = numbers.Length is 1 or 2 && numbers.All(number => number >= 0 && number <= 100);
        return isLegal ? text : throw new ArgumentException($"Choose returned [{text}]. Stay between 0 and 100.");
    }
}
