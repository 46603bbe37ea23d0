// Talks to the server for Bot.java, over HTTP(S). You need not change this file.

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.math.BigInteger;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

final class GNumber {
    /** All that a bot is told. The lists hold the last 2000 rounds. */
    static final class History {
        int round;
        int seat;
        /** How many numbers the league takes: 1 or 2. */
        int count;
        /** "open", "closed" (0 and 100 too) or "whole" (your numbers are rounded). */
        String range;
        double factor;
        List<Double> g;
        List<double[][]> numbers;
    }

    private static final List<String> OPTIONS =
            List.of("--server", "--league", "--level", "--name", "--code", "--token");
    private static final String HOW_TO_ENTER =
            "give your --token if the organiser gave you one, or else choose a --name.";
    private static final int REMEMBERED_ROUNDS = 2000;

    private final Function<History, double[]> choose;
    private final List<Double> g = new ArrayList<>();
    private final List<double[][]> numbers = new ArrayList<>();
    private GNumberWeb web;
    private int played;
    private int failures;

    private GNumber(Function<History, double[]> choose) {
        this.choose = choose;
    }

    /** Reads the command line, and plays a league or a whole contest. */
    static void run(Function<History, double[]> choose, String[] args, String server, String league) {
        Map<String, String> options = new HashMap<>(Map.of("--server", server, "--league", league));
        for (int i = 0; i < args.length; i += 2) {
            if (!OPTIONS.contains(args[i]) || i + 1 == args.length) {
                GNumberWeb.fail("Options, each with a value: " + OPTIONS);
            }
            options.put(args[i], args[i + 1]);
        }
        try {
            if ("1".equals(System.getenv("GNUMBER_STDIO"))) new GNumber(choose).serveStdio();
            else new GNumber(choose).play(options);
        } catch (Exception error) {
            GNumberWeb.fail(error.toString());
        }
    }

    private void play(Map<String, String> options) throws Exception {
        web = new GNumberWeb(options.get("--server"));
        String league = options.containsKey("--level") ? "practice" : options.get("--league");
        boolean practice = league.equals("practice");
        String name = options.getOrDefault("--name", practice ? "me" : null);
        String token = options.getOrDefault("--token", readToken(Path.of("gnumber-token.txt"), null));
        if (token == null && name == null) GNumberWeb.fail("To play in " + league + ", " + HOW_TO_ENTER);
        if (token == null) token = practice ? UUID.randomUUID().toString() : keptToken(web.server.getHost(), name);
        String join = "{\"name\":" + Json.quote(name) + ",\"code\":" + Json.quote(options.get("--code"))
                + ",\"level\":" + Json.quote(options.get("--level")) + ",\"token\":" + Json.quote(token) + "}";

        // The id of a contest is a door: it leads to one league in each heat, and at last tells the bot its place.
        boolean inContest = false;
        String waitingFor = "";
        while (true) {
            Json answer = web.ask(URLEncoder.encode(league, UTF_8) + "/players", null, join);
            String message = answer.get("message").text;
            if (answer.get("code").is("not_running") && answer.get("retry").is("true")) {
                if (!message.equals(waitingFor)) System.err.println(waitingFor = message);
                Thread.sleep(100);
            } else if (answer.get("code").is("not_running") && (inContest || answer.has("place"))) {
                System.out.println(message);
                return;
            } else {
                playLeague(must(answer));
                inContest = answer.get("league").has("contest");
                if (!inContest) return;
                league = answer.get("league").get("contest").get("id").text;
            }
        }
    }

    private void playLeague(Json welcome) throws InterruptedException {
        Json league = welcome.get("league"), contest = league.get("contest"), seat = welcome.get("seat");
        String id = league.get("id").text, token = welcome.get("token").text, name = welcome.get("name").text;
        boolean inContest = league.has("contest");
        String heat = inContest ? "Heat " + contest.get("heat").text + " of " + contest.get("heats").text + ": " : "";
        System.err.println(heat + "Joined " + id + " as " + name + ". Watch it at " + welcome.get("url").text);
        played = Math.max(0, league.get("played").integer() - REMEMBERED_ROUNDS);
        g.clear();
        numbers.clear();

        String state = "running";
        while (true) {
            Json news = web.ask(id + "/next?wait_ms=5000&after=" + played, token, null);
            if (inContest && news.get("code").is("not_found")) return; // the organiser has discarded the heat
            remember(must(news).get("results"));
            if (news.get("more").is("true")) continue;
            if (news.get("state").is("finished")) break;
            if (!news.get("state").is(state)) System.err.println("The league is " + news.get("state").text + ".");
            state = news.get("state").text;
            if (news.get("round").is("null")) continue;
            int round = news.get("round").integer();
            double[] mine = decide(round, seat.integer(), league);
            // Unlike String.format, Arrays.toString writes a decimal point in every country.
            String body = "{\"round\":" + round + ",\"numbers\":" + Arrays.toString(mine) + "}";
            Json answer = web.ask(id + (mine == null ? "/passes" : "/submissions"), token, body);
            if (answer.has("code")) System.err.println(answer.get("message").text);
        }

        List<Json> rankings = web.ask(id + "/rankings", token, null).get("rankings").items;
        if (!inContest) showDebrief(id + "/players/" + seat.text + "/debrief", token);
        for (Json row : rankings) {
            if (!row.get("seat").is(seat.text)) continue;
            int rank = row.get("rank").integer();
            String suffix = List.of("th", "st", "nd", "rd").get(rank / 10 % 10 == 1 || rank % 10 > 3 ? 0 : rank % 10);
            String place = rank + suffix + " of " + rankings.size() + " with a score of " + row.get("score").text + ".";
            if (inContest) System.err.println(heat + place);
            else System.out.println(name + " finished " + place + "\nSee the game: " + welcome.get("url").text);
        }
    }

