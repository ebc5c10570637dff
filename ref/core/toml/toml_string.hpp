#pragma once

#include <string>
#include <string_view>

namespace gt {

/// As a TOML string: in quotes, escaped.
std::string toml_string(std::string_view text);

}  // namespace gt
