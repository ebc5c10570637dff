#include <algorithm>
#include <utility>

#include "load/mesh/model.hpp"

namespace gt {
namespace {

Vec3d any_perpendicular(const Vec3d& normal) {
    return normalize(cross(abs(normal.y) < 0.9 ? Vec3d{0, 1, 0} : Vec3d{0, 0, -1}, normal));
}

/// The directions in which u and v grow across a triangle; zero if its texture coordinates have no area.
std::pair<Vec3d, Vec3d> uv_directions(const MeshVertex& a, const MeshVertex& b, const MeshVertex& c,
                                      const TextureMapping& mapping) {
    const Vec3d edge1 = b.position - a.position;
    const Vec3d edge2 = c.position - a.position;
    const Vec2d step1 = mapping.step(b.uv - a.uv);
    const Vec2d step2 = mapping.step(c.uv - a.uv);
    const double area = step1.x * step2.y - step2.x * step1.y;
    const double sign = area > 0 ? 1 : area < 0 ? -1 : 0;
    return {normalize(edge1 * step2.y - edge2 * step1.y) * sign,
            normalize(edge2 * step1.x - edge1 * step2.x) * sign};
}

}  // namespace

void append_transformed(MeshGeometry& target, const MeshGeometry& geometry, const Transform& transform) {
    // Normals go through the inverse transpose, which is the cofactor matrix over the determinant.
    const Transform cofactors{cross(transform.y, transform.z), cross(transform.z, transform.x),
                              cross(transform.x, transform.y)};
    const bool mirrored = dot(transform.x, cofactors.x) < 0;
    const auto first = static_cast<std::uint32_t>(target.vertices.size());
    for (const MeshVertex& v : geometry.vertices) {
        target.vertices.push_back({.position = transform.direction(v.position) + transform.origin,
                                   .normal = normalize(cofactors.direction(mirrored ? -v.normal : v.normal)),
                                   .tangent = normalize(transform.direction(v.tangent)),
                                   .bitangent = normalize(transform.direction(v.bitangent)),
                                   .uv = v.uv});
    }
    for (const auto& [a, b, c] : geometry.triangles) {
        target.triangles.push_back({first + a, first + (mirrored ? c : b), first + (mirrored ? b : c)});
    }
}

void make_faceted(MeshGeometry& geometry) {
    std::vector<MeshVertex> corners;
    corners.reserve(3 * geometry.triangles.size());
    for (auto& triangle : geometry.triangles) {
        const auto position = [&](int corner) { return geometry.vertices[triangle[corner]].position; };
        const Vec3d across = cross(position(1) - position(0), position(2) - position(0));
        for (std::uint32_t& index : triangle) {
            corners.push_back(geometry.vertices[index]);
            corners.back().normal = length(across) > 0 ? normalize(across) : Vec3d{0, 1, 0};
            index = static_cast<std::uint32_t>(corners.size() - 1);
        }
    }
    geometry.vertices = std::move(corners);
}

void generate_tangents(MeshGeometry& geometry, const TextureMapping& normal_map) {
    std::vector<MeshVertex>& vertices = geometry.vertices;
    for (MeshVertex& vertex : vertices) vertex.tangent = {};
    std::vector<int> handedness(vertices.size(), 0);
    std::vector<std::uint32_t> twin(vertices.size(), 0);  // The copy with the other handedness, if not 0.
    for (auto& triangle : geometry.triangles) {
        const auto [along_u, along_v] =
            uv_directions(vertices[triangle[0]], vertices[triangle[1]], vertices[triangle[2]], normal_map);
        if (length(along_u) == 0) continue;
        for (std::uint32_t& index : triangle) {
            const int hand = dot(cross(vertices[index].normal, along_u), along_v) > 0 ? 1 : -1;
            if (handedness[index] == -hand) {
                if (twin[index] == 0) {
                    twin[index] = static_cast<std::uint32_t>(vertices.size());
                    vertices.push_back(vertices[index]);
                    vertices.back().tangent = {};
                    handedness.push_back(hand);
                }
                index = twin[index];
            }
            handedness[index] = hand;
            vertices[index].tangent = vertices[index].tangent + along_u;
        }
    }
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        MeshVertex& v = vertices[i];
        const Vec3d in_plane = v.tangent - v.normal * dot(v.tangent, v.normal);
        v.tangent = length(in_plane) > 1e-9 ? normalize(in_plane) : any_perpendicular(v.normal);
        v.bitangent = cross(v.normal, v.tangent) * (handedness[i] > 0 ? 1.0 : -1.0);
    }
}

bool same_transform(const TextureMapping& a, const TextureMapping& b) {
    const auto numbers = [](const TextureMapping& m) {
        return std::array{m.along_u.x, m.along_u.y, m.along_v.x, m.along_v.y, m.offset.x, m.offset.y};
    };
    return numbers(a) == numbers(b);
}

void apply_shared_transform(ModelPart& part) {
    std::vector<TextureMapping*> used;
    if (part.base_color) used.push_back(&part.mappings.base_color);
    if (part.normal) used.push_back(&part.mappings.normal);
    if (part.roughness || part.occlusion) used.push_back(&part.mappings.orm);
    if (used.empty() || !used[0]->moves()) return;
    const TextureMapping shared = *used[0];
    if (!std::ranges::all_of(used, [&](const TextureMapping* m) { return same_transform(*m, shared); }))
        return;
    for (MeshVertex& vertex : part.geometry.vertices) vertex.uv = shared.step(vertex.uv) + shared.offset;
    for (TextureMapping* mapping : used) *mapping = {.address = mapping->address};
}

}  // namespace gt
