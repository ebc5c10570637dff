#pragma once

#include <string>
#include <string_view>

namespace gt {

/// What to change, given toml++'s description of a syntax error and the line that it is on.
std::string syntax_advice(std::string_view description, std::string_view line);

}  // namespace gt
