#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "image/formats/image_file.hpp"
#include "image/read.hpp"
#include "image/texels/texels.hpp"

/// One decoder a format, for read.cpp. They throw InputError with the cause; the caller adds the file's name.
namespace gt {

using ByteView = std::span<const std::uint8_t>;

/// What the formats with at most four channels decode to.
struct TexelFile {
    std::string format;
    Texels texels;                         // Of the first slice.
    std::array<Precision, 4> precision{};  // 0 bits: the file lacks that channel.
    bool grey = false;
    Transfer transfer = Transfer::srgb;
    TransferBasis basis = TransferBasis::customary;
    std::vector<std::string> notes;

    FileShape shape = FileShape::flat;
    std::vector<Texels> later_slices;
    bool for_gpu = false;     // It is a DDS or a KTX2, whose format says whether a GPU decodes it.
    bool own_levels = false;  // It says how many levels there are, and does not leave them to its loader.
};

TexelFile decode_png(ByteView bytes, int largest_side);
TexelFile decode_jpeg(ByteView bytes, int largest_side);
TexelFile decode_bmp(ByteView bytes, int largest_side);
TexelFile decode_tga(ByteView bytes, int largest_side);
TexelFile decode_dds(ByteView bytes, int largest_side);
TexelFile decode_ktx2(ByteView bytes, int largest_side);
TexelFile decode_tiff(ByteView bytes, int largest_side);

/// A file's bytes on demand, from any thread. A frame's EXR is too large to hold beside its pixels.
struct ByteSource {
    std::uint64_t size = 0;
    std::function<void(std::uint64_t at, std::span<char> to)> read;
};

ImageFile decode_exr(const ByteSource& bytes, bool with_extras, int largest_side);

/// Grey or RGB, with or without alpha, for 1 to 4 `channels` of one depth.
void describe_channels(TexelFile& file, std::string_view container, int channels, int bits);

void require_image_size(std::int64_t width, std::int64_t height, std::int64_t channels, int largest_side);

/// Refuses a file that is too short for what its header describes.
void require_bytes(std::uint64_t size, std::uint64_t needed, std::string_view what);
inline void require_bytes(ByteView bytes, std::uint64_t needed, std::string_view what) {
    require_bytes(bytes.size(), needed, what);
}

/// Deflate cannot do better than 258 bytes in two bits.
inline constexpr std::uint64_t best_deflate_ratio = 1032;

}  // namespace gt
