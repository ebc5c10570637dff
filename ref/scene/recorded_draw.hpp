#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <vector>

#include "core/limits.hpp"
#include "image/image.hpp"
#include "scene/mesh.hpp"

/// Draws whose vertices are in clip space already, and the target that any draw goes into.
namespace gt {

/// Which window depth shows. With no test, the last triangle drawn does.
enum class DepthTest { none, less, greater };

/// What all the draws of a scene go into. The default is that of a scene with a camera.
struct DrawTarget {
    Image before;  // Some of the frame's channels, as they are where nothing is drawn. The others are 0.

    DepthTest depth_test = DepthTest::less;
    Plane depth_before;          // Window depths, row by row from the top; empty if nothing hides the draws.
    Vec2d depth_range{0, 1};     // The window depths of the two ends of clip space.
    bool clip_from_zero = true;  // Clip z runs from 0 to w, and not from -w.
    int depth_bits = 24;

    Plane stencil_before;                // Empty for 0.
    std::vector<TargetStorage> storage;  // By location. The last holds for those after it.
    bool shows_depth = false;            // The frame has the channels below.
    bool shows_stencil = false;
    bool shows_places = true;  // A device gives object, depth and position too.

    static constexpr std::string_view depth_channel = "window_depth.R", stencil_channel = "stencil.R";

    TargetStorage storage_at(std::size_t location) const {
        return storage.empty() ? TargetStorage::single : storage[std::min(location, storage.size() - 1)];
    }
    double depth_at(std::size_t pixel) const {
        return !depth_before.empty() ? depth_before[pixel] : depth_test == DepthTest::greater ? 0 : 1;
    }
    double stencil_at(std::size_t pixel) const { return stencil_before.empty() ? 0 : stencil_before[pixel]; }

    /// For a draw whose state names none.
    Comparison usual_depth_test() const {
        return std::array{Comparison::always, Comparison::less_equal, Comparison::greater_equal}.at(
            static_cast<std::size_t>(depth_test));
    }

    bool lower_clip_z_wins() const {
        return (depth_test == DepthTest::less) == (depth_range.x < depth_range.y);
    }
};

/// Vertices as an engine's last vertex stage left them. Front faces run anticlockwise in the frame.
struct ClipVertices {
    std::size_t columns = 4;
    std::vector<double> rows;  // For each vertex: clip x, y, z and w, and then its attributes.

    /// x, y, width and height in pixels from the top left. Clip (-1, -1) lands on (x, y), so the height is
    /// negative where clip y runs up. With no width, it is the whole target.
    std::array<double, 4> viewport{};
    /// Left, top, right and bottom. A scene file's lies within the viewport and the frame.
    std::array<int, 4> scissor{0, 0, limits::image_side, limits::image_side};
    bool inside_out = false;  // The shader is told that a front face is a back face.

    /// Four numbers of a vertex's row.
    std::array<double, 4> pick(std::size_t vertex, const std::array<int, 4>& from) const {
        const double* row = &rows[vertex * columns];
        return {row[from[0]], row[from[1]], row[from[2]], row[from[3]]};
    }
    std::array<double, 4> position(std::size_t vertex) const { return pick(vertex, {0, 1, 2, 3}); }
};

/// A draw as an engine made it, which no camera places.
struct RecordedDraw {
    std::string name;
    std::shared_ptr<const MeshGeometry> geometry;  // Its positions are clip x, y and -w.
    std::shared_ptr<const ClipVertices> vertices;
    bool two_sided = false;
    ShaderPasses shader;
};

}  // namespace gt
