#include "image/formats/dds_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/error.hpp"

namespace gt::dds {
namespace {

constexpr std::string_view accepted = "uncompressed, half, float and BC1 to BC7 textures are read";

struct DxgiRow {
    std::uint32_t number;
    std::string_view name;
    Coding coding;
};

// A typeless format, which graphics debuggers write, is read as its usual view.
constexpr auto dxgi_rows = std::to_array<DxgiRow>({
    {1, "R32G32B32A32_TYPELESS", Coding::floating},
    {2, "R32G32B32A32_FLOAT", Coding::floating},
    {3, "R32G32B32A32_UINT", Coding::integer},
    {4, "R32G32B32A32_SINT", Coding::signed_integer},
    {6, "R32G32B32_FLOAT", Coding::floating},
    {7, "R32G32B32_UINT", Coding::integer},
    {8, "R32G32B32_SINT", Coding::signed_integer},
    {9, "R16G16B16A16_TYPELESS", Coding::floating},
    {10, "R16G16B16A16_FLOAT", Coding::floating},
    {11, "R16G16B16A16_UNORM", Coding::unorm},
    {12, "R16G16B16A16_UINT", Coding::integer},
    {13, "R16G16B16A16_SNORM", Coding::snorm},
    {14, "R16G16B16A16_SINT", Coding::signed_integer},
    {16, "R32G32_FLOAT", Coding::floating},
    {17, "R32G32_UINT", Coding::integer},
    {18, "R32G32_SINT", Coding::signed_integer},
    {23, "R10G10B10A2_TYPELESS", Coding::unorm},
    {24, "R10G10B10A2_UNORM", Coding::unorm},
    {25, "R10G10B10A2_UINT", Coding::integer},
    {26, "R11G11B10_FLOAT", Coding::floating},
    {27, "R8G8B8A8_TYPELESS", Coding::unorm},
    {28, "R8G8B8A8_UNORM", Coding::unorm},
    {29, "R8G8B8A8_UNORM_SRGB", Coding::unorm},
    {30, "R8G8B8A8_UINT", Coding::integer},
    {31, "R8G8B8A8_SNORM", Coding::snorm},
    {32, "R8G8B8A8_SINT", Coding::signed_integer},
    {34, "R16G16_FLOAT", Coding::floating},
    {35, "R16G16_UNORM", Coding::unorm},
    {36, "R16G16_UINT", Coding::integer},
    {37, "R16G16_SNORM", Coding::snorm},
    {38, "R16G16_SINT", Coding::signed_integer},
    {39, "R32_TYPELESS", Coding::floating},
    {40, "D32_FLOAT", Coding::floating},
    {41, "R32_FLOAT", Coding::floating},
    {42, "R32_UINT", Coding::integer},
    {43, "R32_SINT", Coding::signed_integer},
    {49, "R8G8_UNORM", Coding::unorm},
    {50, "R8G8_UINT", Coding::integer},
    {51, "R8G8_SNORM", Coding::snorm},
    {52, "R8G8_SINT", Coding::signed_integer},
    {54, "R16_FLOAT", Coding::floating},
    {55, "D16_UNORM", Coding::unorm},
    {56, "R16_UNORM", Coding::unorm},
    {57, "R16_UINT", Coding::integer},
    {58, "R16_SNORM", Coding::snorm},
    {59, "R16_SINT", Coding::signed_integer},
    {61, "R8_UNORM", Coding::unorm},
    {62, "R8_UINT", Coding::integer},
    {63, "R8_SNORM", Coding::snorm},
    {64, "R8_SINT", Coding::signed_integer},
    {65, "A8_UNORM", Coding::unorm},
    {67, "R9G9B9E5_SHAREDEXP", Coding::shared_exponent},
    {70, "BC1_TYPELESS", Coding::block},
    {71, "BC1_UNORM", Coding::block},
    {72, "BC1_UNORM_SRGB", Coding::block},
    {73, "BC2_TYPELESS", Coding::block},
    {74, "BC2_UNORM", Coding::block},
    {75, "BC2_UNORM_SRGB", Coding::block},
    {76, "BC3_TYPELESS", Coding::block},
    {77, "BC3_UNORM", Coding::block},
    {78, "BC3_UNORM_SRGB", Coding::block},
    {79, "BC4_TYPELESS", Coding::block},
    {80, "BC4_UNORM", Coding::block},
    {81, "BC4_SNORM", Coding::signed_block},
    {82, "BC5_TYPELESS", Coding::block},
    {83, "BC5_UNORM", Coding::block},
    {84, "BC5_SNORM", Coding::signed_block},
    {85, "B5G6R5_UNORM", Coding::unorm},
    {86, "B5G5R5A1_UNORM", Coding::unorm},
    {87, "B8G8R8A8_UNORM", Coding::unorm},
    {88, "B8G8R8X8_UNORM", Coding::unorm},
    {90, "B8G8R8A8_TYPELESS", Coding::unorm},
    {91, "B8G8R8A8_UNORM_SRGB", Coding::unorm},
    {92, "B8G8R8X8_TYPELESS", Coding::unorm},
    {93, "B8G8R8X8_UNORM_SRGB", Coding::unorm},
    {94, "BC6H_TYPELESS", Coding::bc6h},
    {95, "BC6H_UF16", Coding::bc6h},
    {96, "BC6H_SF16", Coding::signed_bc6h},
    {97, "BC7_TYPELESS", Coding::bc7},
    {98, "BC7_UNORM", Coding::bc7},
    {99, "BC7_UNORM_SRGB", Coding::bc7},
    {115, "B4G4R4A4_UNORM", Coding::unorm},
});

/// Four-character codes and D3DFORMAT numbers, with the DXGI format of the same layout.
constexpr auto dx9_codes = std::to_array<std::array<std::uint32_t, 2>>({
    {four_cc("DXT1"), 71},
    {four_cc("DXT2"), 74},
    {four_cc("DXT3"), 74},
    {four_cc("DXT4"), 77},
    {four_cc("DXT5"), 77},
    {four_cc("RXGB"), 77},
    {four_cc("ATI1"), 80},
    {four_cc("BC4U"), 80},
    {four_cc("BC4S"), 81},
    {four_cc("ATI2"), 83},
    {four_cc("BC5U"), 83},
    {four_cc("BC5S"), 84},
    {36, 11},
    {110, 13},
    {111, 54},
    {112, 34},
    {113, 10},
    {114, 41},
    {115, 16},
    {116, 2},
});

void spell_out_fields(Format& format) {
    const std::string_view name = format.name;
    int shift = 0;
    for (std::size_t at = 0; name[at] != '_';) {
        const std::size_t channel = std::string_view("RGBAD").find(name[at++]);  // Depth reads as red.
        int bits = 0;
        while (name[at] >= '0' && name[at] <= '9') bits = 10 * bits + (name[at++] - '0');
        if (channel != std::string_view::npos) format.fields[channel % 4] = {shift, bits};
        shift += bits;
    }
    format.bytes = shift / 8;
}

void describe_blocks(Format& format) {
    const int number = format.name[2] - '0';
    format.bytes = number == 1 || number == 4 ? 8 : 16;
    std::fill_n(format.fields.begin(), number == 4 ? 1 : number == 5 ? 2 : 4, Field{0, 8});
    if (number == 2) format.fields[3].bits = 4;
    if (number == 6) format.fields = {{{0, 16}, {0, 16}, {0, 16}, {}}};
    if (number <= 5)
        format.blocks = static_cast<TexelFormat>(static_cast<int>(TexelFormat::bc1) + number - 1);
}

std::string printable_code(std::uint32_t code) {
    std::string text;
    for (int shift = 0; shift < 32; shift += 8) text += static_cast<char>(code >> shift);
    const bool printable = std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
    return printable ? text : std::to_string(code);
}

Format masked_format(const PixelFormat& stored) {
    if ((stored.flags & (has_rgb | has_luminance | alpha_only | has_signed)) == 0 || stored.bits % 8 != 0 ||
        stored.bits == 0 || stored.bits > 32) {
        throw InputError(fmt::format(
            "palette, YUV or unknown DDS format (flags {:#x}, {} bits a pixel) is not supported; {}",
            stored.flags, stored.bits, accepted));
    }
    const bool is_signed = (stored.flags & has_signed) != 0;
    Format format{.coding = is_signed ? Coding::snorm : Coding::unorm,
                  .bytes = static_cast<int>(stored.bits / 8),
                  .grey = (stored.flags & has_luminance) != 0};
    auto masks = stored.masks;
    if ((stored.flags & (has_rgb | has_luminance | has_signed)) == 0) masks = {0, 0, 0, masks[3]};
    if ((stored.flags & (has_alpha | alpha_only | has_signed)) == 0) masks[3] = 0;
    if (format.grey) masks[1] = masks[2] = 0;
    // D3DX writes these two masks the wrong way round, and Microsoft's loaders expect that.
    if (masks[0] == 0x3FF00000 && masks[2] == 0x3FF && !is_signed) std::swap(masks[0], masks[2]);
    for (int c = 0; c < 4; ++c) {
        if (masks[c] == 0) continue;
        const Field field{std::countr_zero(masks[c]), std::popcount(masks[c])};
        const auto end = static_cast<std::uint32_t>(std::bit_width(masks[c]));
        if (end != static_cast<std::uint32_t>(field.shift + field.bits) || end > stored.bits ||
            field.bits > 16 || (is_signed && field.bits < 2)) {
            throw InputError(
                fmt::format("channel mask {:#x} is not a run of up to 16 bits within a {}-bit pixel",
                            masks[c], stored.bits));
        }
        format.fields[c] = field;
        format.name += fmt::format("{}{}", (format.grey ? "LGBA" : "RGBA")[c], field.bits);
    }
    if (format.name.empty()) throw InputError("the DDS header names no channel: all its masks are 0");
    if (format.grey) format.fields[1] = format.fields[2] = format.fields[0];
    return format;
}

}  // namespace

Format dxgi_format(std::uint32_t number) {
    const auto row = std::ranges::find(dxgi_rows, number, &DxgiRow::number);
    if (row == dxgi_rows.end())
        throw InputError(fmt::format("DXGI format {} is not supported; {}", number, accepted));
    return named_format(row->name, row->coding);
}

Format named_format(std::string_view name, Coding coding) {
    Format format{.name = std::string(name), .coding = coding, .srgb = name.ends_with("_SRGB")};
    if (name.starts_with("BC")) {
        describe_blocks(format);
    } else {
        spell_out_fields(format);
    }
    return format;
}

Format dx9_format(const PixelFormat& format) {
    if ((format.flags & has_four_cc) == 0) return masked_format(format);
    for (const auto& [code, number] : dx9_codes) {
        if (code == format.four_cc) return dxgi_format(number);
    }
    throw InputError(
        fmt::format("DDS format {} is not supported; {}", printable_code(format.four_cc), accepted));
}

}  // namespace gt::dds
