#pragma once

#include <vector>

#include "core/math/vec.hpp"

namespace gt {

enum class VertexNormals {
    central,  // Central differences, one-sided at the rim.
    unreal    // The sum of the surrounding triangles' unit normals, with x and y kept in 8 bits.
};

/// Vertex (i, j) is at (i * extent.x / (columns - 1), j * extent.y / (rows - 1)) on the ground axes.
/// Each cell is split along its diagonal from (i, j) to (i + 1, j + 1).
struct Heightfield {
    int columns = 0;  // At least 2.
    int rows = 0;
    Vec2d extent{1, 1};
    std::vector<double> heights;  // World units, row by row.
    VertexNormals normals = VertexNormals::central;

    double height(int i, int j) const {
        return heights[static_cast<std::size_t>(j) * static_cast<std::size_t>(columns) +
                       static_cast<std::size_t>(i)];
    }
    Vec3<double, Ground> vertex(int i, int j) const {
        return {i * extent.x / (columns - 1), j * extent.y / (rows - 1), height(i, j)};
    }

    /// Unit.
    Vec3<double, Ground> vertex_normal(int i, int j) const;

    /// The height of the triangles over a ground point, which is clamped to the extent.
    double height_at(Vec2d point) const;
};

}  // namespace gt
