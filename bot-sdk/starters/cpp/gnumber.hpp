// Talks to the server for bot.cpp, over TCP. You need not change this file.
#pragma once

// First, since Windows wants its socket headers before any other.
#include "system.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <random>
#include <sstream>
#include <stdexcept>

#include "json.hpp"
#include "sha256.hpp"

namespace gnumber {

const char* const LANG = "en";  // the language of what the server says
const int REMEMBERED_ROUNDS = 2000;

// All that a bot is told. The lists hold the last 2000 rounds.
struct History {
    int round = 0;
    int seat = 0;
    int count = 1;  // how many numbers the league takes: 1 or 2
    std::string range;  // "open", "closed" (0 and 100 too) or "whole" (your numbers are rounded)
    double factor = 0;
    std::vector<double> g;
    std::vector<std::vector<std::vector<double>>> numbers;
};

using Strategy = std::function<std::vector<double>(const History&)>;
using Options = std::map<std::string, std::string>;

inline std::string new_token() {
    std::random_device random;
    // The clock is there for old compilers, whose random_device gives everyone the same numbers.
    std::string token = std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
    while (token.size() < 64) token += "0123456789abcdef"[random() % 16];
    return token;
}

// A token is plain ASCII, so whatever an editor has added around it is dropped.
inline std::string read_token(const std::string& path, const std::string& otherwise = "") {
    std::ifstream file(path, std::ios::binary);
    std::string token;
    for (char c; file.get(c);) token.append(c > ' ' && c <= '~' ? 1 : 0, c);
    return token.size() >= 24 ? token : otherwise;
}

// The token of a name on a server. It is saved before joining, so the bot can always return.
inline std::string kept_token(const std::string& host, const std::string& name) {
    std::string seat = (host == "127.0.0.1" || host == "::1" ? "localhost" : host) + "\n";
    std::istringstream words(name);
    words.imbue(std::locale::classic());
    for (std::string word; words >> word;) seat += (seat.back() == '\n' ? "" : " ") + word;
    for (char& c : seat) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    // Every client keeps it at `path`. Version 0.1.0 of this starter lowered only A to Z.
    const std::string folder = env("GNUMBER_HOME", data_folder() + "/gnumber") + "/tokens/";
    const std::string path = folder + sha256(lower_case(seat)).substr(0, 32);
    const std::string token = read_token(folder + sha256(seat).substr(0, 32), read_token(path, new_token()));
    for (size_t end = 1; end < path.size(); end++) {
        if (path[end] == '/' || path[end] == '\\') make_folder(path.substr(0, end));
    }
    if (!read_token(path).empty() || std::ofstream(path) << token << std::endl) return token;
    throw std::runtime_error("Cannot save " + path + ". Set GNUMBER_HOME to a folder that you can write to.");
}

class Session {
public:
    explicit Session(Strategy choose) : choose_(choose) {}

    void play(Options options) {
        const std::string server = options["--server"];
        size_t colon = server.rfind(':');
        if (server.compare(0, 6, "tcp://") != 0 || colon < 7) {
            throw std::runtime_error("Give the server's TCP address, like tcp://192.168.1.20:6181");
        }
        std::string host = server.substr(6, colon - 6), name = options["--name"], token = options["--token"];
        if (host.front() == '[') host = host.substr(1, host.size() - 2);
        league_ = options["--level"].empty() ? options["--league"] : "practice";
        bool practice = league_ == "practice";
        if (practice && name.empty()) name = "me";
        if (token.empty()) token = read_token("gnumber-token.txt");
        if (token.empty() && name.empty()) {
            throw std::runtime_error("Give your --token if the organiser gave you one, or else choose a --name.");
        }
        if (token.empty()) token = practice ? new_token() : kept_token(host, name);
        if (!name.empty()) who_ += ",\"name\":" + Json::quote(name);
        if (!options["--level"].empty()) who_ += ",\"level\":" + Json::quote(options["--level"]);
        if (!options["--code"].empty()) who_ += ",\"code\":" + Json::quote(options["--code"]);

        start_sockets();
        // By these two, the server tells a join that was slow on its way from a second copy of the bot.
        const std::string run = Json::quote(new_token());
        for (int number = 1;; number++) {
            Connection connection(host, server.substr(colon + 1));
            connection.send("{\"type\":\"join\",\"league\":" + Json::quote(league_) + who_ + ",\"token\":" +
                            Json::quote(token) + ",\"after\":" + std::to_string(played_) + ",\"debrief\":true" +
                            ",\"lang\":" + Json::quote(LANG) +
                            ",\"attempt\":{\"run\":" + run + ",\"number\":" + std::to_string(number) + "}}");
            Next next = follow(connection);
            if (next == Next::End) return;
            if (next == Next::Retry && ++retries_ == 2) std::cerr << "Waiting for the server at " << server << "\n";
            if (next == Next::Retry) sleep_ms(std::min(999, 100 * retries_));
        }
    }

