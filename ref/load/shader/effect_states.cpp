#include "load/shader/effect_states.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/error.hpp"
#include "core/text.hpp"

namespace gt {

std::string EffectStates::operator[](std::string_view key) const {
    const auto found = block.values.find(key);
    return found == block.values.end() ? "" : lower_case(found->second);
}

void EffectStates::refuse(std::string_view key, std::string_view expected) const {
    const auto own = block.places.find(key);
    throw InputError(fmt::format("{}: the state {} is {}; it must be {}",
                                 own != block.places.end() ? own->second : block.place, key, (*this)[key],
                                 expected));
}

std::optional<int> EffectStates::choice(std::string_view key, std::initializer_list<std::string_view> words,
                                        int first) const {
    std::string value = (*this)[key];
    if (value.empty()) return std::nullopt;
    if (const auto named = uniforms.find(value); named != uniforms.end())
        value = fmt::to_string(named->second.at(0));
    if (value.starts_with("d3d")) value.erase(0, value.find('_') + 1);  // D3DBLEND_ONE
    std::erase(value, '_');
    int index = 0;
    for (const std::string_view word : words) {
        if (value == word || value == std::to_string(index + first)) return index;
        ++index;
    }
    refuse(key, fmt::format("one of {}", fmt::join(words, ", ")));
}

std::optional<Comparison> EffectStates::comparison(std::string_view key) const {
    const std::optional<int> index = choice(
        key, {"never", "less", "equal", "lessequal", "greater", "notequal", "greaterequal", "always"}, 1);
    return index ? std::optional(static_cast<Comparison>(*index)) : std::nullopt;
}

std::vector<double> EffectStates::numbers(std::string_view key) const {
    const std::string value = (*this)[key];
    if (value == "true" || value == "false") return {value == "true" ? 1.0 : 0.0};
    if (const auto named = uniforms.find(value); named != uniforms.end()) return named->second;
    std::vector<double> all;
    for (std::size_t at = value.find_first_of("({") + 1; at < value.size();) {
        char* end = nullptr;
        all.push_back(std::strtod(&value[at], &end));
        const std::size_t next = std::min(value.find(',', at), value.size());
        const bool whole = value.find_first_not_of("fhlu)}", end - value.data()) >= next;
        if (end == &value[at] || !whole || !(std::abs(all.back()) < 0x1p32))
            refuse(key, "a constant, or a uniform that has a value");
        at = next + 1;
    }
    return all;
}

double EffectStates::number(std::string_view key, double fallback) const {
    const std::vector<double> all = numbers(key);
    return all.empty() ? fallback : all[0];
}

std::array<double, 4> EffectStates::colour(std::string_view key,
                                           const std::array<double, 4>& fallback) const {
    const std::vector<double> all = numbers(key);
    if (all.empty()) return fallback;
    if (all.size() == 4) return {all[0], all[1], all[2], all[3]};
    const auto byte = [&](int shift) {
        return static_cast<double>(static_cast<std::int64_t>(all[0]) >> shift & 255) / 255;
    };
    return {byte(16), byte(8), byte(0), byte(24)};
}

}  // namespace gt
