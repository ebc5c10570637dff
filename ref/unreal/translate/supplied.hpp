#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gt::unreal {

/// A function of the user's HLSL.
struct Supplied {
    struct Argument {
        std::string type, name;
        std::string fallback;  // Its default, if it has one.
    };
    std::string name;
    int width = 1;
    std::vector<Argument> arguments;
};

/// Those that give one to four numbers, as written: macros are not expanded.
std::vector<Supplied> supplied_functions(std::string_view hlsl);

}  // namespace gt::unreal
