#pragma once

#include <functional>

#include "core/grid.hpp"
#include "texture/texture.hpp"

namespace gt {

/// A measure of a fault in each cell; 0 where there is none.
using FloatGrid = Grid<float>;

/// `value` takes a cell's centre, and is called from several threads at once.
FloatGrid make_grid(int width, int height, const std::function<double(Vec2d)>& value);

double share_above_zero(const FloatGrid& field);
double largest(const FloatGrid& field);

/// The stored level-0 texel under `uv`, which wraps.
Texel nearest_texel(const Texture& texture, Vec2d uv);

/// The mean stored value in each cell of a grid laid over one level.
Grid<Texel> cell_means(const Texture& texture, int width, int height, int level = 0);

/// The cells from `first` up to `last` of `count` that make up part `index` of `parts`; at least one.
struct CellRange {
    int first = 0;
    int last = 0;
};
CellRange cell_range(int index, int parts, int count);

}  // namespace gt
