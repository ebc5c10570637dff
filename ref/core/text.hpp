#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace gt {

/// ASCII letters only, so that the locale has no say.
std::string lower_case(std::string_view text);

/// The known word with the fewest edits from `word`, letter case aside; empty if none is known.
std::string_view nearest_word(std::string_view word, std::span<const std::string_view> known);

/// "1,912"
std::string grouped(std::int64_t count);

/// "1 pixel", "1,912 pixels"
std::string counted(std::int64_t count, std::string_view noun);

}  // namespace gt
