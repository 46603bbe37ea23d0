// C++ has no JSON of its own. This is just enough to read what the server writes.
#pragma once

#include <cstring>
#include <locale>
#include <sstream>
#include <string>
#include <vector>

namespace gnumber {

struct Json {
    std::string key;          // its name in the object that holds it
    std::string text;         // a string's content, or a number, true, false or null as written
    std::vector<Json> items;  // what an array or an object holds

    // Throws std::out_of_range if the text ends too soon.
    static Json parse(const std::string& source) {
        size_t at = 0;
        return read(source, at);
    }

    static std::string quote(const std::string& text) {
        std::string quoted = "\"";
        for (char c : text) {
            if (c == '"' || c == '\\') quoted += '\\';
            quoted += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
        }
        return quoted + '"';
    }

    const Json& operator[](const char* name) const {
        static const Json missing{};
        for (const Json& item : items) {
            if (item.key == name) return item;
        }
        return missing;
    }

    double number() const {
        // Unlike std::stod, this reads a decimal point in every country.
        std::istringstream stream(text);
        stream.imbue(std::locale::classic());
        double value = 0;
        stream >> value;
        return value;
    }

    int integer() const { return static_cast<int>(number()); }

private:
    static bool take(const std::string& source, size_t& at, char wanted) {
        while (std::strchr(",: \t\r\n", source.at(at))) at++;
        if (source[at] != wanted) return false;
        at++;
        return true;
    }

    static Json read(const std::string& source, size_t& at) {
        Json json;
        if (take(source, at, '{')) {
            while (!take(source, at, '}')) {
                std::string name = read(source, at).text;
                json.items.push_back(read(source, at));
                json.items.back().key = name;
            }
        } else if (take(source, at, '[')) {
            while (!take(source, at, ']')) json.items.push_back(read(source, at));
        } else if (take(source, at, '"')) {
            // The server escapes only quotes, backslashes and control characters, and the last may stay escaped.
            for (char c; (c = source.at(at++)) != '"'; json.text += c) {
                if (c == '\\' && std::strchr("\"\\", source.at(at))) c = source[at++];
            }
        } else {
            do json.text += source[at++];
            while (!std::strchr(",]} \t\r\n", source.at(at)));
        }
        return json;
    }
};

}  // namespace gnumber
