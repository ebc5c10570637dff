#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/math/vec.hpp"
#include "image/texels/texels.hpp"

/// Forged Alliance's map file, as far as it decides how the terrain is shaded.
namespace gt {

/// A DDS file inside the map, not yet decoded.
struct ScmapImage {
    std::span<const std::uint8_t> bytes;
    std::string name;  // The map, the offset and the image's role, for messages.

    Texels decode() const;
};

/// An unused slot has no path, and any scale.
struct ScmapSlot {
    std::string path;
    double scale = 0;  // World units a repeat.
};

struct ScmapLight {
    double multiplier = 1;
    Vec3d sun_direction;
    Rgb<double> ambience, sun_colour, shadow_fill;
    std::array<double, 4> specular{};  // Terrain2xx and 4xx keep their blend settings here.
    Rgb<double> fog_colour;
    double fog_start = 0;
    double fog_end = 0;
};

struct ScmapWater {
    bool enabled = false;
    double surface = 0;
    double deep = 0;
    double abyss = 0;
    std::string ramp;
};

/// Slots run lower, Stratum0 to Stratum7, upper.
inline constexpr std::size_t stratum7_slot = 8;
inline constexpr std::size_t upper_slot = 9;

/// Its images point into the bytes that it was parsed from.
struct Scmap {
    int version = 0;
    int width = 0;  // In cells, of one world unit each.
    int height = 0;
    double height_scale = 0;
    std::vector<std::uint16_t> heights;  // (width + 1) x (height + 1), row by row from z = 0.
    std::string technique;
    ScmapLight light;
    ScmapWater water;
    std::array<ScmapSlot, 10> albedos;
    std::array<ScmapSlot, 9> normals;
    std::uint32_t decals = 0;
    std::uint32_t props = 0;

    ScmapImage preview;
    std::uint32_t normal_tile_width = 0;   // In cells.
    std::vector<ScmapImage> normal_tiles;  // Row by row; at least one.
    std::vector<ScmapImage> masks;         // Two; one in version 53.
    ScmapImage water_map;
};

/// Versions 53, 56 and 60. Errors give `name`, the offset and the cause.
Scmap parse_scmap(std::span<const std::uint8_t> bytes, const std::string& name);

/// The embedded normal map, its tiles joined.
Texels embedded_normal_map(const Scmap& map);

}  // namespace gt
