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
};

/// "splat.frag:12", with no folders.
std::string source_place(const std::string& file, int line);

}  // namespace gt