    // Plays as a cmd: bot, where stdout is for the answers alone. Use std::cout, not printf, to print your own notes.
    void serve_stdio() {
        std::ostream answers(std::cout.rdbuf(std::cerr.rdbuf()));
        for (std::string line; std::getline(std::cin, line);) {
            Json question = Json::parse(line);
            sit(question["seat"], question["settings"]);
            for (const Json& result : question["results"].items) remember(result);
            std::string numbers = decide(question["round"].integer(), ' ');
            answers << (numbers.empty() ? "skip" : numbers) << std::endl;
        }
    }

private:
    // What follows a connection: nothing, a new one at once, or a new one after a pause.
    enum class Next { End, Join, Retry };

    Next follow(Connection& connection) {
        bool admitted = false;
        int open_round = 0;
        for (std::string line; connection.receive(line);) {
            if (line.compare(0, 1, "{") != 0) {
                if (!knows_server_) throw std::runtime_error("That is not the TCP port of a gnumber server.");
                return Next::Retry;  // a proxy's or a Wi-Fi portal's doing, which passes
            }
            knows_server_ = true;
            Json message = Json::parse(line);
            const std::string &type = message["type"].text, &code = message["code"].text;
            if (type == "welcome") {
                admit(message);
                if (skips_old_rounds(message["league"]["played"].integer())) return Next::Join;
                admitted = true;
            } else if (type == "state") {
                std::cerr << "The league is " << message["league"]["state"].text << ".\n";
            } else if (type == "round") {
                open_round = message["round"].integer();
            } else if (type == "result") {
                remember(message);
                open_round = retries_ = 0;
            } else if (type == "debrief") {
                for (const Json& sentence : message["lines"].items) std::cerr << sentence.text << "\n";
            } else if (type == "finished") {
                report(message["rankings"].items);
                return contest_.empty() ? Next::End : return_to_door();
            } else if (type == "error" && !admitted) {
                return turned_away(message);
            } else if (type == "error") {
                if (code == "replaced") throw std::runtime_error(message["message"].text);
                // The answer to a new join says what has gone.
                if (code == "unauthorized" || code == "not_found") return Next::Retry;
                if (retries_ < 2) std::cerr << message["message"].text << "\n";
                if (message["retry"].text == "true" && code != "not_running") return Next::Retry;
            }
            // All the news first: a round that it shows to be closed is not worth a thought.
            if (open_round == 0 || connection.has_line()) continue;
            if (open_round != history_.round) answer_ = decide(open_round, ',');
            connection.send((answer_.empty() ? "{\"type\":\"pass\"" : "{\"type\":\"submit\"") +
                            (",\"round\":" + std::to_string(open_round)) + ",\"numbers\":[" + answer_ + "]}");
            open_round = 0;
        }
        return Next::Retry;
    }

    // The id of a contest is a door: it leads to one league in each heat, and at last tells the bot its place.
    Next turned_away(const Json& refusal) {
        const std::string &code = refusal["code"].text, &message = refusal["message"].text;
        if (refusal["retry"].text == "true") {
            if (message != waiting_for_) std::cerr << (waiting_for_ = message) << "\n";
            if (code != "not_running") return Next::Retry;
            retries_ = 0;
            sleep_ms(100);
            return Next::Join;
        }
        if (code == "not_running" && (!contest_.empty() || !refusal["place"].items.empty())) {
            std::cout << message << "\n";
            return Next::End;
        }
        // The organiser has discarded the heat.
        if (code == "not_found" && !contest_.empty() && league_ != contest_) return return_to_door();
        throw std::runtime_error(message);
    }

    Next return_to_door() {
        league_ = contest_;
        who_.clear();
        history_ = History();
        played_ = 0;
        return Next::Join;
    }

