#pragma once

#include <array>
#include <bit>
#include <functional>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "image/write.hpp"
#include "load/faf/scmap_file.hpp"

/// Writes .scmap files for tests and benchmarks.
namespace gt::test {

/// 8-bit texels from a function of the texel's centre, which runs from 0 to 1.
inline Texels painted(int width, int height, const std::function<Texel(double u, double v)>& paint) {
    Texels texels{TexelFormat::rgba8, {{width, height, 0}}, {}};
    texels.bytes.reserve(std::size_t{4} * static_cast<std::size_t>(width) * static_cast<std::size_t>(height));
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            for (const double value : paint((x + 0.5) / width, (y + 0.5) / height)) {
                texels.bytes.push_back(static_cast<std::uint8_t>(floor(saturate(value) * 255 + 0.5)));
            }
        }
    }
    return texels;
}

inline Texels filled(const Texel& value, int side = 4) {
    return painted(side, side, [&](double, double) { return value; });
}

struct TestMap {
    std::uint32_t version = 56;
    std::uint32_t width = 16;
    std::uint32_t height = 8;
    std::function<double(double x, double z)> ground = [](double, double) { return 10.0; };
    std::string technique = "Terrain400";
    std::array<float, 4> specular{0.25F, 0.75F, 0.5F, -0.5F};
    bool water = false;
    std::string water_ramp = "/textures/engine/waterramp.dds";
    std::array<ScmapSlot, 10> albedos{};
    std::array<ScmapSlot, 9> normals{};
    std::uint32_t tiles_across = 1;
    std::vector<Texels> normal_tiles{filled({0.5, 0.5, 0.5, 0.5})};
    std::array<Texels, 2> masks{filled({0, 0, 0, 0}), filled({0, 0, 0, 0.5})};
    Texels water_map = filled({0, 0.2, 0, 1});
};

/// Every list holds at least one entry, so that a reader has to walk them all.
class MapWriter {
public:
    explicit MapWriter(const TestMap& map) : map_(map) {
        words({0x1A70614D, 2, 0xBEEFFEED, 2, 0, 0});
        bytes_.resize(bytes_.size() + 6);
        image(filled({0, 0, 0, 1}));
        heightmap();
        text(map.technique);
        texts(2);
        if (map.version >= 56) words({1});
        texts(map.version >= 56 ? 2 : 1);
        light_and_water();
        slots();
        words({0, 0, 1, 7, 1, 1, 3});  // One decal, with one path of three bytes.
        bytes_.insert(bytes_.end(), {'a', 'b', 'c'});
        filler(12);
        words({1, 9});  // One group, holding that decal.
        texts(1);
        words({1, 7});
        images();
        if (map.version >= 60) sky_box();
        words({1});  // One prop.
        texts(1);
        filler(15);
    }

    Bytes bytes() && { return std::move(bytes_); }

private:
    void words(std::initializer_list<std::size_t> values) {
        for (const std::size_t value : values) {
            for (int shift = 0; shift < 32; shift += 8)
                bytes_.push_back(static_cast<std::uint8_t>(value >> shift));
        }
    }
    void floats(std::initializer_list<double> values) {
        for (const double value : values) words({std::bit_cast<std::uint32_t>(static_cast<float>(value))});
    }
    void filler(std::size_t count) { bytes_.resize(bytes_.size() + 4 * count, 0x3F); }
    void text(const std::string& value) {
        bytes_.insert(bytes_.end(), value.c_str(), value.c_str() + value.size() + 1);
    }
    void texts(int count) {
        for (int i = 0; i < count; ++i) text("/unused");
    }
    void image(const Texels& texels) {
        const Bytes dds = encode_dds(texels);
        words({dds.size()});
        bytes_.insert(bytes_.end(), dds.begin(), dds.end());
    }

    void heightmap() {
        words({map_.version, map_.width, map_.height});
        floats({1.0 / 128});
        for (std::uint32_t z = 0; z <= map_.height; ++z) {
            for (std::uint32_t x = 0; x <= map_.width; ++x) {
                const auto sample = static_cast<unsigned>(floor(map_.ground(x, z) * 128 + 0.5));
                bytes_.insert(bytes_.end(),
                              {static_cast<std::uint8_t>(sample), static_cast<std::uint8_t>(sample >> 8)});
            }
        }
        if (map_.version >= 56) bytes_.push_back(0);
    }

    void light_and_water() {
        floats({1.5, 0.5, 0.75, -0.25});                                    // Multiplier, sun.
        floats({0.125, 0.25, 0.375, 1, 0.875, 0.75, 0.0625, 0.125, 0.25});  // Ambience, sun colour, fill.
        for (const float value : map_.specular) floats({value});
        floats({0.08, 0.5, 0.625, 0.75, 20, 4000});  // Bloom, fog.
        bytes_.push_back(map_.water ? 1 : 0);
        floats({17.5, 15, 2.5});
        filler(20);
        texts(1);
        text(map_.water_ramp);
        filler(4);
        for (int i = 0; i < 4; ++i) {
            filler(2);
            texts(1);
        }
        words({1});  // One wave generator.
        texts(2);
        filler(17);
    }

    void slots() {
        if (map_.version < 56) {
            text("No Tileset");
            words({6});
            for (const std::size_t j : {0U, 1U, 2U, 3U, 4U, 9U}) {
                const ScmapSlot normal = j < 9 ? map_.normals[j] : ScmapSlot{};
                text(map_.albedos[j].path);
                text(normal.path);
                floats({map_.albedos[j].scale, normal.scale});
            }
            return;
        }
        filler(map_.version > 56 ? 7 : 6);
        for (std::size_t k = 0; k < 19; ++k) {
            const ScmapSlot& slot = k < 10 ? map_.albedos[k] : map_.normals[k - 10];
            text(slot.path);
            floats({slot.scale});
        }
    }

    void images() {
        const std::size_t tiles = map_.normal_tiles.size();
        words({map_.width / map_.tiles_across, std::size_t{map_.height} * map_.tiles_across / tiles, tiles});
        for (const Texels& tile : map_.normal_tiles) image(tile);
        if (map_.version < 56) words({1});
        image(map_.masks[0]);
        if (map_.version >= 56) image(map_.masks[1]);
        words({1});
        image(map_.water_map);
        bytes_.resize(bytes_.size() + std::size_t{3} * (map_.width / 2) * (map_.height / 2) +
                          std::size_t{map_.width} * map_.height,
                      1);
    }

    void sky_box() {
        filler(16);
        texts(2);
        words({1});  // One planet.
        filler(10);
        bytes_.resize(bytes_.size() + 3 + 16, 1);
        texts(1);
        words({1});  // One cirrus layer.
        filler(5 + 1);
    }

    const TestMap& map_;
    Bytes bytes_;
};

inline Bytes map_bytes(const TestMap& map) { return MapWriter(map).bytes(); }

}  // namespace gt::test
