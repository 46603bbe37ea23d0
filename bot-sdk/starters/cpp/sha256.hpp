// SHA-256 (FIPS 180-4), which names the file that holds a token. You need not change this file.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace gnumber {

// The digest, in hexadecimal.
inline std::string sha256(std::string text) {
    using Word = std::uint32_t;
    auto fraction = [](double root) { return static_cast<Word>((root - std::floor(root)) * 4294967296.0); };
    auto rotate = [](Word x, int bits) { return x >> bits | x << (32 - bits); };

    // The constants come from the roots of the first primes.
    std::array<Word, 8> hash = {};
    std::vector<Word> constants;
    for (int number = 2; constants.size() < 64; number++) {
        int divisor = 2;
        while (number % divisor != 0) divisor++;
        if (divisor < number) continue;
        if (constants.size() < 8) hash[constants.size()] = fraction(std::sqrt(number));
        constants.push_back(fraction(std::cbrt(number)));
    }

    const std::uint64_t length = text.size() * 8;
    text += '\x80';
    while (text.size() % 64 != 56) text += '\0';
    for (int shift = 56; shift >= 0; shift -= 8) text += static_cast<char>(length >> shift);

    for (std::size_t block = 0; block < text.size(); block += 64) {
        Word w[64] = {};
        for (int i = 0; i < 64; i++) w[i / 4] = w[i / 4] << 8 | static_cast<unsigned char>(text[block + i]);
        for (int i = 16; i < 64; i++) {
            w[i] = w[i - 16] + (rotate(w[i - 15], 7) ^ rotate(w[i - 15], 18) ^ w[i - 15] >> 3) + w[i - 7] +
                   (rotate(w[i - 2], 17) ^ rotate(w[i - 2], 19) ^ w[i - 2] >> 10);
        }
        std::array<Word, 8> v = hash;
        for (int i = 0; i < 64; i++) {
            Word choice = (v[4] & v[5]) ^ (~v[4] & v[6]), majority = (v[0] & v[1]) ^ (v[0] & v[2]) ^ (v[1] & v[2]);
            Word first = v[7] + (rotate(v[4], 6) ^ rotate(v[4], 11) ^ rotate(v[4], 25)) + choice + constants[i] + w[i];
            Word second = (rotate(v[0], 2) ^ rotate(v[0], 13) ^ rotate(v[0], 22)) + majority;
            v = {{first + second, v[0], v[1], v[2], v[3] + first, v[4], v[5], v[6]}};
        }
        for (int i = 0; i < 8; i++) hash[i] += v[i];
    }

    std::string hex;
    for (Word word : hash) {
        for (int shift = 28; shift >= 0; shift -= 4) hex += "0123456789abcdef"[word >> shift & 15];
    }
    return hex;
}

}  // namespace gnumber
