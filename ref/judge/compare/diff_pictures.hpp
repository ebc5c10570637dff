#pragma once

#include <filesystem>
#include <vector>

#include "judge/compare/diff.hpp"

namespace gt {

/// Writes NAME.LAYER.png for each layer with any error, on a scale up to its largest, and NAME.flip.png
/// on a scale up to 1. Returns the files.
std::vector<std::filesystem::path> write_diff_pictures(const std::filesystem::path& folder,
                                                       const PairDiff& pair, const DiffImages& images);

}  // namespace gt
