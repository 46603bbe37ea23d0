// Sends GNumber.java's requests, through a proxy where there is one. You need not change this file.

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Locale;

final class GNumberWeb {
    /** The language of what the server says. */
    private static final String LANG = "en";
    private static final String LOCAL_HOSTS = String.join("|",
            "(0|10|127|169\\.254|192\\.168|172\\.(1[6-9]|2\\d|3[01]))\\.[\\d.]+",
            "100\\.(6[4-9]|[7-9]\\d|1[01]\\d|12[0-7])\\.[\\d.]+",
            "\\[(::1?]|f[cd]..:|fe[89ab].:).*",
            "[^.:]+|.*\\.(localhost|local|lan|internal|home\\.arpa)");

    final URI server;
    private final HttpClient http;
    /** Set once the address has proved right. */
    private boolean isKnown;

    GNumberWeb(String address) {
        server = address.matches("https?://\\S+") ? URI.create(address.replaceAll("/+$", "")) : null;
        if (server == null || server.getHost() == null) fail("Give the server's address like http://192.168.1.20:6180");
        HttpClient.Builder client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
        String host = server.getHost().toLowerCase(Locale.ROOT), variable = server.getScheme() + "_proxy";
        String proxy = setting(variable);
        if (isLocal(host) || isExempt(host)) {
            client.proxy(HttpClient.Builder.NO_PROXY);
        } else if (proxy.matches("(http://)?[^/@]+/?")) {
            URI uri = URI.create(proxy.contains("://") ? proxy : "http://" + proxy);
            int port = uri.getPort() < 0 ? 80 : uri.getPort();
            client.proxy(ProxySelector.of(new InetSocketAddress(uri.getHost(), port)));
        } else if (!proxy.isEmpty()) {
            fail("Write " + variable + " like http://proxy.example.edu:3128, or add " + host + " to no_proxy.");
        }
        http = client.executor(Runnable::run).build();
    }

    /** This machine and the local network are never reached through a proxy. */
    static boolean isLocal(String host) {
        return host.toLowerCase(Locale.ROOT).matches(LOCAL_HOSTS);
    }

    private static boolean isExempt(String host) {
        for (String entry : setting("no_proxy").toLowerCase(Locale.ROOT).split(",")) {
            String domain = entry.strip().replaceFirst("^\\.", "");
            if (domain.equals("*") || ("." + host).endsWith("." + domain)) return true;
        }
        return false;
    }

    private static String setting(String name) {
        String upper = System.getenv().getOrDefault(name.toUpperCase(Locale.ROOT), "");
        return upper.isEmpty() ? System.getenv().getOrDefault(name, "") : upper;
    }

    /** Asks until the server answers, which carries the bot over a restart. Every request here is safe to repeat. */
    Json ask(String route, String token, String body) throws InterruptedException {
        for (int attempt = 1; ; attempt++) {
            String problem;
            try {
                HttpResponse<String> response = askOnce(route, token, body);
                int status = response.statusCode();
                String text = response.body();
                boolean isOurs = text.startsWith("{") && (status < 300 || text.contains("\"retry\""));
                isKnown |= isOurs;
                problem = isOurs ? text : server + " answered " + status + ". Check the address.";
                if ((status < 500 && status != 429) || text.contains("\"retry\":false")) {
                    if (isOurs) return Json.parse(text);
                    // Once the address has proved right, this is a proxy's or a Wi-Fi portal's doing, and passes.
                    if (!isKnown) fail(problem);
                }
            } catch (IOException error) {
                problem = error.toString();
            }
            if (attempt == 2) System.err.println("Waiting for the server at " + server + " (" + problem + ")");
            Thread.sleep(Math.min(2000, 100L * attempt * attempt));
        }
    }

    HttpResponse<String> askOnce(String route, String token, String body) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(server + "/v1/leagues/" + route));
        request.header("Accept-Language", LANG);
        if (token != null) request.header("Authorization", "Bearer " + token);
        if (body != null) request.POST(HttpRequest.BodyPublishers.ofString(body));
        return http.send(request.timeout(Duration.ofSeconds(20)).build(), HttpResponse.BodyHandlers.ofString(UTF_8));
    }

    static void fail(String message) {
        System.err.println(message);
        System.exit(1);
    }
}
