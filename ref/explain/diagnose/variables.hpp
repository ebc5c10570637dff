#pragma once

#include <map>
#include <string>
#include <vector>

#include "explain/diagnose/explain.hpp"

namespace gt {

/// What the scene's own shaders compute at some failing pixels.
struct Variables {
    explicit Variables(const Inquiry& inquiry);

    std::map<std::string, TraceValue, std::less<>> by_probe;  // "NAME:LINE"

    /// Those for which `wanted` holds.
    template <class Wanted>
    std::vector<std::string> probes(const Wanted& wanted) const {
        std::vector<std::string> names;
        for (const auto& [probe, value] : by_probe) {
            if (wanted(value)) names.push_back(probe);
        }
        return names;
    }
};

/// "splat.frag:12", with no folders.
std::string source_place(const std::string& file, int line);

}  // namespace gt
