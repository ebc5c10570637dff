#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "image/image.hpp"
#include "render/attributes.hpp"
#include "render/raster/cover.hpp"
#include "scene/scene.hpp"

namespace gt {

/// Numbers a scene's triangles in drawing order: the terrain's, two a cell, then each mesh's.
class Geometry {
public:
    static constexpr int terrain = -1;

    explicit Geometry(const Scene& scene);

    const Scene& scene() const { return scene_; }
    std::uint32_t size() const { return first_of_mesh_.back(); }
    std::uint32_t terrain_size() const { return first_of_mesh_.front(); }

    /// The mesh's index, or `terrain`.
    int owner(std::uint32_t id) const;
    std::uint32_t index_in_owner(std::uint32_t id) const;

    Vec3d terrain_vertex(int i, int j) const {
        return to_world(scene_.space,
                        Vec3<double, Ground>{column_x_[i], row_y_[j], scene_.terrain.ground.height(i, j)});
    }

    /// A cell's two triangles as offsets from its first vertex, wound to face up.
    const std::array<std::array<Pixel, 3>, 2>& cell_corners() const { return cell_corners_; }

    std::array<Vec3d, 3> corners(std::uint32_t id) const;
    bool two_sided(std::uint32_t id) const;

    /// Replaces `triangles` with the visible parts of the listed ones.
    void set_up(std::span<const std::uint32_t> ids, const Projection& projection,
                std::vector<ScreenTriangle>& triangles) const;

    /// The terrain triangles that can show in a rectangle of a camera that looks straight down.
    void terrain_under(const Camera& camera, const Rect& rect, std::vector<std::uint32_t>& ids) const;

    void fill_attributes(const ScreenTriangle& triangle, const Projection& projection,
                         Attributes& attributes) const;

private:
    std::array<Pixel, 3> grid_corners(std::uint32_t id) const;

    const Scene& scene_;
    std::vector<double> column_x_, row_y_;
    std::array<std::array<Pixel, 3>, 2> cell_corners_;
    std::vector<std::uint32_t> first_of_mesh_;  // And one past the last.
};

}  // namespace gt
