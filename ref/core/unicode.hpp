#pragma once

#include <string>
#include <string_view>

namespace gt {

/// The same for names that differ only in letter case, or in whether accents are composed (macOS stores them
/// apart). A name that is not UTF-8 has only its ASCII letters folded.
std::string folded_name(std::string_view name);

/// `text` with U+FFFD for each byte that is not UTF-8, such as those of a Latin-1 file name.
std::string valid_utf8(std::string_view text);

}  // namespace gt
