#include "judge/toml_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "core/error.hpp"
#include "core/text.hpp"

namespace gt {

TomlFile::TomlFile(std::string_view text, std::string file, int newest) : file_(std::move(file)) {
    // toml++ recurses once for each dot of a key, so a long file could overflow the stack.
    constexpr std::size_t most_bytes = 16 << 10;
    if (text.size() > most_bytes) {
        throw InputError(fmt::format("{}: {} bytes; the limit is {}", file_, text.size(), most_bytes));
    }
    try {
        root_ = toml::parse(text);
    } catch (const toml::parse_error& error) {
        throw InputError(fmt::format("{}:{}: {}", file_, error.source().begin.line, error.description()));
    }
    const toml::node& node = need(root_, "format");
    if (node.is_number() && format() >= 1 && format() <= newest) return;
    refuse(node,
           fmt::format("format must be {}; this version reads no other",
                       newest == 1 ? "the number 1" : fmt::format("a whole number from 1 to {}", newest)));
}

void TomlFile::refuse(const toml::node& place, std::string_view message) const {
    throw InputError(fmt::format("{}:{}: {}", file_, std::max(place.source().begin.line, 1U), message));
}

void TomlFile::allow_only(const toml::table& table, std::span<const std::string_view> keys) const {
    for (const auto& [key, node] : table) {
        if (std::ranges::find(keys, key.str()) != keys.end()) continue;
        refuse(node,
               fmt::format("unknown key '{}'; did you mean '{}'?", key.str(), nearest_word(key.str(), keys)));
    }
}

const toml::node& TomlFile::need(const toml::table& table, std::string_view key) const {
    const toml::node* node = table.get(key);
    if (node == nullptr) refuse(table, fmt::format("'{}' is missing", key));
    return *node;
}

std::string TomlFile::text(const toml::table& table, std::string_view key) const {
    const toml::node& node = need(table, key);
    if (!node.is_string()) refuse(node, fmt::format("'{}' must be text in quotes", key));
    return node.as_string()->get();
}

}  // namespace gt
