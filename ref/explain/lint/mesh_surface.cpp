#include "explain/lint/mesh_surface.hpp"

#include <fmt/core.h>

#include <limits>

#include "explain/lint/footprint.hpp"
#include "image/frame.hpp"

namespace gt {
namespace {

constexpr double patch_budget = 1e6;  // For a scene, unless it has more triangles than that.

GroundRect region_of(const std::vector<const Mesh*>& parts, Space space) {
    constexpr double far = std::numeric_limits<double>::max();
    GroundRect region{{far, far}, {-far, -far}};
    for (const Mesh* part : parts) {
        for (const MeshVertex& vertex : part->geometry->vertices) {
            const auto position = to_ground(space, vertex.position);
            region.include({position.x, position.y});
        }
    }
    return region.padded();
}

}  // namespace

std::vector<BlendingSurface> BlendingSurface::blending_in(const Scene& scene, std::span<const int> meshes) {
    std::vector<BlendingSurface> surfaces;
    double triangles = 0;
    for (const int index : meshes) {
        const Mesh& mesh = scene.meshes[index];
        if (!mesh.blend.enabled || mesh.geometry->triangles.empty()) continue;
        if (surfaces.empty() || surfaces.back().parts_.front()->object != mesh.object)
            surfaces.push_back(BlendingSurface(scene));
        surfaces.back().parts_.push_back(&mesh);
        triangles += static_cast<double>(mesh.geometry->triangles.size());
    }
    for (BlendingSurface& surface : surfaces)
        surface.most_cuts_ = static_cast<int>(max(sqrt(patch_budget / triangles), 1));
    return surfaces;
}

std::string BlendingSurface::place() const {
    return fmt::format("mesh.{} ({})", parts_.front()->object - first_mesh_object, parts_.front()->name);
}

void BlendingSurface::visit(const std::function<void(const SurfacePatch&)>& visitor) const {
    // Fine enough for the fade, and for the picture.
    const Vec2d size = region_of(parts_, scene_->space).size();
    const double spacing = min(blend().fade_range / 16, max(size.x, size.y) / 256);
    for (const Mesh* part : parts_) {
        for (const auto& triangle : part->geometry->triangles) {
            const auto corner = [&](std::size_t k) {
                return to_ground(scene_->space, part->geometry->vertices[triangle[k]].position);
            };
            const auto a = corner(0);
            const auto u = corner(1) - a;
            const auto v = corner(2) - a;
            const auto normal = cross(u, v);
            const double twice_area = length(normal);
            if (twice_area == 0) continue;

            const auto cuts = static_cast<int>(min(1 + max(length(u), length(v)) / spacing, most_cuts_));
            for (int k = 0; k < cuts * cuts; ++k) {
                // The centroids of cuts x cuts equal triangles: those past the diagonal fold back, upside
                // down.
                const int i = k % cuts;
                const int j = k / cuts;
                const double s = (i + 1.0 / 3) / cuts;
                const double t = (j + 1.0 / 3) / cuts;
                const auto p = i + j < cuts ? a + u * s + v * t : a + u * (1 - s) + v * (1 - t);
                visitor({{p.x, p.y},
                         p.z - scene_->terrain.ground.height_at({p.x, p.y}),
                         twice_area / (2 * cuts * cuts),
                         abs(normal.z) / twice_area});
            }
        }
    }
}

std::function<Image()> BlendingSurface::picture(std::function<bool(const SurfacePatch&)> marked) const {
    return [surface = *this, marked = std::move(marked)] {
        const Scene& scene = *surface.scene_;
        const GroundRect region = region_of(surface.parts_, scene.space);
        Image picture =
            plan_picture(scene.terrain.ground, scene.volumes, region, [](Vec2d) { return false; });
        for (const bool red : {false, true}) {
            surface.visit([&](const SurfacePatch& patch) {
                if (marked(patch) != red) return;
                const Vec2d offset = patch.point - region.low;
                put_dot(picture, {offset.x / region.size().x, offset.y / region.size().y},
                        red ? fault_red : Rgb<double>{0.95, 0.9, 0.75}, 1);
            });
        }
        return picture;
    };
}

}  // namespace gt
