#include "judge/compare/parts.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <map>
#include <utility>

namespace gt {

std::string_view part_state_name(PartState state) {
    constexpr std::array<std::string_view, 5> names{"same", "changed", "added", "removed", "broken"};
    return names.at(static_cast<std::size_t>(state));
}

std::string_view change_kind_name(ChangeKind kind) {
    constexpr std::array<std::string_view, 8> names{"program", "state",    "uniform", "texture",
                                                    "sampler", "geometry", "wire",    "value"};
    return names.at(static_cast<std::size_t>(kind));
}

bool PartsDiff::differs() const {
    return std::ranges::any_of(
        parts, [](const Part& part) { return part.state != PartState::same && part.reaches_pixels; });
}

std::vector<PartMatch> match_parts(std::span<const std::string> old_keys,
                                   std::span<const std::string> new_keys) {
    std::map<std::string_view, std::vector<std::size_t>> waiting;  // The earliest last.
    for (std::size_t i = old_keys.size(); i-- > 0;) waiting[old_keys[i]].push_back(i);

    std::vector<PartMatch> matches;
    std::vector<bool> taken(old_keys.size());
    for (std::size_t i = 0; i < new_keys.size(); ++i) {
        matches.push_back({.new_index = i});
        std::vector<std::size_t>& namesakes = waiting[new_keys[i]];
        if (namesakes.empty()) continue;
        matches.back().old_index = namesakes.back();
        taken[namesakes.back()] = true;
        namesakes.pop_back();
    }
    for (std::size_t i = 0; i < old_keys.size(); ++i) {
        if (!taken[i]) matches.push_back({.old_index = i});
    }
    return matches;
}

PictureChange picture_change(Image old_frame, Image new_frame, double tolerance) {
    assert(old_frame.width == new_frame.width && old_frame.height == new_frame.height);
    std::vector<bool> changed(old_frame.pixels());
    for (const Channel& before : old_frame.channels) {
        const Channel* after = new_frame.find(before.name);
        if (after == nullptr) continue;
        for (std::size_t i = 0; i < changed.size(); ++i) {
            const float a = before.values[i];
            const float b = after->values[i];
            if (std::isnan(a) != std::isnan(b) || std::abs(a - b) > tolerance) changed[i] = true;
        }
    }
    return {std::move(old_frame), std::move(new_frame), std::count(changed.begin(), changed.end(), true)};
}

}  // namespace gt
