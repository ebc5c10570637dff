#pragma once

#include <cstddef>
#include <vector>

#include "core/math/vec.hpp"

namespace gt {

/// Cells over a texture or a piece of ground, row by row from the top.
template <class Value>
struct Grid {
    int width = 0;
    int height = 0;
    std::vector<Value> values;

    Grid() = default;
    Grid(int columns, int rows, const Value& value = {})
        : width(columns), height(rows), values(index(0, rows), value) {}

    Value& operator()(int x, int y) { return values[index(x, y)]; }
    const Value& operator()(int x, int y) const { return values[index(x, y)]; }

    /// From 0 to 1 across the grid.
    Vec2d centre(int x, int y) const { return {(x + 0.5) / width, (y + 0.5) / height}; }

private:
    std::size_t index(int x, int y) const {
        return static_cast<std::size_t>(y) * static_cast<std::size_t>(width) + static_cast<std::size_t>(x);
    }
};

}  // namespace gt
