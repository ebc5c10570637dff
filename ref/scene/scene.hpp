#pragma once

#include <string>
#include <vector>

#include "scene/camera.hpp"
#include "scene/fault.hpp"
#include "scene/light.hpp"
#include "scene/mesh.hpp"
#include "scene/recorded_draw.hpp"
#include "scene/space.hpp"
#include "scene/terrain.hpp"
#include "scene/volume.hpp"

namespace gt {

/// Everything that decides a frame, as the user described it. Copies share their textures and mesh geometry.
/// scene/draw.hpp gives the form in which it is drawn.
struct Scene {
    std::string name;
    Space space = Space::faf;
    Camera camera;
    Light light;
    Terrain terrain;
    std::vector<Volume> volumes;
    std::vector<Mesh> meshes;

    // How layer and mesh textures are read. Map-wide textures are always trilinear.
    Filter filter = Filter::trilinear;
    int anisotropy = 1;

    Faults faults;

    /// In place of a terrain and meshes. The camera then gives only the size.
    std::vector<RecordedDraw> recorded;
    std::shared_ptr<const DrawTarget> target = std::make_shared<DrawTarget>();

    bool has_camera() const { return recorded.empty(); }
};

/// Whether the scene runs the code that a fault changes. It may still not show.
bool fault_applies(const Scene& scene, Fault fault);

/// Those of the scene's faults that apply to it.
Faults applied_faults(const Scene& scene);

/// The scene's volumes, misplaced if one of the two volume faults is on.
std::vector<Volume> placed_volumes(const Scene& scene);

}  // namespace gt
