#include "scene/draw.hpp"

#include <algorithm>

#include "image/frame.hpp"

namespace gt {
namespace {

/// The first or second ground axis, laid in the surface.
Vec3<double, Ground> along_surface(const Vec3<double, Ground>& normal, int axis) {
    Vec3<double, Ground> along = normal * -normal[axis];
    along[axis] += 1;
    return normalize(along);
}

/// Of its directions, only the one that `source` needs.
MeshVertex grid_vertex(const Heightfield& grid, Space space, InputSource source, int vertex) {
    const int i = vertex % grid.columns;
    const int j = vertex / grid.columns;
    MeshVertex at{.position = to_world(space, grid.vertex(i, j)),
                  .uv = {i / (grid.columns - 1.0), j / (grid.rows - 1.0)}};
    if (source == InputSource::normal) at.normal = to_world(space, grid.vertex_normal(i, j));
    if (source == InputSource::tangent)
        at.tangent = to_world(space, along_surface(grid.vertex_normal(i, j), 0));
    if (source == InputSource::bitangent)
        at.bitangent = to_world(space, along_surface(grid.vertex_normal(i, j), 1));
    return at;
}

}  // namespace

std::array<double, 4> Draw::input(const Scene& scene, const InputBinding& binding, std::size_t vertex) const {
    const InputSource source = binding.source;
    if (source == InputSource::recorded) return clip->pick(vertex, binding.swizzle);
    const MeshVertex at = grid != nullptr ? grid_vertex(*grid, scene.space, source, static_cast<int>(vertex))
                                          : triangles->vertices[vertex];
    const Camera& camera = scene.camera;
    std::array<double, 4> whole = binding.constant;
    const auto put = [&](const Vec3d& v) { whole = {v.x, v.y, v.z, whole[3]}; };
    if (source == InputSource::position) put(at.position);
    if (source == InputSource::normal) put(at.normal);
    if (source == InputSource::tangent) put(at.tangent);
    if (source == InputSource::bitangent) put(at.bitangent);
    if (source == InputSource::uv) put({at.uv.x, at.uv.y, whole[2]});
    if (source == InputSource::view)
        put(camera.orthographic ? -camera.forward : normalize(camera.position - at.position));
    for (int axis = 0; source == InputSource::offset && axis < 3; ++axis)
        whole[axis] =
            at.position[axis] - static_cast<float>(camera.position[axis]);  // As a uniform holds it.
    const std::array<int, 4>& pick = binding.swizzle;
    return {whole[pick[0]], whole[pick[1]], whole[pick[2]], whole[pick[3]]};
}

const ShaderPass& Draw::pages_writer() const {
    const auto named = std::ranges::find(passes, pages_pass, &ShaderPass::name);
    return named != passes.end() ? *named : passes.back();
}

std::vector<Draw> draws_of(const Scene& scene) {
    std::vector<Draw> draws;
    if (scene.has_camera()) {
        constexpr std::array kernels{Kernel::terrain400, Kernel::terrain200, Kernel::landscape};
        draws.push_back({.object = terrain_object,
                         .table = "terrain",
                         .grid = &scene.terrain.ground,
                         .kernel = kernel_layers(scene).empty()
                                       ? Kernel::none
                                       : kernels.at(static_cast<std::size_t>(scene.terrain.technique.family)),
                         .passes = scene.terrain.shader});
    }
    int owner = 0;
    for (const Mesh& mesh : scene.meshes) {
        draws.push_back({.owner = owner++,
                         .object = mesh.object,
                         .table = "mesh",
                         .name = mesh.name,
                         .triangles = mesh.geometry.get(),
                         .cull = mesh.two_sided ? Cull::none : Cull::back,
                         .kernel = mesh.shader.empty() ? Kernel::mesh : Kernel::none,
                         .passes = mesh.shader,
                         .reads_pages = mesh.blend.enabled});
    }
    for (const RecordedDraw& recorded : scene.recorded) {
        draws.push_back({.owner = owner,
                         .object = first_mesh_object + owner,
                         .table = "draw",
                         .name = recorded.name,
                         .triangles = recorded.geometry.get(),
                         .clip = recorded.vertices.get(),
                         .cull = recorded.two_sided ? Cull::none : Cull::back,
                         .passes = recorded.shader});
        ++owner;
    }
    return draws;
}

std::vector<const ShaderPass*> user_passes(const Scene& scene) {
    std::vector<const ShaderPass*> passes;
    for (const Draw& draw : draws_of(scene)) {
        for (const ShaderPass& pass : draw.passes) {
            if (!pass.ours) passes.push_back(&pass);
        }
    }
    return passes;
}

std::span<const Layer> kernel_layers(const Scene& scene) {
    return scene.terrain.shader.empty() ? scene.terrain.layers : std::span<const Layer>();
}

std::vector<std::size_t> kernel_meshes(const Scene& scene) {
    std::vector<std::size_t> indices;
    for (const Draw& draw : draws_of(scene)) {
        if (draw.kernel == Kernel::mesh) indices.push_back(static_cast<std::size_t>(draw.owner));
    }
    return indices;
}

bool pages_are_read(const Scene& scene) {
    return !scene.volumes.empty() && std::ranges::any_of(draws_of(scene), &Draw::reads_pages);
}

bool needs_order(const Scene& scene) {
    const auto needs = [&](const Draw& draw) {
        const auto last = draw.passes.rbegin();
        return last != draw.passes.rend() &&
               (!last->state.is_opaque() || (draw.clip != nullptr && last->state.depth_test));
    };
    return scene.target->shows_depth || scene.target->shows_stencil ||
           std::ranges::any_of(draws_of(scene), needs);
}

}  // namespace gt
