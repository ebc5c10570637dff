#include "app/report/preview.hpp"

#include <stb_image_write.h>

#include <algorithm>

namespace gt {
namespace {

constexpr int preview_side = 640;
constexpr int preview_quality = 85;

/// Of the square whose side is `side`, as far as it lies in the picture.
float block_mean(const Image& picture, const Plane& values, Pixel corner, int side) {
    const int right = std::min(corner.x + side, picture.width);
    const int bottom = std::min(corner.y + side, picture.height);
    float sum = 0;
    for (int y = corner.y; y < bottom; ++y) {
        for (int x = corner.x; x < right; ++x) sum += values[picture.index(x, y)];
    }
    return sum / static_cast<float>((right - corner.x) * (bottom - corner.y));
}

void append_bytes(void* target, void* data, int size) {
    auto& bytes = *static_cast<Bytes*>(target);
    const auto* first = static_cast<const std::uint8_t*>(data);
    bytes.insert(bytes.end(), first, first + size);
}

}  // namespace

Bytes encode_preview(const Image& picture) {
    const int step = (std::max(picture.width, picture.height) + preview_side - 1) / preview_side;
    const int width = (picture.width + step - 1) / step;
    const int height = (picture.height + step - 1) / step;
    Bytes rgb;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            for (const Channel& channel : picture.channels) {
                const float mean = block_mean(picture, channel.values, {x * step, y * step}, step);
                rgb.push_back(static_cast<std::uint8_t>(std::min(255.0F, 256 * mean)));
            }
        }
    }
    Bytes jpeg;
    stbi_write_jpg_to_func(append_bytes, &jpeg, width, height, 3, rgb.data(), preview_quality);
    return jpeg;
}

}  // namespace gt
