#include "unreal/package/cursor.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <array>

namespace gt::unreal {

std::span<const std::uint8_t> Cursor::take(std::int64_t size) {
    if (size < 0 || size > std::ssize(rest_))
        throw Damage(fmt::format("a field of {} bytes stands where {} are left", size, rest_.size()));
    const auto taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
}

int Cursor::count(int entry_bytes) {
    const std::int64_t entries = i32();
    if (entries < 0 || entries * entry_bytes > std::ssize(rest_))
        throw Damage(
            fmt::format("a list of {} entries stands where {} bytes are left", entries, rest_.size()));
    return static_cast<int>(entries);
}

std::string Cursor::string() {
    const std::int64_t length = i32();
    const int unit_bytes = length < 0 ? 2 : 1;
    const auto bytes = take(std::abs(length) * unit_bytes);
    const auto unit = [&](std::size_t i) {
        return unit_bytes == 2 ? bytes[i] | bytes[i + 1] << 8 : bytes[i];
    };
    std::string text;
    for (std::size_t i = 0; i + unit_bytes < bytes.size(); i += unit_bytes) {  // Less the terminator.
        int code = unit(i);
        if (code >> 10 == 0x36 && unit(i + 2) >> 10 == 0x37)  // A surrogate pair.
            code = 0x10000 + ((code & 0x3FF) << 10 | (unit(i += 2) & 0x3FF));
        std::array<utf8proc_uint8_t, 4> encoded{};
        const auto size =
            utf8proc_encode_char(utf8proc_codepoint_valid(code) ? code : 0xFFFD, encoded.data());
        text.append(encoded.begin(), encoded.begin() + size);
    }
    return text;
}

}  // namespace gt::unreal
