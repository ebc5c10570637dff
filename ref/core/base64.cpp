#include "core/base64.hpp"

#include <algorithm>
#include <climits>

extern "C" {
#include <b64/cdecode.h>
#include <b64/cencode.h>
}

namespace gt {

std::string to_base64(std::span<const std::uint8_t> bytes) {
    base64_encodestate state;
    base64_init_encodestate(&state);
    std::string text(bytes.size() / 54 * 73 + 73, '\0');  // The library ends a line after 72 digits.
    const int size = base64_encode_block(reinterpret_cast<const char*>(bytes.data()),
                                         static_cast<int>(bytes.size()), text.data(), &state);
    text.resize(size + base64_encode_blockend(&text[size], &state));
    std::erase(text, '\n');
    return text;
}

std::optional<Bytes> from_base64(std::string_view text) {
    text = text.substr(0, text.find('='));
    if (text.size() > INT_MAX || std::ranges::any_of(text, [](char c) { return base64_decode_value(c) < 0; }))
        return std::nullopt;
    base64_decodestate state;
    base64_init_decodestate(&state);
    Bytes bytes(text.size() / 4 * 3 + 3);
    bytes.resize(base64_decode_block(text.data(), static_cast<int>(text.size()),
                                     reinterpret_cast<char*>(bytes.data()), &state));
    return bytes;
}

}  // namespace gt
