#pragma once

#include <filesystem>

namespace gt {

/// 1 or 2 for an uncompressed DDS or KTX2 that has only red, or red and green. Else 3.
int stored_colours(const std::filesystem::path& path);

}  // namespace gt
