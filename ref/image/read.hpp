#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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
/// A file of several images is refused.
Texels read_texels(const std::filesystem::path& path, int largest_side = limits::image_side);
Texels decode_texels(std::span<const std::uint8_t> bytes, const std::string& name,
                     int largest_side = limits::image_side);

enum class FileShape { flat, array, volume, cube };

/// "2D image", "texture array", "volume texture" or "cube map".
std::string_view shape_name(FileShape shape);

/// A texture of any shape, as a GPU is given it.
struct TextureFile {
    FileShape shape = FileShape::flat;

    /// Layers, or each cube's faces. A volume's slice has the levels that are deep enough to hold it.
    std::vector<Texels> slices;
    bool srgb = false;        // Its format is one that a GPU decodes.
    bool own_levels = false;  // It has no other levels than those stored.
};

TextureFile read_texture_file(const std::filesystem::path& path);

/// Throws InputError unless the file of that name is one image.
void require_flat(FileShape shape, const std::string& name);

}  // namespace gt
