#include "scene/scene.hpp"

#include <algorithm>

namespace gt {
namespace {

const Mesh* first_blending_mesh(const Scene& scene) {
    const auto found = std::ranges::find_if(scene.meshes, [](const Mesh& m) { return m.blend.enabled; });
    return found == scene.meshes.end() ? nullptr : &*found;
}

}  // namespace

bool fault_applies(const Scene& scene, Fault fault) {
    const Technique& technique = scene.terrain.technique;
    const bool terrain400 = technique.family == Family::terrain400 && scene.terrain.shader.empty();
    switch (fault) {
        case Fault::biplanar_normal_not_coarsened:
        case Fault::biplanar_implicit_gradients:
            return terrain400 && technique.projected && scene.terrain.layers.size() > 3;
        case Fault::mesh_normal_tangent:
        case Fault::output_normal_tangent:
        case Fault::normal_green_flipped:
            return std::ranges::any_of(scene.meshes, [](const Mesh& mesh) { return mesh.shader.empty(); });
        default:
            if (fault < Fault::landscape_normal_tangent) return terrain400;
            return !scene.volumes.empty() && first_blending_mesh(scene) != nullptr;
    }
}

Faults applied_faults(const Scene& scene) {
    Faults faults;
    for (const Fault fault : all_faults()) {
        if (scene.faults.has(fault) && fault_applies(scene, fault)) faults.add(fault);
    }
    return faults;
}

std::vector<Volume> placed_volumes(const Scene& scene) {
    std::vector<Volume> volumes = scene.volumes;
    const bool misses = scene.faults.has(Fault::volume_misses_mesh);
    const bool shallow = scene.faults.has(Fault::volume_too_shallow);
    const Mesh* mesh = first_blending_mesh(scene);
    if (mesh == nullptr || !(misses || shallow)) return volumes;

    const auto centre = to_ground(scene.space, mesh->geometry->centre());
    for (Volume& volume : volumes) {
        if (misses) {
            const auto u = volume.u_axis();
            volume.origin = volume.origin + u * dot(centre - volume.origin, u);
        }
        if (shallow) volume.origin.z = scene.terrain.ground.height_at({centre.x, centre.y});
    }
    return volumes;
}

}  // namespace gt
