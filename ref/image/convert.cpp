#include "image/convert.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "image/formats/little_endian.hpp"
#include "image/texels/texel_layout.hpp"

namespace gt {
namespace {

/// A division, so that the same fraction gives the same float from 8 bits and from 16.
template <class Stored>
void copy_channel(const std::uint8_t* texels, int channel, float one, Plane& values) {
    float* out = values.data();
    const std::uint8_t* from = texels + channel * sizeof(Stored);
    for (std::size_t i = 0, count = values.size(); i < count; ++i) {
        out[i] = static_cast<float>(load_le<Stored>(from + 4 * i * sizeof(Stored))) / one;
    }
}

/// Null where the image has nothing for R, G, B or A.
std::array<const Channel*, 4> texel_sources(const Image& image) {
    std::array<const Channel*, 4> sources{image.find("R"), image.find("G"), image.find("B"), image.find("A")};
    if (sources[0] != nullptr && sources[1] != nullptr) return sources;
    const Channel* grey = image.channels.size() == 1 ? image.channels.data() : image.find("Y");
    if (grey != nullptr) std::fill_n(sources.begin(), 3, grey);
    return sources;
}

}  // namespace

Plane texel_plane(const Texels& texels, int level, int channel) {
    const MipLevel& mip = texels.levels[level];
    Plane values(static_cast<std::size_t>(mip.width) * mip.height);
    const std::uint8_t* start = texels.bytes.data() + mip.offset;
    if (texels.format == TexelFormat::rgba8) {
        copy_channel<std::uint8_t>(start, channel, 255, values);
    } else if (texels.format == TexelFormat::rgba16) {
        copy_channel<std::uint16_t>(start, channel, 65535, values);
    } else if (texels.format == TexelFormat::rgba32f) {
        copy_channel<float>(start, channel, 1, values);
    } else {
        auto out = values.begin();
        for (int y = 0; y < mip.height; ++y) {
            for (int x = 0; x < mip.width; ++x)
                *out++ = static_cast<float>(texel_at(texels, level, x, y)[channel]);
        }
    }
    return values;
}

Image image_from_texels(const Texels& texels, int level) {
    Precision precision{Precision::Kind::unorm, texels.format == TexelFormat::rgba16 ? 16 : 8};
    if (texels.format == TexelFormat::rgba32f) precision = {};
    Image image{texels.levels[level].width, texels.levels[level].height};
    for (int c = 0; c < 4; ++c)
        image.channels.push_back({std::string(1, "RGBA"[c]), texel_plane(texels, level, c), precision});
    return image;
}

Texels texels_from_image(const Image& image, const std::string& name) {
    const auto sources = texel_sources(image);
    if (sources[0] == nullptr) {
        throw InputError(
            fmt::format("{}: a texture needs the channels R, G and B, or Y, or a single channel", name));
    }
    const auto all_fit = [&](int bits) {
        return std::ranges::all_of(sources, [&](const Channel* source) {
            return source == nullptr ||
                   (source->precision.kind == Precision::Kind::unorm && bits % source->precision.bits == 0);
        });
    };
    const TexelFormat format = all_fit(8)    ? TexelFormat::rgba8
                               : all_fit(16) ? TexelFormat::rgba16
                                             : TexelFormat::rgba32f;
    return make_texels(format, image.width, image.height, [&](int x, int y) {
        Texel texel{0, 0, 0, 1};
        for (int c = 0; c < 4; ++c) {
            if (sources[c] != nullptr) texel[c] = sources[c]->values[image.index(x, y)];
        }
        return texel;
    });
}

}  // namespace gt
