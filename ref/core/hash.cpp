#include "core/hash.hpp"

#include <fmt/core.h>

#include <bit>
#include <cstring>

namespace gt {

void ContentHash::add_bytes(std::span<const std::uint8_t> bytes) {
    static_assert(std::endian::native == std::endian::little);
    add_word(bytes.size());
    std::uint64_t word = 0;
    for (; bytes.size() >= sizeof word; bytes = bytes.subspan(sizeof word)) {
        std::memcpy(&word, bytes.data(), sizeof word);
        add_word(word);
    }
    for (const std::uint8_t byte : bytes) add_word(byte);
}

void ContentHash::add_text(std::string_view text) {
    add_bytes({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

std::string hash_text(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

}  // namespace gt
