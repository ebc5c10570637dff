#pragma once

#include <filesystem>

#include "core/json.hpp"

namespace gt {

/// How a scene file writes its shaders' uniforms, so that the page can offer TOML that takes their place.
/// Under "terrain", "mesh" and "draw", each entry has `braces`, for an inline table, and `values`, by name.
Json uniform_tables(const std::filesystem::path& scene);

}  // namespace gt