    private void showDebrief(String route, String token) throws InterruptedException {
        try {
            for (Json line : Json.parse(web.askOnce(route, token, null).body()).get("lines").items) {
                System.err.println(line.text);
            }
        } catch (IOException | IndexOutOfBoundsException error) {
            // The standing matters more, and the league's page has the debrief too.
        }
    }

    /** Plays as a cmd: bot, where stdout is for the answers alone. */
    private void serveStdio() throws IOException {
        PrintStream answers = System.out;
        System.setOut(System.err);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line; (line = input.readLine()) != null; answers.flush()) {
            Json question = Json.parse(line);
            remember(question.get("results"));
            int round = question.get("round").integer(), seat = question.get("seat").integer();
            double[] mine = decide(round, seat, question.get("settings"));
            answers.println(mine == null ? "skip" : Arrays.toString(mine).replaceAll("[\\[\\],]", ""));
        }
    }

    private void remember(Json results) {
        for (Json result : results.items) {
            played = result.get("round").integer();
            g.add(result.get("g").number());
            numbers.add(result.get("numbers").items.stream()
                    .map(seat -> seat.items.stream().mapToDouble(Json::number).toArray())
                    .toArray(double[][]::new));
            if (g.size() > REMEMBERED_ROUNDS) {
                g.remove(0);
                numbers.remove(0);
            }
        }
    }

    /** As many legal numbers as the league takes, or null if the strategy failed. */
    private double[] decide(int round, int seat, Json settings) {
        History history = new History();
        history.round = round;
        history.seat = seat;
        history.count = settings.get("numbers").integer();
        history.range = settings.get("range").text;
        history.factor = settings.get("factor").number();
        history.g = new ArrayList<>(g);
        history.numbers = new ArrayList<>(numbers);
        try {
            double[] mine = choose.apply(history);
            boolean takesEnds = history.range.equals("closed") || history.range.equals("whole");
            DoublePredicate isLegal = x -> takesEnds ? x >= 0 && x <= 100 : x > 0 && x < 100;
            if (mine == null || mine.length == 0 || !Arrays.stream(mine).allMatch(isLegal)) {
                String range = takesEnds ? "from 0 to 100" : "above 0 and below 100";
                throw new ArithmeticException(Arrays.toString(mine) + " is not " + range + ".");
            }
            if (history.range.equals("whole")) mine = Arrays.stream(mine).map(Math::round).toArray();
            return history.count == 1 ? new double[] {mine[0]} : new double[] {mine[0], mine[mine.length > 1 ? 1 : 0]};
        } catch (RuntimeException error) {
            if (++failures <= 3 || failures % 500 == 0) {
                System.err.println("Round " + round + " is skipped:");
                error.printStackTrace();
            }
            return null;
        }
    }

    private static Json must(Json answer) {
        if (answer.has("code")) GNumberWeb.fail(answer.get("message").text);
        return answer;
    }

    /** The token of this name on this server. It is saved before joining, so the bot can always return. */
    private static String keptToken(String hostname, String name) throws Exception {
        String host = List.of("127.0.0.1", "[::1]").contains(String.valueOf(hostname)) ? "localhost" : hostname;
        String seat = (host + "\n").replaceAll("[\\[\\]]", "") + name.replaceAll("^ +| +$| (?= )", "");
        // Every client keeps it in `file`. Version 0.1.0 of this starter, and of the C++ one, had other names for that.
        Path file = tokenFile(seat.codePoints().map(Character::toLowerCase));
        Path ownOld = tokenFile((host + "\n" + name.strip().toLowerCase(Locale.ROOT)).codePoints());
        Path cppOld = tokenFile(seat.codePoints().map(c -> c < 128 ? Character.toLowerCase(c) : c));
        String token = readToken(ownOld, readToken(file, readToken(cppOld, UUID.randomUUID().toString())));
        if (readToken(file, null) == null) {
            // A temporary file is private from the start.
            Path draft = Files.createTempFile(Files.createDirectories(file.getParent()), null, null);
            Files.move(Files.writeString(draft, token), file, StandardCopyOption.REPLACE_EXISTING);
        }
        return token;
    }

    private static Path tokenFile(IntStream seat) throws Exception {
        Map<String, String> env = System.getenv();
        boolean mac = System.getProperty("os.name").startsWith("Mac");
        String unixData = System.getProperty("user.home") + (mac ? "/Library/Application Support" : "/.local/share");
        String data = env.getOrDefault("APPDATA", env.getOrDefault("XDG_DATA_HOME", unixData));
        byte[] text = seat.mapToObj(Character::toString).collect(Collectors.joining()).getBytes(UTF_8);
        String digest = String.format("%064x", new BigInteger(1, MessageDigest.getInstance("SHA-256").digest(text)));
        return Path.of(env.getOrDefault("GNUMBER_HOME", data + "/gnumber"), "tokens", digest.substring(0, 32));
    }

    /** A token is plain ASCII, so whatever an editor has added around it is dropped. */
    private static String readToken(Path file, String otherwise) throws IOException {
        String token = Files.exists(file) ? Files.readString(file, ISO_8859_1).replaceAll("[^!-~]", "") : "";
        return token.length() >= 24 ? token : otherwise;
    }
}
