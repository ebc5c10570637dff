#include <Imath/half.h>
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/error.hpp"
#include "image/formats/dds_format.hpp"
#include "image/formats/decoders.hpp"
#include "image/formats/little_endian.hpp"
#include "image/texels/bptc.hpp"
#include "image/texels/texel_layout.hpp"

namespace gt {
namespace {

using dds::Coding;

dds::Extent extent_of(const dds::Header& header, const dds::Dx10Header& extension) {
    constexpr std::uint32_t cube_map = 0x200;
    constexpr std::uint32_t all_faces = 0xFC00;
    dds::Extent extent{FileShape::flat, header.width, header.height, std::max(extension.array_size, 1U),
                       header.levels};
    if ((header.caps[1] & cube_map) != 0 || (extension.flags & 0x4U) != 0) {
        if ((extension.flags & 0x4U) == 0 && (header.caps[1] & all_faces) != all_faces)
            throw InputError("this cube map lacks some faces; save all six");
        extent.shape = FileShape::cube;
        extent.slices *= 6;
    } else if (((header.caps[1] & 0x200000U) != 0 || extension.dimension == 4) && header.depth > 1) {
        extent.shape = FileShape::volume;
        extent.slices = header.depth;
    } else if (extent.slices > 1) {
        extent.shape = FileShape::array;
    }
    return extent;
}

TexelFormat format_in_memory(const dds::Format& format) {
    const auto all_have = [&](int bits) {
        return std::ranges::all_of(format.fields,
                                   [&](dds::Field f) { return f.bits == 0 || f.bits == bits; });
    };
    if (format.coding == Coding::block) return format.blocks;
    if (format.coding == Coding::bc7 || (format.coding == Coding::unorm && all_have(8)))
        return TexelFormat::rgba8;
    return format.coding == Coding::unorm && all_have(16) ? TexelFormat::rgba16 : TexelFormat::rgba32f;
}

Precision field_precision(Coding coding, int bits) {
    if (bits == 0) return {Precision::Kind::unorm, 0};
    switch (coding) {
        case Coding::snorm:
        case Coding::signed_block:
            return {Precision::Kind::snorm, bits};
        case Coding::floating:  // Below 32 bits the exponent has 5, and only a half has a sign.
            return {Precision::Kind::floating, bits == 32 ? 23 : std::min(bits - 5, 10)};
        case Coding::shared_exponent:  // Of the pixel's largest channel; its top bit is not implied.
            return {Precision::Kind::floating, bits - 1};
        case Coding::bc6h:
        case Coding::signed_bc6h:
            return {Precision::Kind::floating, 10};
        case Coding::integer:
        case Coding::signed_integer:
            return {};
        default:
            return {Precision::Kind::unorm, bits};
    }
}

std::uint32_t field_code(const std::uint8_t* pixel, dds::Field field) {
    std::uint64_t window = 0;
    for (int i = (field.shift + field.bits - 1) / 8; i >= field.shift / 8; --i)
        window = (window << 8U) | pixel[i];
    return static_cast<std::uint32_t>((window >> (field.shift % 8)) & ((std::uint64_t{1} << field.bits) - 1));
}

float whole_value(std::int64_t number) {
    const auto value = static_cast<float>(number);
    if (static_cast<std::int64_t>(value) != number)
        throw InputError(
            fmt::format("a texel is {}; integers of up to 24 significant bits are read", number));
    return value;
}

float field_value(const std::uint8_t* pixel, dds::Field field, Coding coding) {
    const std::uint32_t code = field_code(pixel, field);
    const auto number = static_cast<float>(code);
    switch (coding) {
        case Coding::floating:  // 11- and 10-bit floats are halves without the sign and the lowest bits.
            if (field.bits == 32) return std::bit_cast<float>(code);
            return imath_half_to_float(static_cast<std::uint16_t>(code << std::max(15 - field.bits, 0)));
        case Coding::shared_exponent:
            return std::ldexp(number, (pixel[3] >> 3) - 24);
        case Coding::snorm: {
            const auto half_range = static_cast<float>(1U << (field.bits - 1));
            return std::max((number < half_range ? number : number - 2 * half_range) / (half_range - 1),
                            -1.0F);
        }
        case Coding::integer:
            return whole_value(code);
        case Coding::signed_integer:
            return whole_value(code - (std::int64_t{code >> (field.bits - 1)} << field.bits));
        default:
            return number / static_cast<float>((1U << field.bits) - 1);
    }
}

template <class Stored, class Read>
void unpack_fields(const dds::Format& format, ByteView from, std::uint8_t* to, Stored one, Read read) {
    for (std::size_t at = 0; at < from.size(); at += format.bytes, to += 4 * sizeof one) {
        std::array<Stored, 4> texel{0, 0, 0, one};
        for (int c = 0; c < 4; ++c) {
            if (format.fields[c].bits > 0) texel[c] = static_cast<Stored>(read(&from[at], format.fields[c]));
        }
        store_le(to, texel);
    }
}

/// `decode` gives the sixteen texels of a block.
template <class Decode>
void unpack_blocks(const dds::Format& format, const std::uint8_t* from, const MipLevel& level,
                   std::uint8_t* to, Decode decode) {
    for (int top = 0; top < level.height; top += 4) {
        for (int left = 0; left < level.width; left += 4, from += format.bytes) {
            const auto texels = decode(from);
            for (int i = 0; i < 16; ++i) {
                const int x = left + i % 4;
                const int y = top + i / 4;
                if (x >= level.width || y >= level.height) continue;
                store_le(to + (static_cast<std::size_t>(y) * level.width + x) * sizeof texels[i], texels[i]);
            }
        }
    }
}

void unpack_level(const dds::Format& format, ByteView from, const MipLevel& level, Texels& texels) {
    std::uint8_t* to = texels.bytes.data() + level.offset;
    if (format.coding == Coding::block) {
        std::ranges::copy(from, to);
    } else if (format.coding == Coding::bc7) {
        unpack_blocks(format, from.data(), level, to, decode_bc7);
    } else if (format.coding == Coding::bc6h || format.coding == Coding::signed_bc6h) {
        unpack_blocks(format, from.data(), level, to, [&](const std::uint8_t* block) {
            std::array<std::array<float, 4>, 16> values{};
            std::ranges::transform(decode_bc6h(block, format.coding == Coding::signed_bc6h), values.begin(),
                                   [](const std::array<std::uint16_t, 3>& rgb) {
                                       return std::array{imath_half_to_float(rgb[0]),
                                                         imath_half_to_float(rgb[1]),
                                                         imath_half_to_float(rgb[2]), 1.0F};
                                   });
            return values;
        });
    } else if (format.coding == Coding::signed_block) {
        unpack_blocks(format, from.data(), level, to, [&](const std::uint8_t* block) {
            std::array<std::array<float, 4>, 16> values{};
            for (int i = 0; i < 16; ++i) {
                const double green = format.bytes == 16 ? signed_block_value(block + 8, i) : 0;
                values[i] = {static_cast<float>(signed_block_value(block, i)), static_cast<float>(green), 0,
                             1};
            }
            return values;
        });
    } else if (texels.format == TexelFormat::rgba8) {
        unpack_fields(format, from, to, std::uint8_t{255}, field_code);
    } else if (texels.format == TexelFormat::rgba16) {
        unpack_fields(format, from, to, std::uint16_t{65535}, field_code);
    } else {
        unpack_fields(format, from, to, 1.0F, [&](const std::uint8_t* pixel, dds::Field field) {
            return field_value(pixel, field, format.coding);
        });
    }
}

Texels unpack_levels(const dds::Format& format, std::span<const MipLevel> sizes,
                     std::span<const ByteView> stored) {
    Texels texels{format_in_memory(format)};
    std::size_t in_memory = 0;
    for (const MipLevel& size : sizes.first(stored.size())) {
        texels.levels.push_back({size.width, size.height, in_memory});
        in_memory += level_bytes(texels.format, size.width, size.height);
    }
    texels.bytes.resize(in_memory);
    for (std::size_t i = 0; i < stored.size(); ++i) unpack_level(format, stored[i], texels.levels[i], texels);
    return texels;
}

/// Tools mark the swizzles that a shader must undo. A GPU ignores the marks, and so do we.
std::vector<std::string> swizzle_notes(const dds::Header& header) {
    const std::uint32_t code = header.format.four_cc;
    const auto marked = [&](std::string_view mark) {
        return std::ranges::count(header.reserved, dds::four_cc(mark)) > 0;
    };
    if (code == dds::four_cc("RXGB")) return {"read as stored: RXGB keeps red in alpha"};
    if (code == dds::four_cc("DXT5") && (header.format.flags & 0x80000000U) != 0) {
        return {"read as stored: a DXT5 normal map keeps x in alpha"};
    }
    if ((header.format.flags & dds::has_rgb) != 0 && header.format.masks[0] == 0x3FF00000)
        return {"red is read from the low bits: D3DX swaps the red and blue masks of 10-bit textures"};
    if (marked("YCG1") || marked("YCG2")) return {"read as stored: the channels are YCoCg"};
    if (code == dds::four_cc("DXT2") || code == dds::four_cc("DXT4"))
        return {"read as stored: colour is multiplied by alpha"};
    return {};
}

}  // namespace

std::vector<MipLevel> dds::level_sizes(const Extent& extent, int largest_side) {
    require_image_size(extent.width, extent.height, 4, largest_side);
    const auto width = static_cast<int>(extent.width);
    const auto height = static_cast<int>(extent.height);
    if (extent.slices > limits::image_side || extent.slices * width * height * 4 > limits::image_values) {
        throw InputError(fmt::format("it holds {} images of {} x {}; the limits are {} images and {} values",
                                     extent.slices, width, height, limits::image_side, limits::image_values));
    }
    const std::uint64_t depth = extent.shape == FileShape::volume ? extent.slices : 1;
    const auto whole_chain = static_cast<std::uint32_t>(std::bit_width(depth | extent.width | extent.height));
    const std::uint32_t count = extent.levels;
    if (count > whole_chain) {
        throw InputError(fmt::format("the header gives {} mip levels; a {} x {} texture has at most {}",
                                     count, width, height, whole_chain));
    }
    std::vector<MipLevel> sizes{{width, height}};
    for (std::uint32_t i = 1; i < count; ++i)
        sizes.push_back({std::max(width >> i, 1), std::max(height >> i, 1)});
    return sizes;
}

std::size_t dds::stored_bytes(const Format& format, const MipLevel& level) {
    return format.bytes * (format.coding >= Coding::block
                               ? blocks_across(level.width) * blocks_across(level.height)
                               : static_cast<std::size_t>(level.width) * level.height);
}

TexelFile dds::unpack_slices(const Format& format, FileShape shape, std::span<const MipLevel> sizes,
                             std::span<const std::vector<ByteView>> stored) {
    TexelFile file{.texels = unpack_levels(format, sizes, stored[0]),
                   .grey = format.grey,
                   .shape = shape,
                   .for_gpu = true,
                   .own_levels = true};
    for (const std::vector<ByteView>& slice : stored.subspan(1))
        file.later_slices.push_back(unpack_levels(format, sizes, slice));
    for (int c = 0; c < 4; ++c) file.precision[c] = field_precision(format.coding, format.fields[c].bits);
    file.transfer = format.srgb ? Transfer::srgb : Transfer::linear;
    const bool unorm = file.precision[0].kind == Precision::Kind::unorm;
    file.basis = format.srgb ? TransferBasis::stated
                 : unorm     ? TransferBasis::unknown
                             : TransferBasis::customary;
    return file;
}

TexelFile decode_dds(ByteView bytes, int largest_side) {
    require_bytes(bytes, sizeof(dds::Header), "a DDS header");
    const auto header = load_le<dds::Header>(bytes.data());
    if (header.size != dds::Header{}.size) {
        throw InputError(fmt::format("invalid DDS: its header's size is {}, and must be 124", header.size));
    }
    const bool dx10 =
        (header.format.flags & dds::has_four_cc) != 0 && header.format.four_cc == dds::four_cc("DX10");
    std::size_t at = sizeof header + (dx10 ? sizeof(dds::Dx10Header) : 0);
    require_bytes(bytes, at, "a DX10 header");
    const auto extension = dx10 ? load_le<dds::Dx10Header>(&bytes[sizeof header]) : dds::Dx10Header{};
    const dds::Format format = dx10 ? dds::dxgi_format(extension.format) : dds::dx9_format(header.format);
    const dds::Extent extent = extent_of(header, extension);
    const auto sizes = level_sizes(extent, largest_side);
    std::size_t in_file = at;
    for (std::size_t level = 0; level < sizes.size(); ++level)
        in_file += stored_bytes(format, sizes[level]) * extent.slices_at(level);
    require_bytes(
        bytes, in_file,
        fmt::format("a {} x {} {} DDS with {} mip level(s){}", header.width, header.height, format.name,
                    sizes.size(), extent.slices > 1 ? fmt::format(" of {} images", extent.slices) : ""));

    // A volume is stored level by level, and anything else slice by slice.
    std::vector<std::vector<ByteView>> stored(extent.slices);
    const bool volume = extent.shape == FileShape::volume;
    for (std::size_t i = 0; i < stored.size() * sizes.size(); ++i) {
        const std::size_t slice = volume ? i % stored.size() : i / sizes.size();
        const std::size_t level = volume ? i / stored.size() : i % sizes.size();
        if (slice >= extent.slices_at(level)) continue;
        at += stored[slice].emplace_back(bytes.subspan(at, stored_bytes(format, sizes[level]))).size();
    }
    TexelFile file = unpack_slices(format, extent.shape, sizes, stored);
    file.format = "DDS, " + format.name;
    file.notes = swizzle_notes(header);
    return file;
}

}  // namespace gt
