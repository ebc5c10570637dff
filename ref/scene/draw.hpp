#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "scene/scene.hpp"

/// A scene as a list of draws: the one form in which it is rendered, captured, judged and explained.
namespace gt {

/// A built-in program. The reference has it as a C++ kernel, and a device as the GLSL of `witness`.
enum class Kernel { none, terrain400, terrain200, landscape, mesh };

/// It points into its scene.
struct Draw {
    static constexpr int grid_owner = -1;

    int owner = grid_owner;  // Counts up through the list, from 0 after a grid. A mesh's is its index.
    int object = 0;          // In the `object` layer.
    std::string_view table;  // That of a scene file which gives it.
    std::string_view name;

    // Geometry: a grid, or triangles.
    const Heightfield* grid = nullptr;
    const MeshGeometry* triangles = nullptr;
    const ClipVertices* clip =
        nullptr;             // Places the triangles, if neither the camera nor a vertex stage does.
    Cull cull = Cull::back;  // Unless a pass's state says.

    // Program: a kernel, or passes, each with its bindings, state and targets.
    Kernel kernel = Kernel::none;
    std::span<const ShaderPass> passes;
    bool reads_pages = false;

    std::size_t vertex_count() const {
        return grid != nullptr ? grid->heights.size() : triangles->vertices.size();
    }

    /// What an input of a first stage is fed at a vertex. A grid's vertices are numbered row by row.
    std::array<double, 4> input(const Scene& scene, const InputBinding& binding, std::size_t vertex) const;

    /// The pass that draws it into RVT pages.
    const ShaderPass& pages_writer() const;
};

/// In the order of the scene.
std::vector<Draw> draws_of(const Scene& scene);

/// Where the scene keeps the passes of the draw with this owner.
auto& passes_of(auto& scene, int owner) {
    const auto index = static_cast<std::size_t>(owner);
    if (owner == Draw::grid_owner) return scene.terrain.shader;
    return index < scene.meshes.size() ? scene.meshes[index].shader
                                       : scene.recorded[index - scene.meshes.size()].shader;
}

/// Every pass that is not ours.
std::vector<const ShaderPass*> user_passes(const Scene& scene);

/// The layers that a kernel blends, and the indices of the meshes that one draws.
std::span<const Layer> kernel_layers(const Scene& scene);
std::vector<std::size_t> kernel_meshes(const Scene& scene);

bool pages_are_read(const Scene& scene);

/// Whether a frame's pixels must take their fragments in order. Draws that are given by a camera then come
/// opaque ones first, as in an engine.
bool needs_order(const Scene& scene);

}  // namespace gt
