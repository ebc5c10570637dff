#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "core/grid.hpp"
#include "core/parallel.hpp"
#include "texture/texture.hpp"

namespace gt {

/// One number a texel.
using Field = Grid<float>;

/// Bilinear, in texels, with texel (i, j) at (i, j).
double read_wrapped(const Field& field, double x, double y);
double read_clamped(const Field& field, double x, double y);

template <class Function>
Field make_field(int width, int height, const Function& value_at) {
    Field field(width, height);
    for_each_index(height, [&](int y) {
        for (int x = 0; x < width; ++x) field(x, y) = static_cast<float>(value_at(x, y));
    });
    return field;
}

/// Shifted and scaled to span 0 to 1.
Field stretched(Field field);

/// The mean of the 2 * radius + 1 texels around each on both axes, with the edges repeated.
Field blurred(const Field& field, int radius);

enum class Edges { wrap, clamp };

/// A channel's stored values at another size: bilinear, from the smallest level that is large enough.
Field resampled(const TextureChannel& source, int width, int height, Edges edges);

/// Appends a level in an uncompressed format, rounding to nearest. The four fields have one size.
void append_fields(Texels& texels, const std::array<const Field*, 4>& channels);

Texels rgba8_from(const std::array<const Field*, 4>& channels);

}  // namespace gt
