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
    // These befall the ground buffers and the pages, whatever programs write and read them.
    if (fault == Fault::noise_from_texture || fault >= Fault::colour_pages_empty)
        return pages_are_read(scene);
    return std::ranges::any_of(draws_of(scene),
                               [&](const Draw& draw) { return draw.kernel.faults.has(fault); });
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
