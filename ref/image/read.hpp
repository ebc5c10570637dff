#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include "core/limits.hpp"
#include "image/image.hpp"
#include "image/texels/texels.hpp"

/// PNG, JPEG, TGA, BMP, TIFF, EXR, DDS and KTX2. A file's content says which it is; TGA, which has no
/// signature, is known by its name. Truncated, oversized and unsupported files throw InputError.
namespace gt {

/// Whether the extension, in any letter case, is that of a format we read.
bool is_image_file(const std::filesystem::path& path);

/// Every channel as stored; of a DDS, the largest level. Channels are R, G, B and A, or Y and A for grey.
/// An EXR gives its display window, 0 where it has no data, and keeps its own channel names; of several
/// parts, a bare R in the part "albedo" becomes albedo.R.
Image read_image(const std::filesystem::path& path);

/// `name` stands for the file in messages.
Image decode_image(std::span<const std::uint8_t> bytes, const std::string& name);

/// A texture in its stored format, with a DDS's own mips. Grey fills R, G and B; a format that has only
/// red or red and green reads 0 in the others; missing alpha is 1. 8-bit channels give rgba8, 16-bit
/// ones rgba16, and BC1 to BC5 stay blocks. BC7 decodes exactly to rgba8; all else becomes rgba32f.
Texels read_texels(const std::filesystem::path& path, int largest_side = limits::image_side);
Texels decode_texels(std::span<const std::uint8_t> bytes, const std::string& name,
                     int largest_side = limits::image_side);

}  // namespace gt
