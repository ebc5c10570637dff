#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "image/image.hpp"
#include "render/attributes.hpp"
#include "render/raster/cover.hpp"
#include "scene/draw.hpp"

namespace gt {

/// Where a user's vertex stage puts each vertex of the terrain, row by row, or of a mesh.
using PlacedVertices = std::vector<ClipVertex>;

/// Numbers a scene's triangles in the order of its draws. A grid has two a cell.
class Geometry {
public:
    static constexpr int terrain = Draw::grid_owner;

    explicit Geometry(const Scene& scene);

    const Scene& scene() const { return scene_; }
    std::span<const Draw> draws() const { return *draws_; }
    const Draw& draw(int owner) const { return (*draws_)[owner - draws_->front().owner]; }

    /// The size of a list that is indexed by an owner plus 1.
    std::size_t owners() const { return first_of_mesh_.size(); }

    std::uint32_t size() const { return first_of_mesh_.back(); }
    std::uint32_t terrain_size() const { return first_of_mesh_.front(); }

    /// As Draw has it.
    int owner(std::uint32_t id) const;
    std::uint32_t index_in_owner(std::uint32_t id) const;

    Vec3d terrain_vertex(int i, int j) const {
        return to_world(scene_.space,
                        Vec3<double, Ground>{column_x_[i], row_y_[j], scene_.terrain.ground.height(i, j)});
    }

    /// A cell's two triangles as offsets from its first vertex, wound to face up.
    const std::array<std::array<Pixel, 3>, 2>& cell_corners() const { return cell_corners_; }

    /// With no vertices, the camera places it.
    void place(int owner, std::shared_ptr<const PlacedVertices> vertices);
    void draw_only(int owner) { only_ = owner; }
    bool draws(int owner) const { return !only_ || owner == *only_; }

    ProjectedVertex project_terrain(const Projection& projection, int i, int j) const {
        const PlacedVertices* placed = placed_[0].get();
        return placed != nullptr ? projection.project((*placed)[j * column_x_.size() + i])
                                 : projection.project(terrain_vertex(i, j));
    }

    /// Among its owner's vertices.
    std::array<std::uint32_t, 3> vertex_indices(std::uint32_t id) const;

    /// As the scene has them.
    std::array<Vec3d, 3> corners(std::uint32_t id) const;
    std::array<ProjectedVertex, 3> project(std::uint32_t id, const Projection& projection) const;
    Cull cull(int owner) const { return culls_[owner + 1]; }
    void set_cull(int owner, Cull cull) { culls_[owner + 1] = cull; }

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
    std::shared_ptr<const std::vector<Draw>> draws_;
    std::vector<double> column_x_, row_y_;
    std::array<std::array<Pixel, 3>, 2> cell_corners_;
    std::vector<std::uint32_t> first_of_mesh_;  // And one past the last.
    std::vector<std::shared_ptr<const PlacedVertices>>
        placed_;               // The terrain's, then each mesh's; mostly null.
    std::vector<Cull> culls_;  // Likewise.
    std::optional<int> only_;
};

}  // namespace gt
