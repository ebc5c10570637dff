// libFuzzer entry point for scene files. The part of an input after a NUL is one --set.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>

#include "core/error.hpp"
#include "load/load_scene.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view input(reinterpret_cast<const char*>(data), size);
    const std::size_t end = input.find('\0');
    gt::LoadOptions options;
    if (end != std::string_view::npos) options.overrides.emplace_back(input.substr(end + 1));
    try {
        gt::parse_scene(input.substr(0, end), "no-such-folder/fuzz.toml", options);
    } catch (const gt::InputError&) {
        // A refusal is a correct answer.
    }
    return 0;
}

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

/// Most changes of bytes only break the syntax, so every other change swaps a number for an awkward value.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room,
                                               unsigned seed) {
    constexpr auto values = std::to_array<std::string_view>(
        {"0", "1", "-1", "2", "0.5", "1e9", "-1e9", "1e-9", "1e-320", "4294967296", "nan", "inf", "[]", "{}",
         "''", "[0, 0]", "[0, 0, 0]", "[1e9, -1e9]"});
    std::mt19937 random(seed);
    std::string text(data, data + size);
    const std::size_t digit = text.find_first_of("0123456789", random() % (size + 1));
    if (digit == std::string::npos || random() % 2 == 0) return LLVMFuzzerMutate(data, size, room);
    constexpr std::string_view number = "0123456789.e-";
    const std::size_t start = text.find_last_not_of(number, digit) + 1;
    text.replace(start, text.find_first_not_of(number, digit) - start, values[random() % values.size()]);
    text.resize(std::min(text.size(), room));
    std::ranges::copy(text, data);
    return text.size();
}
