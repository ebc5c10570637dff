#pragma once

#include <array>
#include <optional>

#include "core/math/interval.hpp"
#include "scene/fault.hpp"
#include "scene/volume.hpp"
#include "texture/tolerances.hpp"

/// What a page keeps of the values that the terrain writes. Value is double or Interval<double>.
namespace gt {

/// Pages are drawn and stored in square blocks: four BC blocks, and an even size that keeps quads whole.
inline constexpr int block_side = 8;
inline constexpr std::size_t block_texels = std::size_t{block_side} * block_side;

/// Linear R, G and B; then the normal's x and y, roughness, and the normal's z, of which only the sign is
/// kept.
inline constexpr std::size_t surface_channels = 7;

inline bool holds_ycocg(const Volume& volume) { return volume.content == PageContent::ycocg; }

/// Assumed: the textbook transform, with chroma about a code, so that greys are exact.
inline constexpr double chroma_zero = 128.0 / 255;

template <class Value>
std::array<Value, 3> rgb_of_ycocg(const Value& y, const Value& co, const Value& cg) {
    return {saturate(y + co - cg), saturate(y + cg - chroma_zero), saturate(y - co - cg + 2 * chroma_zero)};
}

template <class Value, std::size_t N>
using Block = std::array<std::array<Value, N>, block_texels>;

template <class Value>
struct WrittenTexel {
    bool drawn = false;  // With intervals, both may be true.
    bool empty = false;
    Value height{};  // The terrain's own, which must lie in the volume.
    std::array<Value, surface_channels> surface{};
    std::optional<Value> page_height{};  // If it writes another than its own.
};

template <class Value>
using WrittenBlock = std::array<WrittenTexel<Value>, block_texels>;

/// Heights from 0 at the volume's floor to 1 at its top.
template <class Value>
Block<Value, 1> store_heights(const WrittenBlock<Value>& written, const Volume& volume, Faults faults,
                              const Tolerances& device);

/// As the filter sees them: colour decoded from sRGB but not from YCoCg, the normal still in [0, 1].
template <class Value>
Block<Value, surface_channels> store_surfaces(const WrittenBlock<Value>& written, const Volume& volume,
                                              Faults faults, const Tolerances& device);

}  // namespace gt
