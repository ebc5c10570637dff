#include "scene/scene.hpp"
#include "scene/draw.hpp"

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
    const std::vector<Draw> draws = draws_of(scene);
    const auto runs = [&](Kernel kernel) { return std::ranges::count(draws, kernel, &Draw::kernel) > 0; };
    const bool terrain400 = runs(Kernel::terrain400);
    switch (fault) {
        case Fault::biplanar_normal_not_coarsened:
        case Fault::biplanar_implicit_gradients:
            return terrain400 && technique.projected && scene.terrain.layers.size() > 3;
        case Fault::mesh_normal_tangent:
        case Fault::output_normal_tangent:
        case Fault::normal_green_flipped:
            return runs(Kernel::mesh);
        case Fault::normal_not_renormalised:
        case Fault::noise_ungated:
        case Fault::fade_not_saturated:
            return runs(Kernel::mesh) && pages_are_read(scene);
        case Fault::landscape_normal_tangent:
            return !kernel_layers(scene).empty() && pages_are_read(scene);
        default:
            return fault < Fault::landscape_normal_tangent ? terrain400 : pages_are_read(scene);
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
