#include <algorithm>

#include "image/formats/dds_format.hpp"
#include "image/formats/little_endian.hpp"
#include "image/texels/texel_layout.hpp"
#include "image/write.hpp"

namespace gt {
namespace {

struct DdsLabels {
    std::uint32_t four_cc;    // 0: described by masks.
    std::uint32_t dxgi_srgb;  // 0: there is no sRGB form.
};

/// In the order of TexelFormat.
constexpr std::array<DdsLabels, 8> dds_labels{{{0, 91},
                                               {36, 0},
                                               {116, 0},
                                               {dds::four_cc("DXT1"), 72},
                                               {dds::four_cc("DXT3"), 75},
                                               {dds::four_cc("DXT5"), 78},
                                               {dds::four_cc("ATI1"), 0},
                                               {dds::four_cc("ATI2"), 0}}};

}  // namespace

Bytes encode_dds(const Texels& texels, bool srgb) {
    const DdsLabels labels = dds_labels.at(static_cast<std::size_t>(texels.format));
    const MipLevel& top = texels.levels.front();
    const bool blocks = is_block_format(texels.format);
    const bool dx10 = srgb && labels.dxgi_srgb != 0;

    dds::Header header;
    header.flags =
        0x21007U | (blocks ? 0x80000U : 0x8U);  // The required fields, mip count, and size or pitch.
    header.height = top.height;
    header.width = top.width;
    header.pitch = static_cast<std::uint32_t>(level_bytes(texels.format, top.width, blocks ? top.height : 1));
    header.levels = static_cast<std::uint32_t>(texels.levels.size());
    header.caps[0] = 0x1000U | (header.levels > 1 ? 0x400008U : 0U);  // A texture; with mips.
    if (dx10 || labels.four_cc != 0) {
        header.format = {.flags = dds::has_four_cc, .four_cc = dx10 ? dds::four_cc("DX10") : labels.four_cc};
    } else {
        header.format = {.flags = dds::has_rgb | dds::has_alpha,
                         .bits = 32,
                         .masks = {0xFF0000, 0xFF00, 0xFF, 0xFF000000}};
    }

    const std::size_t start = sizeof header + (dx10 ? sizeof(dds::Dx10Header) : 0);
    Bytes bytes(start + texels.bytes.size());
    store_le(bytes.data(), header);
    if (dx10) store_le(bytes.data() + sizeof header, dds::Dx10Header{.format = labels.dxgi_srgb});
    std::ranges::copy(texels.bytes, bytes.data() + start);
    if (texels.format == TexelFormat::rgba8) {  // Blue first: older tools know no other order.
        for (std::size_t at = start; at < bytes.size(); at += 4) std::swap(bytes[at], bytes[at + 2]);
    }
    return bytes;
}

void write_dds(const std::filesystem::path& path, const Texels& texels, bool srgb) {
    write_file(path, encode_dds(texels, srgb));
}

}  // namespace gt
