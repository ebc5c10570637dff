#pragma once

#include "judge/compare/flip.hpp"
#include "judge/compare/flip_filters.hpp"

namespace gt {

/// A pixel's error depends only on those within the filters' margin, so tiles are exact.
struct FlipTile {
    Pixel corner;
    int width = 0;
    int height = 0;
};

struct FlipInput {
    const ImageLayer& reference;
    const ImageLayer& test;
    int width = 0;
    int height = 0;
    const FlipFilters& filters;
    ToneMapper tone_mapper = ToneMapper::none;
    std::vector<float> gains;  // 2 to the power of each exposure.
    bool simd = true;
};

/// Writes the tile's part of `errors`: each pixel's worst LDR-FLIP error over the exposures.
void flip_tile(const FlipInput& input, const FlipTile& tile, Plane& errors);

// The forms that it chooses between, which give the same bits.
void flip_tile_avx2(const FlipInput& input, const FlipTile& tile, Plane& errors);
void flip_tile_avx512(const FlipInput& input, const FlipTile& tile, Plane& errors);

}  // namespace gt
