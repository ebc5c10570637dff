#pragma once

#include <filesystem>

#include "core/limits.hpp"
#include "image/texels/texels.hpp"

namespace gt {

/// What a headerless file cannot say of itself.
struct RawLayout {
    int width = 0;  // 0: the image is square.
    bool big_endian = false;
};

/// Whether the name ends in .r16, .raw or .r32.
bool is_raw_file(const std::filesystem::path& path);

/// Grey. The samples of a .r32 are floats, and those of any other file 16-bit integers.
Texels read_raw(const std::filesystem::path& path, RawLayout layout = {},
                int largest_side = limits::image_side);

}  // namespace gt
