#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace gt {

/// The known word that `word` is a slip of the fingers for. Unlike nearest_word, empty if none is close.
std::string_view likely_word(std::string_view word, std::span<const std::string_view> known);

/// What to say after "no such file": the path that was likely meant, or else where it was sought.
std::string absent_path_advice(const std::filesystem::path& path);

}  // namespace gt
