// All that differs between Windows and the other systems: sockets, folders, sleeping and text.
#pragma once

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef _CRT_SECURE_NO_WARNINGS
#define _CRT_SECURE_NO_WARNINGS
#endif
#undef _WIN32_WINNT
#define _WIN32_WINNT 0x0601
#include <direct.h>
#include <winsock2.h>
#include <ws2tcpip.h>
#ifdef _MSC_VER
#pragma comment(lib, "ws2_32")
#endif
#else
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include <clocale>
#include <csignal>
#include <cwctype>
#endif

#include <cstdlib>
#include <string>

namespace gnumber {

// The server speaks at least every 10 seconds, so a link this quiet is dead.
const int SILENCE_SECONDS = 25;

inline std::string env(const char* name, const std::string& otherwise = "") {
    const char* value = std::getenv(name);
    return value && *value ? value : otherwise;
}

#ifdef _WIN32
using Socket = SOCKET;
const DWORD SILENCE = SILENCE_SECONDS * 1000;
inline void start_sockets() {
    WSADATA unused;
    WSAStartup(MAKEWORD(2, 2), &unused);
    SetConsoleOutputCP(CP_UTF8);  // The server's messages and the players' names are UTF-8.
}
inline void close_socket(Socket socket) { closesocket(socket); }
inline void sleep_ms(int ms) { Sleep(ms); }
inline void make_folder(const std::string& path) { _mkdir(path.c_str()); }
inline std::string data_folder() { return env("APPDATA", "."); }
inline std::string recode(const char* text, UINT code_page, bool lower) {
    wchar_t wide[1024] = {};
    char narrow[4096] = {};
    MultiByteToWideChar(code_page, 0, text, -1, wide, 1023);
    if (lower) LCMapStringW(LOCALE_INVARIANT, LCMAP_LOWERCASE, wide, -1, wide, 1023);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, narrow, 4095, nullptr, nullptr);
    return narrow;
}
inline std::string utf8(const char* argument) { return recode(argument, CP_ACP, false); }
inline std::string lower_case(const std::string& text) { return recode(text.c_str(), CP_UTF8, true); }
#else
using Socket = int;
const timeval SILENCE = {SILENCE_SECONDS, 0};
inline void start_sockets() { std::signal(SIGPIPE, SIG_IGN); }
inline void close_socket(Socket socket) { close(socket); }
inline void sleep_ms(int ms) { usleep(ms * 1000); }
inline void make_folder(const std::string& path) { mkdir(path.c_str(), 0700); }
#ifdef __APPLE__
inline std::string data_folder() { return env("HOME", ".") + "/Library/Application Support"; }
#else
inline std::string data_folder() { return env("XDG_DATA_HOME", env("HOME", ".") + "/.local/share"); }
#endif
inline std::string utf8(const char* argument) { return argument; }
inline std::string lower_case(const std::string& text) {
    const std::string before = std::setlocale(LC_CTYPE, nullptr);
    if (!std::setlocale(LC_CTYPE, "C.UTF-8")) std::setlocale(LC_CTYPE, "en_US.UTF-8");
    wchar_t wide[1024] = {};
    char narrow[4096] = {};
    bool is_read = std::mbstowcs(wide, text.c_str(), 1023) < 1023;
    for (wchar_t& letter : wide) letter = static_cast<wchar_t>(std::towlower(letter));
    bool is_written = std::wcstombs(narrow, wide, 4095) < 4095;
    std::setlocale(LC_CTYPE, before.c_str());
    return is_read && is_written ? narrow : text;
}
#endif

// Lines over TCP. If the server is out of reach, or is lost, `receive` returns false.
class Connection {
public:
    Connection(const std::string& host, const std::string& port) {
        addrinfo wanted = {}, *found = nullptr;
        wanted.ai_socktype = SOCK_STREAM;
        if (getaddrinfo(host.c_str(), port.c_str(), &wanted, &found) != 0) return;
        for (addrinfo* address = found; address && !open_; address = address->ai_next) {
            socket_ = socket(address->ai_family, SOCK_STREAM, 0);
            int yes = 1;
            setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, reinterpret_cast<const char*>(&yes), sizeof yes);
            setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, reinterpret_cast<const char*>(&SILENCE), sizeof SILENCE);
            open_ = connect(socket_, address->ai_addr, static_cast<socklen_t>(address->ai_addrlen)) == 0;
            if (!open_) close_socket(socket_);
        }
        freeaddrinfo(found);
    }
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection() {
        if (open_) close_socket(socket_);
    }

    void send(const std::string& line) {
        if (open_) ::send(socket_, (line + "\n").c_str(), static_cast<int>(line.size() + 1), 0);
    }

    bool receive(std::string& line) {
        while (!has_line()) {
            char chunk[65536];
            auto size = open_ ? recv(socket_, chunk, sizeof chunk, 0) : 0;
            if (size <= 0) return false;
            unread_.append(chunk, size);
        }
        line = unread_.substr(0, unread_.find('\n'));
        unread_.erase(0, line.size() + 1);
        return true;
    }

    bool has_line() const { return unread_.find('\n') != std::string::npos; }

private:
    Socket socket_ = 0;
    bool open_ = false;
    std::string unread_;
};

}  // namespace gnumber
