#pragma once

#include <array>
#include <cstdint>
#include <unordered_set>
#include <vector>

#include "render/raster/triangle.hpp"

namespace gt {

inline constexpr int tile_side = 64;

/// A rectangle of at most tile_side pixels each way, and which of its pixels are wanted.
struct Tile {
    Rect rect;
    std::array<std::uint64_t, tile_side> wanted;  // Bit x of row y, from the top-left corner.

    explicit Tile(const Rect& area = {}, bool all = true) : rect(area) {
        wanted.fill(all ? ~std::uint64_t{0} : 0);
    }

    void want(int x, int y) { wanted[y - rect.top] |= std::uint64_t{1} << (x - rect.left); }
    bool wants(int x, int y) const { return (wanted[y - rect.top] >> (x - rect.left) & 1U) != 0; }

    /// Of a box that lies inside the tile and is not empty.
    std::uint64_t columns(const Rect& box) const {
        return ~std::uint64_t{0} >> (tile_side - box.width()) << (box.left - rect.left);
    }
    bool wants_any(const Rect& box) const {
        for (int y = box.top; y < box.bottom; ++y) {
            if ((wanted[y - rect.top] & columns(box)) != 0) return true;
        }
        return false;
    }
};

/// One triangle at one pixel.
struct Fragment {
    std::int16_t x = 0, y = 0;
    std::uint32_t triangle = 0;  // Index in Cover::triangles.
};

/// What a tile's pixels see. Exactly, each pixel is in `fragments` or `sky` once;
/// with a device's tolerances it is in each list as often as it has such rivals.
struct Cover {
    std::vector<ScreenTriangle> triangles;
    std::vector<Fragment> fragments;
    std::vector<Fragment> sky;
    std::vector<Fragment> unbounded;  // The triangle's attributes could be anything here.

    /// Fragments that a shader discards, by `key`. The two functions below pass over them.
    std::unordered_set<std::uint64_t> holes;

    static std::uint64_t key(int x, int y, std::uint32_t triangle) {
        return std::uint64_t{triangle} << 32U | static_cast<std::uint64_t>(y) << 16U |
               static_cast<std::uint64_t>(x);
    }
    bool is_hole(int x, int y, std::uint32_t triangle) const {
        return !holes.empty() && holes.contains(key(x, y, triangle));
    }
};

/// Finds what each wanted pixel sees among cover.triangles. Of equal depths, the first drawn wins.
void cover_exactly(const Tile& tile, Cover& cover);

/// Finds everything that a correct device might show at each wanted pixel.
void cover_possibly(const Tile& tile, const Projection& projection, Cover& cover);

}  // namespace gt
