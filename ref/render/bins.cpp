#include "render/bins.hpp"

#include <fmt/core.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/error.hpp"
#include "render/raster/clip.hpp"

namespace gt {
namespace {

constexpr int rows_a_job = 16;
constexpr std::uint32_t triangles_a_job = 4096;
constexpr int block_cells = 8;

/// Holds every pixel of the frame in which a block of the terrain's cells can show.
Rect screen_box(const Scene& scene, const Camera& camera, const Rect& block, const Rect& frame) {
    const Heightfield& ground = scene.terrain.ground;
    Vec3<double, Ground> low = ground.vertex(block.left, block.top);
    Vec3<double, Ground> high = ground.vertex(block.right, block.bottom);
    for (int j = block.top; j <= block.bottom; ++j) {
        for (int i = block.left; i <= block.right; ++i) {
            low.z = std::min(low.z, ground.height(i, j));
            high.z = std::max(high.z, ground.height(i, j));
        }
    }
    std::array<double, 8> xs{};
    std::array<double, 8> ys{};
    int behind = 0;
    for (int k = 0; k < 8; ++k) {
        const Vec3<double, Ground> corner{k % 2 == 0 ? low.x : high.x, k / 2 % 2 == 0 ? low.y : high.y,
                                          k < 4 ? low.z : high.z};
        const Vec3d d = to_world(scene.space, corner) - camera.position;
        const double depth = camera.orthographic ? 1 : dot(d, camera.forward);
        behind += camera.orthographic || depth > camera.near_plane / 2 ? 0 : 1;
        xs[k] = camera.width / 2.0 * (1 + dot(d, camera.right) / (camera.half_extent.x * depth));
        ys[k] = camera.height / 2.0 * (1 - dot(d, camera.up) / (camera.half_extent.y * depth));
    }
    if (behind > 0) return behind == 8 ? Rect{} : frame;
    // The margin covers snapping and Direct3D 9's pixel centre.
    const auto within = [](double at, int size) { return static_cast<int>(std::clamp(at, 0.0, 1.0 * size)); };
    return {within(std::ranges::min(xs) - 1, frame.right), within(std::ranges::min(ys) - 1, frame.bottom),
            within(std::ranges::max(xs) + 2, frame.right), within(std::ranges::max(ys) + 2, frame.bottom)};
}

}  // namespace

Bins::Bins(const Geometry& geometry, const Projection& projection, std::span<const Pixel> pixels)
    : frame_{0, 0, projection.camera().width, projection.camera().height},
      across_((frame_.right + tile_side - 1) / tile_side) {
    for (int y = 0; y < frame_.bottom; y += tile_side) {
        for (int x = 0; x < frame_.right; x += tile_side) {
            tiles_.emplace_back(intersect({x, y, x + tile_side, y + tile_side}, frame_), pixels.empty());
        }
    }
    for (const Pixel& pixel : pixels) {
        if (pixel.x < 0 || pixel.y < 0 || pixel.x >= frame_.right || pixel.y >= frame_.bottom) {
            throw InputError(
                fmt::format("pixel {},{} is outside the frame; x runs from 0 to {} and y from 0 to {}",
                            pixel.x, pixel.y, frame_.right - 1, frame_.bottom - 1));
        }
        tiles_[index_of(pixel)].want(pixel.x, pixel.y);
    }

    const int cell_rows = geometry.terrain_size() > 0 && geometry.draws(Geometry::terrain)
                              ? geometry.scene().terrain.ground.rows - 1
                              : 0;
    const int terrain_jobs = (cell_rows + rows_a_job - 1) / rows_a_job;
    const std::uint32_t mesh_jobs =
        (geometry.size() - geometry.terrain_size() + triangles_a_job - 1) / triangles_a_job;
    std::vector<std::vector<Entry>> jobs(terrain_jobs + mesh_jobs);
    tbb::parallel_for(0, static_cast<int>(jobs.size()), [&](int job) {
        if (job < terrain_jobs) {
            enter_terrain(geometry, projection, job * rows_a_job, std::min((job + 1) * rows_a_job, cell_rows),
                          jobs[job]);
        } else {
            const std::uint32_t first = geometry.terrain_size() + (job - terrain_jobs) * triangles_a_job;
            enter_meshes(geometry, projection, first, std::min(first + triangles_a_job, geometry.size()),
                         jobs[job]);
        }
    });
    sort_by_tile(jobs);
}

void Bins::enter(const ScreenTriangle& triangle, std::vector<Entry>& entries) const {
    const Rect box = intersect(triangle.pixel_box(), frame_);
    if (box.empty()) return;
    for (int row = box.top / tile_side; row * tile_side < box.bottom; ++row) {
        for (int column = box.left / tile_side; column * tile_side < box.right; ++column) {
            const auto index = static_cast<std::uint32_t>(row * across_ + column);
            if (tiles_[index].wants_any(intersect(box, tiles_[index].rect)))
                entries.push_back({index, triangle.id});
        }
    }
}

/// Projects each vertex once, a row at a time, but for blocks of cells that no wanted pixel can see.
void Bins::enter_terrain(const Geometry& geometry, const Projection& projection, int first_row, int end_row,
                         std::vector<Entry>& entries) const {
    const Scene& scene = geometry.scene();
    const int cells = scene.terrain.ground.columns - 1;
    const bool has_box = !projection.has_tolerances() &&
                         std::ranges::none_of(scene.terrain.shader,
                                              [](const ShaderPass& pass) { return pass.vertex != nullptr; });
    const auto is_seen = [&](const Rect& block) {
        const Rect box = has_box ? screen_box(scene, projection.camera(), block, frame_) : frame_;
        for (int row = box.top / tile_side; !box.empty() && row * tile_side < box.bottom; ++row) {
            for (int column = box.left / tile_side; column * tile_side < box.right; ++column) {
                const Tile& touched = tiles_[row * across_ + column];
                if (touched.wants_any(intersect(box, touched.rect))) return true;
            }
        }
        return false;
    };
    std::array<std::vector<ProjectedVertex>, 2> rows{std::vector<ProjectedVertex>(cells + 1),
                                                     std::vector<ProjectedVertex>(cells + 1)};
    std::vector<std::pair<int, int>> runs;  // Of the columns of cells that are seen.
    const auto project_row = [&](int j) {
        std::swap(rows[0], rows[1]);
        for (const auto& [first, end] : runs) {
            for (int i = first; i <= end; ++i) rows[1][i] = geometry.project_terrain(projection, i, j);
        }
    };
    for (int j = first_row; j < end_row; ++j) {
        if ((j - first_row) % block_cells == 0) {
            runs.clear();
            for (int i = 0; i < cells; i += block_cells) {
                const Rect block{i, j, std::min(i + block_cells, cells), std::min(j + block_cells, end_row)};
                if (!is_seen(block)) continue;
                if (runs.empty() || runs.back().second < i) runs.emplace_back(i, i);
                runs.back().second = block.right;
            }
            project_row(j);
        }
        project_row(j + 1);
        for (const auto& [first, end] : runs) {
            auto id = static_cast<std::uint32_t>(2 * (j * cells + first));
            for (int i = first; i < end; ++i) {
                for (const auto& [a, b, c] : geometry.cell_corners()) {
                    set_up_triangle(projection, rows[a.y][i + a.x], rows[b.y][i + b.x], rows[c.y][i + c.x],
                                    id++, geometry.cull(Geometry::terrain),
                                    [&](const ScreenTriangle& triangle) { enter(triangle, entries); });
                }
            }
        }
    }
}

void Bins::enter_meshes(const Geometry& geometry, const Projection& projection, std::uint32_t first,
                        std::uint32_t end, std::vector<Entry>& entries) const {
    std::vector<std::uint32_t> ids(end - first);
    std::iota(ids.begin(), ids.end(), first);
    std::vector<ScreenTriangle> triangles;
    geometry.set_up(ids, projection, triangles);
    for (const ScreenTriangle& triangle : triangles) enter(triangle, entries);
}

void Bins::sort_by_tile(const std::vector<std::vector<Entry>>& jobs) {
    // The parts of a clipped triangle can enter one tile twice.
    const auto for_each_entry = [&](const auto& visit) {
        std::vector<std::uint32_t> last(tiles_.size(), ~0U);
        for (const std::vector<Entry>& entries : jobs) {
            for (const Entry& entry : entries) {
                if (std::exchange(last[entry.tile], entry.id) != entry.id) visit(entry);
            }
        }
    };
    starts_.assign(tiles_.size() + 1, 0);
    for_each_entry([&](const Entry& entry) { ++starts_[entry.tile + 1]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    ids_.resize(starts_.back());
    std::vector<std::size_t> next = starts_;
    for_each_entry([&](const Entry& entry) { ids_[next[entry.tile]++] = entry.id; });
}

}  // namespace gt
