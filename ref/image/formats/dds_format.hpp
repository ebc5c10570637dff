#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "image/formats/decoders.hpp"

/// The headers and pixel formats of Microsoft's "Programming Guide for DDS". KTX2 stores the same pixels.
namespace gt::dds {

constexpr std::uint32_t four_cc(std::string_view code) {
    return static_cast<std::uint32_t>(code[0] | (code[1] << 8) | (code[2] << 16) | (code[3] << 24));
}

struct PixelFormat {
    std::uint32_t size = 32;
    std::uint32_t flags = 0;
    std::uint32_t four_cc = 0;
    std::uint32_t bits = 0;
    std::array<std::uint32_t, 4> masks{};
};

struct Header {
    std::uint32_t magic = four_cc("DDS ");
    std::uint32_t size = 124;
    std::uint32_t flags = 0;
    std::uint32_t height = 0;
    std::uint32_t width = 0;
    std::uint32_t pitch = 0;
    std::uint32_t depth = 0;
    std::uint32_t levels = 0;
    std::array<std::uint32_t, 11> reserved{};
    PixelFormat format;
    std::array<std::uint32_t, 5> caps{};
};
static_assert(sizeof(Header) == 128);

struct Dx10Header {
    std::uint32_t format = 0;
    std::uint32_t dimension = 3;  // 2D.
    std::uint32_t flags = 0;
    std::uint32_t array_size = 1;
    std::uint32_t alpha_mode = 0;
};

// PixelFormat::flags.
inline constexpr std::uint32_t has_alpha = 0x1;
inline constexpr std::uint32_t alpha_only = 0x2;
inline constexpr std::uint32_t has_four_cc = 0x4;
inline constexpr std::uint32_t has_rgb = 0x40;
inline constexpr std::uint32_t has_luminance = 0x20000;
inline constexpr std::uint32_t has_signed = 0x80000;

enum class Coding {
    unorm,
    snorm,
    integer,
    signed_integer,
    floating,
    shared_exponent,
    block,  // This and all after it are stored in blocks of 4 x 4.
    signed_block,
    bc6h,
    signed_bc6h,
    bc7
};

/// Where a channel lies in a pixel. 0 bits: absent.
struct Field {
    int shift = 0;
    int bits = 0;
};

struct Format {
    std::string name;
    Coding coding = Coding::unorm;
    int bytes = 0;  // Of a pixel or of a block.
    std::array<Field, 4> fields{};
    TexelFormat blocks = TexelFormat::bc1;  // For Coding::block.
    bool srgb = false;
    bool grey = false;
};

/// These throw InputError, with the format's name if it has one, for a format that we do not read.
Format dx9_format(const PixelFormat& format);
Format dxgi_format(std::uint32_t number);

/// From a name in DXGI's style, which for an uncompressed format spells out the fields from the lowest bit
/// up.
Format named_format(std::string_view name, Coding coding);

/// How a file's images are arranged.
struct Extent {
    FileShape shape = FileShape::flat;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint64_t slices = 1;  // Layers times faces, or a volume's depth.
    std::uint32_t levels = 1;

    /// A volume loses half of them at each level.
    std::size_t slices_at(std::size_t level) const {
        return shape == FileShape::volume ? std::max<std::size_t>(slices >> level, 1) : slices;
    }
};

/// One at least. Refuses an extent past the limits, and more levels than a whole chain.
std::vector<MipLevel> level_sizes(const Extent& extent, int largest_side);
std::size_t stored_bytes(const Format& format, const MipLevel& level);

/// `stored` holds each slice's levels, of their stored_bytes.
TexelFile unpack_slices(const Format& format, FileShape shape, std::span<const MipLevel> sizes,
                        std::span<const std::vector<ByteView>> stored);

}  // namespace gt::dds
