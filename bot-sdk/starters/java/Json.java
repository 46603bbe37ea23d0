// Java has no JSON of its own. This is just enough to read what the server writes.

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

final class Json {
    private static final Json NULL = new Json();

    /** The items of an array. */
    final List<Json> items = new ArrayList<>();
    private final Map<String, Json> fields = new HashMap<>();
    /** A string's content, or a number, true, false or null as written. */
    String text = "null";

    static Json parse(String source) {
        return new Reader(source).value();
    }

    static String quote(String text) {
        if (text == null) return "null";
        StringBuilder quoted = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            quoted.append(c < ' ' || c == '"' || c == '\\' ? String.format("\\u%04x", (int) c) : String.valueOf(c));
        }
        return quoted.append('"').toString();
    }

    Json get(String key) {
        return fields.getOrDefault(key, NULL);
    }

    boolean has(String key) {
        return fields.containsKey(key);
    }

    boolean is(String expected) {
        return text.equals(expected);
    }

    double number() {
        return Double.parseDouble(text);
    }

    int integer() {
        return (int) number();
    }

    private static final class Reader {
        private final String source;
        private int at;

        Reader(String source) {
            this.source = source;
        }

        Json value() {
            Json json = new Json();
            if (take('{')) {
                while (!take('}')) json.fields.put(value().text, value());
            } else if (take('[')) {
                while (!take(']')) json.items.add(value());
            } else if (take('"')) {
                json.text = string();
            } else {
                int start = at++;
                while (",]} \t\r\n".indexOf(source.charAt(at)) < 0) at++;
                json.text = source.substring(start, at);
            }
            return json;
        }

        private boolean take(char wanted) {
            while (",: \t\r\n".indexOf(source.charAt(at)) >= 0) at++;
            if (source.charAt(at) != wanted) return false;
            at++;
            return true;
        }

        private String string() {
            StringBuilder text = new StringBuilder();
            for (char c; (c = source.charAt(at++)) != '"'; text.append(c)) {
                if (c != '\\') continue;
                c = source.charAt(at++);
                if (c == 'u') c = (char) Integer.parseInt(source.substring(at, at += 4), 16);
                else if ("bfnrt".indexOf(c) >= 0) c = "\b\f\n\r\t".charAt("bfnrt".indexOf(c));
            }
            return text.toString();
        }
    }
}
