#include "core/toml/toml_string.hpp"

#include <toml++/toml.h>

#include <sstream>

namespace gt {

std::string toml_string(std::string_view text) {
    const toml::value<std::string> value{std::string(text)};
    std::ostringstream out;
    out << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
    return out.str();
}

}  // namespace gt
