#pragma once

#include <filesystem>
#include <span>

#include "unreal/translate/translate.hpp"

namespace gt {

/// A table of `textures` for a scene in `folder`: an image file where one lies beside the texture's asset,
/// and else a marked guess. Empty if there is nothing to bind.
std::string stand_in_textures(std::span<const unreal::Translation> translations, bool landscape,
                              const std::filesystem::path& folder);

}  // namespace gt
