#include "render/geometry.hpp"

#include <algorithm>
#include <limits>

#include "render/raster/clip.hpp"
#include "render/raster/cuts.hpp"

namespace gt {
namespace {

void put_plane(Attributes& attributes, std::size_t at, const ScreenPlane& plane) {
    attributes[at] = plane.value;
    attributes[at + 1] = plane.dx;
    attributes[at + 2] = plane.dy;
}

/// `value(k)` is the attribute at corner k.
template <class Corner>
void put_scalar(Attributes& attributes, std::size_t at, const Corner& value) {
    attributes[at] = value(0);
    attributes[at + 1] = value(1) - attributes[at];
    attributes[at + 2] = value(2) - attributes[at];
}

template <class Corner>
void put_vector(Attributes& attributes, std::size_t at, const Corner& value) {
    const std::array corners{value(0), value(1), value(2)};
    put_scalar(attributes, at, [&](int k) { return corners[k].x; });
    put_scalar(attributes, at + 3, [&](int k) { return corners[k].y; });
    put_scalar(attributes, at + 6, [&](int k) { return corners[k].z; });
}

void put_screen_terms(Attributes& attributes, const ScreenTriangle& triangle, const Projection& projection) {
    const auto& [v0, v1, v2] = triangle.vertices;
    const auto& [s0, s1, s2] = triangle.source;
    attributes[field::origin] = triangle.origin().x;
    attributes[field::origin + 1] = triangle.origin().y;
    put_plane(attributes, field::q, triangle.plane(v0.q, v1.q, v2.q));
    put_plane(attributes, field::u, triangle.plane(s0.x * v0.q, s1.x * v1.q, s2.x * v2.q));
    put_plane(attributes, field::v, triangle.plane(s0.y * v0.q, s1.y * v1.q, s2.y * v2.q));
    std::fill(attributes.begin() + field::reach, attributes.end(), 0.0);
    if (!projection.has_tolerances()) return;

    const double spread = triangle.spread();
    const Vec2d& stretch = triangle.stretch;
    attributes[field::reach] = spread * projection.snap_reach() + drift_of(triangle, projection);
    attributes[field::reach_per_q] = spread * triangle.error * projection.pixels_per_unit();
    attributes[field::stretch] = stretch.x / (1 - stretch.x - stretch.y);
    attributes[field::stretch + 1] = stretch.y / (1 - stretch.x - stretch.y);
    attributes[field::error] = triangle.error;
}

}  // namespace

Geometry::Geometry(const Scene& scene)
    : scene_(scene),
      draws_(std::make_shared<std::vector<Draw>>(draws_of(scene))),
      cell_corners_{{{{{0, 0}, {1, 0}, {1, 1}}}, {{{0, 0}, {1, 1}, {0, 1}}}}},
      placed_(draws_->back().owner + 2) {
    const Heightfield& ground = scene.terrain.ground;
    for (int i = 0; i < ground.columns; ++i) column_x_.push_back(ground.vertex(i, 0).x);
    for (int j = 0; j < ground.rows; ++j) row_y_.push_back(ground.vertex(0, j).y);
    if (scene.space == Space::faf) {  // Its axes are a mirror image of the ground axes.
        for (auto& corners : cell_corners_) std::swap(corners[1], corners[2]);
    }
    first_of_mesh_.resize(placed_.size());
    culls_.resize(placed_.size());
    std::size_t triangles = 0;
    for (const Draw& each : draws()) {
        triangles += 2 * std::max(each.grid->columns - 1, 0) * (each.grid->rows - 1) +
                     each.triangles->triangles.size();
        first_of_mesh_[each.owner + 1] = static_cast<std::uint32_t>(triangles);
        culls_[each.owner + 1] = each.cull;
    }
}

int Geometry::owner(std::uint32_t id) const {
    if (id < terrain_size()) return terrain;
    return static_cast<int>(std::ranges::upper_bound(first_of_mesh_, id) - first_of_mesh_.begin()) - 1;
}

std::uint32_t Geometry::index_in_owner(std::uint32_t id) const {
    return id < terrain_size() ? id : id - first_of_mesh_[owner(id)];
}

std::array<Pixel, 3> Geometry::grid_corners(std::uint32_t id) const {
    const auto cells_across = static_cast<std::uint32_t>(scene_.terrain.ground.columns - 1);
    std::array<Pixel, 3> corners = cell_corners_[id % 2];
    for (Pixel& corner : corners) {
        corner.x += static_cast<int>(id / 2 % cells_across);
        corner.y += static_cast<int>(id / 2 / cells_across);
    }
    return corners;
}

std::array<Vec3d, 3> Geometry::corners(std::uint32_t id) const {
    if (id < terrain_size()) {
        const auto [a, b, c] = grid_corners(id);
        return {terrain_vertex(a.x, a.y), terrain_vertex(b.x, b.y), terrain_vertex(c.x, c.y)};
    }
    const int index = owner(id);
    const MeshGeometry& mesh = *draw(index).triangles;
    const auto [a, b, c] = mesh.triangles[id - first_of_mesh_[index]];
    return {mesh.vertices[a].position, mesh.vertices[b].position, mesh.vertices[c].position};
}

void Geometry::place(int owner, std::shared_ptr<const PlacedVertices> vertices) {
    placed_[owner + 1] = vertices->empty() ? nullptr : std::move(vertices);
}

std::array<std::uint32_t, 3> Geometry::vertex_indices(std::uint32_t id) const {
    if (id >= terrain_size()) return draw(owner(id)).triangles->triangles[index_in_owner(id)];
    const auto index = [&](Pixel corner) {
        return static_cast<std::uint32_t>(corner.y * column_x_.size() + corner.x);
    };
    const auto [a, b, c] = grid_corners(id);
    return {index(a), index(b), index(c)};
}

std::array<ProjectedVertex, 3> Geometry::project(std::uint32_t id, const Projection& projection) const {
    if (const PlacedVertices* placed = placed_[owner(id) + 1].get()) {
        const auto [a, b, c] = vertex_indices(id);
        return {projection.project((*placed)[a]), projection.project((*placed)[b]),
                projection.project((*placed)[c])};
    }
    const auto [a, b, c] = corners(id);
    return {projection.project(a), projection.project(b), projection.project(c)};
}

void Geometry::set_up(std::span<const std::uint32_t> ids, const Projection& projection,
                      std::vector<ScreenTriangle>& triangles) const {
    triangles.clear();
    for (const std::uint32_t id : ids) {
        if (only_ && owner(id) != *only_) continue;
        const auto [a, b, c] = project(id, projection);
        set_up_triangle(projection, a, b, c, id, cull(owner(id)),
                        [&](const ScreenTriangle& triangle) { triangles.push_back(triangle); });
    }
}

void Geometry::terrain_under(const Camera& camera, const Rect& rect, std::vector<std::uint32_t>& ids) const {
    const Heightfield& ground = scene_.terrain.ground;
    Interval<double> x(std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest());
    Interval<double> y = x;
    // The rectangle's rim is half a pixel past the outer centres, far more than a vertex can move.
    for (const int column : {rect.left, rect.right}) {
        for (const int row : {rect.top, rect.bottom}) {
            const Vec3d point = camera.position +
                                camera.right * ((2.0 * column / camera.width - 1) * camera.half_extent.x) +
                                camera.up * ((1 - 2.0 * row / camera.height) * camera.half_extent.y);
            x = hull(x, to_ground(scene_.space, point).x);
            y = hull(y, to_ground(scene_.space, point).y);
        }
    }
    ids.clear();
    if (x.hi < 0 || y.hi < 0 || x.lo > ground.extent.x || y.lo > ground.extent.y) return;
    x = clamp(x * ((ground.columns - 1) / ground.extent.x), 0, ground.columns - 2);
    y = clamp(y * ((ground.rows - 1) / ground.extent.y), 0, ground.rows - 2);
    for (int j = static_cast<int>(y.lo); j <= static_cast<int>(y.hi); ++j) {
        for (int i = 2 * static_cast<int>(x.lo); i < 2 * static_cast<int>(x.hi) + 2; ++i) {
            ids.push_back(static_cast<std::uint32_t>(2 * j * (ground.columns - 1) + i));
        }
    }
}

void Geometry::fill_attributes(const ScreenTriangle& triangle, const Projection& projection,
                               Attributes& attributes) const {
    const Camera& camera = projection.camera();
    std::array<Vec3d, 3> points = corners(triangle.id);
    if (const PlacedVertices* placed = placed_[owner(triangle.id) + 1].get()) {
        std::ranges::transform(vertex_indices(triangle.id), points.begin(),
                               [&](std::uint32_t i) { return projection.unproject((*placed)[i]); });
    }
    put_screen_terms(attributes, triangle, projection);
    put_vector(attributes, field::position, [&](int k) { return to_ground(scene_.space, points[k]); });
    put_scalar(attributes, field::depth,
               [&](int k) { return dot(points[k] - camera.position, camera.forward); });

    if (const int index = owner(triangle.id); index != terrain) {
        const MeshGeometry& mesh = *draw(index).triangles;
        const auto& indices = mesh.triangles[triangle.id - first_of_mesh_[index]];
        put_vector(attributes, field::normal, [&](int k) { return mesh.vertices[indices[k]].normal; });
        put_vector(attributes, field::tangent, [&](int k) { return mesh.vertices[indices[k]].tangent; });
        put_vector(attributes, field::bitangent, [&](int k) { return mesh.vertices[indices[k]].bitangent; });
        put_scalar(attributes, field::uv, [&](int k) { return mesh.vertices[indices[k]].uv.x; });
        put_scalar(attributes, field::uv + 3, [&](int k) { return mesh.vertices[indices[k]].uv.y; });
    } else if (scene_.terrain.technique.family == Family::landscape) {
        const std::array<Pixel, 3> grid = grid_corners(triangle.id);
        put_vector(attributes, field::normal,
                   [&](int k) { return scene_.terrain.ground.vertex_normal(grid[k].x, grid[k].y); });
    } else {
        put_vector(attributes, field::normal, [&](int k) {
            return camera.orthographic ? -camera.forward : normalize(camera.position - points[k]);
        });
    }
}

}  // namespace gt
