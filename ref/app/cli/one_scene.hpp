#pragma once

#include <filesystem>

namespace gt::cli {

/// For a command that takes one scene: the path itself, or a folder's only scene.
std::filesystem::path one_scene(const std::filesystem::path& path);

}  // namespace gt::cli
