#pragma once

#include <vector>

#include "render/shade/height_splat.hpp"
#include "render/shade/lighting.hpp"
#include "scene/scene.hpp"
#include "texture/sampler.hpp"

namespace gt {

struct LayerSamplers {
    Sampler albedo, normal, roughness, weight;
    double log2_scale = 0;
    double log2_normal_scale = 0;
};

struct MeshSamplers {
    Sampler base_color, normal, orm;
};

/// A scene's samplers and uniforms, with its faults applied. It must not move: the samplers point into it.
struct Materials {
    Materials(const Scene& of, const Tolerances& tolerances);
    Materials(const Materials&) = delete;
    Materials& operator=(const Materials&) = delete;

    /// Terrain400's faults leave other techniques alone.
    bool has(Fault fault) const { return faults.has(fault); }

    const Scene& scene;
    const Terrain& terrain;
    Tolerances device;
    Faults faults;
    Sun sun;
    SplatSettings splat;
    int macrotexture_mode;

    std::vector<LayerSamplers> layers;
    std::array<Sampler, 2> masks;
    Sampler map_normal, atlas, info, water_depth, water_ramp;
    std::vector<MeshSamplers> meshes;
};

Sun sun_of(const Light& light);

}  // namespace gt
