#pragma once

#include <array>

#include "core/math/interval.hpp"
#include "scene/fault.hpp"
#include "scene/volume.hpp"
#include "texture/latitude.hpp"

/// What a page keeps of the values that the terrain writes. Value is double or Interval<double>.
namespace gt {

/// Pages are drawn and stored in square blocks: four BC blocks, and an even size that keeps quads whole.
inline constexpr int block_side = 8;
inline constexpr std::size_t block_texels = std::size_t{block_side} * block_side;

/// Linear R, G and B; then the normal's x and y, and roughness.
inline constexpr std::size_t surface_channels = 6;

template <class Value, std::size_t N>
using Block = std::array<std::array<Value, N>, block_texels>;

template <class Value>
struct WrittenTexel {
    bool drawn = false;  // With intervals, both may be true.
    bool empty = false;
    Value height{};
    std::array<Value, surface_channels> surface{};
};

template <class Value>
using WrittenBlock = std::array<WrittenTexel<Value>, block_texels>;

/// Heights from 0 at the volume's floor to 1 at its top.
template <class Value>
Block<Value, 1> store_heights(const WrittenBlock<Value>& written, const Volume& volume, Faults faults,
                              const Latitude& device);

/// As the filter sees them: colour decoded from sRGB, the normal still in [0, 1].
template <class Value>
Block<Value, surface_channels> store_surfaces(const WrittenBlock<Value>& written, const Volume& volume,
                                              Faults faults, const Latitude& device);

}  // namespace gt
