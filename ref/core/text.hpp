#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gt {

/// ASCII letters only, so that the locale has no say.
std::string lower_case(std::string_view text);

/// The known word with the fewest edits from `word`, letter case aside; empty if none is known.
std::string_view nearest_word(std::string_view word, std::span<const std::string_view> known);

/// Without the spaces, tabs and carriage returns at its ends.
std::string_view trimmed(std::string_view text);

/// Takes the first line off `text`, and gives it without its end.
std::string_view take_line(std::string_view& text);

/// "a", "a and b", "a, b and c". With over `most`, the last is "2 more".
std::string word_list(const std::vector<std::string>& words, std::string_view conjunction = "and",
                      std::size_t most = SIZE_MAX);

/// "1,912"
std::string grouped(std::int64_t count);

/// "1 pixel", "1,912 pixels"
std::string counted(std::int64_t count, std::string_view noun);

}  // namespace gt
