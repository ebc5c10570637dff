#pragma once

#include <filesystem>
#include <vector>

#include "app/cli/context.hpp"
#include "device/gpu.hpp"

namespace gt::cli {

/// Readies `scene`, which was loaded from `file`, with the files of --shader. In a shader scene, one takes
/// the place of the scene's own; in any other, each replaces the built-in passes that it defines.
PreparedScene prepare_with_shaders(Gpu& gpu, const Context& context, const std::filesystem::path& file,
                                   const Scene& scene, const std::vector<std::filesystem::path>& shaders);

}  // namespace gt::cli
