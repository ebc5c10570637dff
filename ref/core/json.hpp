#pragma once

#include <nlohmann/json.hpp>
#include <string>

/// Slow to compile: include it from .cpp files only.
namespace gt {

using Json = nlohmann::ordered_json;

/// NaN and infinity become null, and bytes that are not UTF-8, as in some file names, U+FFFD.
inline std::string json_text(const Json& value) {
    return value.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace gt
