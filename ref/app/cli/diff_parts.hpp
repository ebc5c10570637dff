#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/context.hpp"
#include "judge/compare/parts.hpp"

namespace gt::cli {

/// What `diff` was asked, where its files are not images.
struct PartsRequest {
    std::filesystem::path old_file, new_file;
    std::filesystem::path scene;  // To draw both in; may be empty.

    // For shader text.
    std::vector<std::filesystem::path> preludes, includes;
    std::vector<std::string> defines;
};

/// What git gives for the missing side of a file that was added or removed.
bool is_no_file(const std::filesystem::path& file);

/// Compares two materials, effects or frames. None if the files are of no such kind.
std::optional<PartsDiff> diff_parts(const PartsRequest& request, const Context& context);

}  // namespace gt::cli
