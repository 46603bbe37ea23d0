// Talks to the server for Bot.java, over HTTP(S). You need not change this file.

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.math.BigInteger;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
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
        double factor;
        List<Double> g;
        List<double[][]> numbers;
    }

    private static final List<String> OPTIONS = List.of("--server", "--league", "--name", "--code", "--token");
    private static final int REMEMBERED_ROUNDS = 2000;

    private final Function<History, double[]> choose;
    private final List<Double> g = new ArrayList<>();
    private final List<double[][]> numbers = new ArrayList<>();
    private HttpClient http;
    private String token;
    private boolean seated;
    private int played;
    private int failures;

    private GNumber(Function<History, double[]> choose) {
        this.choose = choose;
    }

    /** Reads the command line, and plays one league. */
    static void run(Function<History, double[]> choose, String[] args, String server, String league) {
        Map<String, String> options = new HashMap<>(Map.of("--server", server, "--league", league));
        for (int i = 0; i < args.length; i += 2) {
            if (!OPTIONS.contains(args[i]) || i + 1 == args.length) fail("Options, each with a value: " + OPTIONS);
            options.put(args[i], args[i + 1]);
        }
        try {
            if ("1".equals(System.getenv("GNUMBER_STDIO"))) new GNumber(choose).serveStdio();
            else new GNumber(choose).play(options);
        } catch (Exception error) {
            fail(error.toString());
        }
    }

    private void play(Map<String, String> options) throws Exception {
        String server = options.get("--server").replaceAll("/+$", ""), league = options.get("--league");
        if (!server.matches("https?://\\S+")) fail("Give the server's address like http://192.168.1.20:6180");
        boolean practice = league.equals("practice");
        String name = options.getOrDefault("--name", practice ? "me" : null);
        token = practice ? UUID.randomUUID().toString() : options.get("--token");
        if (token == null && name == null) fail("To play in " + league + ", choose a --name, or give your --token.");
        if (token == null) token = keptToken(URI.create(server).getHost(), name);

        http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).executor(Runnable::run).build();
        String join = "{\"name\":" + Json.quote(name) + ",\"code\":" + Json.quote(options.get("--code"))
                + ",\"token\":" + Json.quote(token) + "}";
        Json welcome = must(request(server + "/v1/leagues/" + URLEncoder.encode(league, UTF_8) + "/players", join));
        Json settings = welcome.get("league");
        seated = true;
        played = Math.max(0, settings.get("played").integer() - REMEMBERED_ROUNDS);
        String id = settings.get("id").text;
        String url = server + "/v1/leagues/" + id, page = welcome.get("url").text;
        System.err.println("Joined " + id + " as " + welcome.get("name").text + ". Watch it at " + page);

        String state = "running";
        while (true) {
            Json news = must(request(url + "/next?wait_ms=5000&after=" + played, null));
            remember(news.get("results"));
            if (news.get("more").is("true")) continue;
            if (news.get("state").is("finished")) break;
            if (!news.get("state").is(state)) System.err.println("The league is " + news.get("state").text + ".");
            state = news.get("state").text;
            if (news.get("round").is("null")) continue;
            int round = news.get("round").integer();
            double[] mine = decide(round, welcome.get("seat").integer(), settings);
            // Unlike String.format, Arrays.toString writes a decimal point in every country.
            String body = "{\"round\":" + round + ",\"numbers\":" + Arrays.toString(mine) + "}";
            Json answer = request(url + (mine == null ? "/passes" : "/submissions"), body);
            if (!answer.get("code").is("null")) System.err.println(answer.get("message").text);
        }

        List<Json> rankings = must(request(url + "/rankings", null)).get("rankings").items;
        for (Json row : rankings) {
            if (!row.get("seat").is(welcome.get("seat").text)) continue;
            int rank = row.get("rank").integer();
            String suffix = List.of("th", "st", "nd", "rd").get(rank / 10 % 10 == 1 || rank % 10 > 3 ? 0 : rank % 10);
            System.out.println(row.get("name").text + " finished " + rank + suffix + " of " + rankings.size()
                    + " with a score of " + row.get("score").text + ".");
        }
        System.out.println("See the game: " + page);
    }

    /** Plays as a cmd: bot, where stdout is for the answers alone. */
    private void serveStdio() throws IOException {
        PrintStream answers = System.out;
        System.setOut(System.err);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line; (line = input.readLine()) != null; answers.flush()) {
            Json question = Json.parse(line);
            remember(question.get("results"));
            double[] mine = decide(question.get("round").integer(), question.get("seat").integer(), question.get("settings"));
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
        history.factor = settings.get("factor").number();
        history.g = new ArrayList<>(g);
        history.numbers = new ArrayList<>(numbers);
        try {
            double[] mine = choose.apply(history);
            if (mine == null || mine.length == 0 || !Arrays.stream(mine).allMatch(x -> x > 0 && x < 100)) {
                throw new ArithmeticException(Arrays.toString(mine) + " is not above 0 and below 100.");
            }
            return history.count == 1 ? new double[] {mine[0]} : new double[] {mine[0], mine[mine.length > 1 ? 1 : 0]};
        } catch (RuntimeException error) {
            if (++failures <= 3 || failures % 500 == 0) {
                System.err.println("Round " + round + " is skipped:");
                error.printStackTrace();
            }
            return null;
        }
    }

    /** Asks until the server answers, which carries the bot over a restart. Every request here is safe to repeat. */
    private Json request(String url, String body) throws InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url)).timeout(Duration.ofSeconds(20));
        if (!url.endsWith("/players")) request.header("Authorization", "Bearer " + token);
        if (body != null) request.POST(HttpRequest.BodyPublishers.ofString(body));
        for (int attempt = 1; ; attempt++) {
            String problem;
            try {
                HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString(UTF_8));
                int status = response.statusCode();
                String text = response.body();
                boolean isOurs = text.startsWith("{") && (status < 300 || text.contains("\"retry\""));
                problem = isOurs ? text : url + " answered " + status + ". Check the address.";
                if (status < 500 && status != 429) {
                    if (isOurs) return Json.parse(text);
                    // Once the address has proved right, this is a proxy's or a Wi-Fi portal's doing, and passes.
                    if (!seated) fail(problem);
                }
            } catch (IOException error) {
                problem = error.toString();
            }
            if (attempt == 2) {
                System.err.println("Waiting for the server at " + URI.create(url).resolve("/") + " (" + problem + ")");
            }
            Thread.sleep(Math.min(2000, 100L * attempt * attempt));
        }
    }

    private static Json must(Json answer) {
        if (!answer.get("code").is("null")) fail(answer.get("message").text);
        return answer;
    }

    private static void fail(String message) {
        System.err.println(message);
        System.exit(1);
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
