// Apart from golden.cpp, so that it can be fuzzed without linking the renderer.

#include <fmt/core.h>

#include <array>
#include <charconv>

#include "judge/golden/golden.hpp"
#include "judge/toml_file.hpp"

namespace gt {
namespace {

std::uint64_t read_hash(const TomlFile& file, std::string_view key) {
    const std::string text = file.text(file.root(), key);
    const char* end = text.data() + text.size();
    std::uint64_t hash = 0;
    if (text.size() != 16 || std::from_chars(text.data(), end, hash, 16).ptr != end) {
        file.refuse(file.need(file.root(), key), fmt::format("'{}' must be 16 hexadecimal digits", key));
    }
    return hash;
}

}  // namespace

GoldenHashes parse_golden(std::string_view toml, const std::string& file) {
    const TomlFile parsed(toml, file);
    parsed.allow_only(parsed.root(),
                      std::array<std::string_view, 5>{"format", "values", "inputs", "picture", "layers"});
    return {.values = read_hash(parsed, "values"),
            .inputs = read_hash(parsed, "inputs"),
            .picture = read_hash(parsed, "picture"),
            .layers = read_hash(parsed, "layers")};
}

}  // namespace gt
