#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "core/math/vec.hpp"
#include "texture/texture.hpp"

namespace gt {

/// Cells over a texture or a piece of ground, row by row.
template <class Value>
struct Grid {
    int width = 0;
    int height = 0;
    std::vector<Value> cells;

    Grid(int columns, int rows) : width(columns), height(rows), cells(index(0, rows)) {}

    Value& at(int x, int y) { return cells[index(x, y)]; }
    const Value& at(int x, int y) const { return cells[index(x, y)]; }

    /// From 0 to 1 across the grid.
    Vec2d centre(int x, int y) const { return {(x + 0.5) / width, (y + 0.5) / height}; }

private:
    std::size_t index(int x, int y) const {
        return static_cast<std::size_t>(y) * static_cast<std::size_t>(width) + static_cast<std::size_t>(x);
    }
};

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