    void admit(const Json& welcome) {
        const Json &league = welcome["league"], &contest = league["contest"];
        sit(welcome["seat"], league);
        league_ = league["id"].text;
        contest_ = contest["id"].text;
        heat_ = contest_.empty() ? "" : "Heat " + contest["heat"].text + " of " + contest["heats"].text + ": ";
        page_ = welcome["url"].text;
        // Without the name, a token that the organiser has withdrawn is refused rather than given a second seat.
        const std::string uid = ",\"uid\":" + Json::quote(league["uid"].text);
        if (who_ == uid && retries_ < 2) return;
        who_ = uid;
        std::cerr << heat_ << "Joined " << league_ << " as " << welcome["name"].text << ". It is "
                  << league["state"].text << ". Watch it at " << page_ << "\n";
    }

    // In a long league, it is quicker to join again and ask only for the rounds that a bot is shown.
    bool skips_old_rounds(int played) {
        if (played - played_ <= 2 * REMEMBERED_ROUNDS) return false;
        played_ = played - REMEMBERED_ROUNDS;
        history_.g.clear();
        history_.numbers.clear();
        return true;
    }

    void sit(const Json& seat, const Json& settings) {
        history_.seat = seat.integer();
        history_.count = settings["numbers"].integer();
        history_.range = settings["range"].text;
        history_.factor = settings["factor"].number();
    }

    void remember(const Json& result) {
        played_ = result["round"].integer();
        history_.g.push_back(result["g"].number());
        history_.numbers.emplace_back();
        for (const Json& seat : result["numbers"].items) {
            history_.numbers.back().emplace_back();
            for (const Json& number : seat.items) history_.numbers.back().back().push_back(number.number());
        }
        if (history_.g.size() > REMEMBERED_ROUNDS) {
            history_.g.erase(history_.g.begin());
            history_.numbers.erase(history_.numbers.begin());
        }
    }

    // As many legal numbers as the league takes, as text. Empty if the strategy failed.
    std::string decide(int round, char separator) {
        history_.round = round;
        try {
            std::vector<double> numbers = choose_(history_);
            bool takes_ends = history_.range == "closed" || history_.range == "whole";
            auto legal = [takes_ends](double x) { return takes_ends ? x >= 0 && x <= 100 : x > 0 && x < 100; };
            if (numbers.empty() || !std::all_of(numbers.begin(), numbers.end(), legal)) {
                std::string range = takes_ends ? "from 0 to 100" : "above 0 and below 100";
                throw std::range_error("choose must return a number " + range + ".");
            }
            if (history_.range == "whole") {
                for (double& number : numbers) number = std::round(number);
            }
            std::ostringstream text;
            text.imbue(std::locale::classic());  // a decimal point in every country
            text.precision(17);
            text << numbers[0];
            if (history_.count == 2) text << separator << numbers[numbers.size() > 1 ? 1 : 0];
            return text.str();
        } catch (const std::exception& error) {
            if (++failures_ <= 3 || failures_ % 500 == 0) {
                std::cerr << "Round " << round << " is skipped: " << error.what() << "\n";
            }
            return "";
        }
    }

    void report(const std::vector<Json>& rankings) const {
        const char* suffixes[] = {"th", "st", "nd", "rd"};
        for (const Json& row : rankings) {
            if (row["seat"].integer() != history_.seat) continue;
            int rank = row["rank"].integer();
            const char* suffix = suffixes[rank / 10 % 10 == 1 || rank % 10 > 3 ? 0 : rank % 10];
            (heat_.empty() ? std::cout << row["name"].text << " finished " : std::cerr << heat_)
                << rank << suffix << " of " << rankings.size() << " with a score of " << row["score"].text << ".\n";
        }
        if (heat_.empty()) std::cout << "See the game: " << page_ << "\n";
    }

    Strategy choose_;
    History history_;
    std::string league_, who_;  // what the next join asks for, and its other fields
    std::string contest_, heat_, page_, answer_, waiting_for_;
    int played_ = 0, retries_ = 0, failures_ = 0;
    bool knows_server_ = false;
};

// Reads the command line, plays a league or a whole contest, and returns the exit code.
inline int run(Strategy choose, int argc, char** argv, const char* server, const char* league) {
    Options options = {{"--server", server}, {"--league", league}};
    for (const char* option : {"--level", "--name", "--code", "--token"}) options[option] = "";
    try {
        for (int i = 1; i < argc; i += 2) {
            if (options.count(argv[i]) == 0 || i + 1 == argc) {
                throw std::runtime_error(
                    "Options: --server URL  --league ID  --level LEVEL  --name NAME  --code CODE  --token TOKEN");
            }
            options[argv[i]] = utf8(argv[i + 1]);
        }
        if (env("GNUMBER_STDIO") == "1") Session(choose).serve_stdio();
        else Session(choose).play(options);
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << "\n";
        return 1;
    }
}

}  // namespace gnumber
