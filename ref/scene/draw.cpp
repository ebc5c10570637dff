#include "scene/draw.hpp"

#include <algorithm>

#include "core/lists.hpp"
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

Kernel terrain_kernel(const Scene& scene, bool pages) {
    static constexpr std::array<std::string_view, 3> functions{"terrain_normals", "terrain_albedo",
                                                               "page_writer"};
    static constexpr std::array<std::string_view, 2> probes{"weight", "projection_weight"};
    const Terrain& terrain = scene.terrain;
    Kernel kernel{
        .functions = std::span(functions).first(pages ? 3 : 2), .probes = probes, .layers = terrain.layers};
    if (pages) kernel.faults.add(Fault::landscape_normal_tangent);
    if (terrain.technique.family != Family::terrain400) return kernel;
    const bool projects = terrain.technique.projected && terrain.layers.size() > 3;
    const Faults of_projection{Fault::biplanar_normal_not_coarsened, Fault::biplanar_implicit_gradients};
    for (const Fault fault : all_faults()) {
        if (fault < Fault::landscape_normal_tangent && (projects || !of_projection.has(fault)))
            kernel.faults.add(fault);
    }
    return kernel;
}

Kernel mesh_kernel(const Mesh& mesh, bool pages) {
    static constexpr std::array<std::string_view, 1> functions{"mesh_material"};
    static constexpr std::array<std::string_view, 2> probes{"page", "page_level"};
    Faults faults{Fault::mesh_normal_tangent, Fault::output_normal_tangent, Fault::normal_green_flipped};
    for (const Fault fault :
         {Fault::normal_not_renormalised, Fault::noise_ungated, Fault::fade_not_saturated}) {
        if (pages) faults.add(fault);
    }
    return {.functions = functions,
            .probes = probes,
            .faults = faults,
            .material = &mesh,
            .reads_tangents = true};
}

/// Gives the draw its passes or, if there are none, the kernel.
Draw with_program(Draw draw, const Scene& scene, std::span<const ShaderPass> passes, const Kernel& kernel) {
    if (passes.empty()) {
        draw.kernel = kernel;
        draw.kernel.outputs = std::span(built_in_layers).subspan(geometry_layers);
        draw.kernel.anisotropy = scene.anisotropy;
        return draw;
    }
    // Ours come before a user's or after them, and never between.
    const auto next = [&](auto from, bool is) {
        return std::ranges::find(from, passes.end(), is, &ShaderPass::ours);
    };
    const auto first = next(passes.begin(), false);
    draw.passes = passes;
    draw.user_passes = {first, next(first, true)};
    draw.last_pass = passes.last(1);
    draw.in_order = draw.in_order || !passes.back().state.is_opaque();
    if (draw.user_passes.size() < passes.size()) draw.table = {};
    return draw;
}

}  // namespace

const Heightfield no_grid{};
const MeshGeometry no_triangles{};
const ClipVertices no_clip_vertices{};

std::array<double, 4> Draw::input(const Scene& scene, const InputBinding& binding, std::size_t vertex) const {
    const InputSource source = binding.source;
    if (source == InputSource::recorded) return clip->pick(vertex, binding.swizzle);
    const MeshVertex at = vertex < grid->heights.size()
                              ? grid_vertex(*grid, scene.space, source, static_cast<int>(vertex))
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
    const bool pages = pages_are_read(scene);
    if (scene.has_camera()) {
        const Draw draw{.object = terrain_object,
                        .table = "terrain",
                        .noun = "terrain",
                        .label = "the terrain",
                        .grid = &scene.terrain.ground,
                        .writes_pages = pages};
        draws.push_back(with_program(draw, scene, scene.terrain.shader, terrain_kernel(scene, pages)));
    }
    int owner = 0;
    for (const Mesh& mesh : scene.meshes) {
        const Draw draw{.owner = owner++,
                        .object = mesh.object,
                        .table = "mesh",
                        .entry = mesh.object - first_mesh_object,
                        .name = mesh.name,
                        .label = mesh.name,
                        .triangles = mesh.geometry.get(),
                        .cull = mesh.two_sided ? Cull::none : Cull::back,
                        .reads_pages = mesh.blend.enabled};
        draws.push_back(with_program(draw, scene, mesh.shader, mesh_kernel(mesh, pages)));
    }
    for (const RecordedDraw& recorded : scene.recorded) {
        const Draw draw{.owner = owner,
                        .object = first_mesh_object + owner,
                        .table = "draw",
                        .entry = owner,
                        .name = recorded.name,
                        .label = recorded.name,
                        .if_nothing_shows = not_in_view,
                        .triangles = recorded.geometry.get(),
                        .clip = recorded.vertices.get(),
                        .cull = recorded.two_sided ? Cull::none : Cull::back,
                        .depth_test = scene.target->usual_depth_test(),
                        .in_order = true};
        draws.push_back(with_program(draw, scene, recorded.shader, {}));
        ++owner;
    }
    return draws;
}

std::vector<const ShaderPass*> user_passes(const Scene& scene) {
    std::vector<const ShaderPass*> passes;
    for (const Draw& draw : draws_of(scene)) {
        for (const ShaderPass& pass : draw.user_passes) passes.push_back(&pass);
    }
    return passes;
}

std::vector<int> owners_running(const Scene& scene, std::string_view function) {
    std::vector<int> owners;
    for (const Draw& draw : draws_of(scene)) {
        if (contains(draw.kernel.functions, function)) owners.push_back(draw.owner);
    }
    return owners;
}

std::span<const Layer> kernel_layers(const Scene& scene) { return draws_of(scene).front().kernel.layers; }

std::vector<std::string> kernel_probes(const Scene& scene) {
    std::vector<std::string> names;
    for (const Draw& draw : draws_of(scene)) {
        for (const std::string_view name : draw.kernel.probes) add_once(names, name);
    }
    return names;
}

bool pages_are_read(const Scene& scene) {
    return !scene.volumes.empty() &&
           std::ranges::any_of(scene.meshes, [](const Mesh& mesh) { return mesh.blend.enabled; });
}

bool uses_anisotropy(const Scene& scene) {
    const auto of_pass = [](const ShaderPass& pass) {
        return std::ranges::any_of(pass.bindings.textures,
                                   [](const auto& named) { return named.second.sampler.anisotropy > 1; }) ||
               std::ranges::any_of(pass.bindings.samplers,
                                   [](const auto& named) { return named.second.anisotropy > 1; });
    };
    return std::ranges::any_of(draws_of(scene), [&](const Draw& draw) {
        return draw.kernel.anisotropy > 1 || std::ranges::any_of(draw.passes, of_pass);
    });
}

bool needs_order(const Scene& scene) {
    for (const Draw& draw : draws_of(scene)) {
        for (const ShaderPass& last : draw.last_pass) {
            if (draw.in_order && (!last.state.is_opaque() || last.state.depth_test)) return true;
        }
    }
    return scene.target->shows_depth || scene.target->shows_stencil;
}

}  // namespace gt
