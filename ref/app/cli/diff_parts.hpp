#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/context.hpp"
#include "judge/compare/parts.hpp"
#include "load/shader/starter_scene.hpp"

namespace gt::cli {

/// What `diff` was asked, where its files are not images.
struct PartsRequest {
    std::filesystem::path old_file, new_file;
    std::filesystem::path scene;  // To draw both in; may be empty.
    ShaderHints hints;            // For shader text.
};

/// What git gives for the missing side of a file that was added or removed.
bool is_no_file(const std::filesystem::path& file);

/// Compares two materials, effects or frames. None if the files are of no such kind.
std::optional<PartsDiff> diff_parts(const PartsRequest& request, const Context& context);

/// Two packages' own nodes, parameters and settings. It reads no other asset, unless it draws them.
PartsDiff diff_assets(const PartsRequest& request, const Context& context);

/// Two effects or shader files, technique by technique.
PartsDiff diff_shaders(const PartsRequest& request, const Context& context);

}  // namespace gt::cli
