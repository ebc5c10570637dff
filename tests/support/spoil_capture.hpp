#pragma once

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "image/image.hpp"

/// Mistakes made in saving a frame, written apart from the code that has to recognise them.
namespace gt::test {

inline void flip_vertically(Image& image) {
    for (Channel& channel : image.channels) {
        for (int y = 0; y < image.height / 2; ++y) {
            std::swap_ranges(&channel.values[image.index(0, y)], &channel.values[image.index(0, y + 1)],
                             &channel.values[image.index(0, image.height - 1 - y)]);
        }
    }
}

inline void swap_red_and_blue(Image& image) {
    std::swap(image.find("R")->values, image.find("B")->values);
    std::swap(image.find("albedo.R")->values, image.find("albedo.B")->values);
}

inline void gamma_encode(Image& image) {
    const auto srgb = [](float v) {
        v = std::clamp(v, 0.0F, 1.0F);
        return v > 0.0031308F ? 1.055F * std::pow(v, 1 / 2.4F) - 0.055F : 12.92F * v;
    };
    for (const char* name : {"R", "G", "B", "albedo.R", "albedo.G", "albedo.B"}) {
        for (float& v : image.find(name)->values) v = srgb(v);
    }
    for (const char* name : {"normal.X", "normal.Y", "normal.Z"}) {
        for (float& v : image.find(name)->values) v = 2 * srgb((v + 1) / 2) - 1;
    }
}

/// As a full-screen quad does in Direct3D 9 when nobody allows for its pixel centres.
inline void copy_half_a_pixel_off(Image& image) {
    for (Channel& channel : image.channels) {
        const Plane from = channel.values;
        const auto at = [&](int x, int y) {
            return double{from[image.index(std::max(x, 0), std::max(y, 0))]};
        };
        for (int y = 0; y < image.height; ++y) {
            for (int x = 0; x < image.width; ++x) {
                channel.values[image.index(x, y)] =
                    static_cast<float>((at(x, y) + at(x - 1, y) + at(x, y - 1) + at(x - 1, y - 1)) / 4);
            }
        }
    }
}

/// Removes the channels whose names start with any of `prefixes`.
inline Image without_layers(Image image, std::initializer_list<std::string_view> prefixes) {
    std::erase_if(image.channels, [&](const Channel& channel) {
        return std::ranges::any_of(prefixes,
                                   [&](std::string_view prefix) { return channel.name.starts_with(prefix); });
    });
    return image;
}

}  // namespace gt::test
