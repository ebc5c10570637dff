#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "image/frame.hpp"
#include "scene/scene.hpp"

/// A scene as a list of draws: the one form in which it is rendered, captured, judged and explained.
namespace gt {

inline constexpr std::string_view sees_only_sky =
    "the camera sees only sky, and may face away or be inside the ground";
inline constexpr std::string_view not_in_view = "no pixel in view shows it";

/// A built-in program. The reference has it as a C++ kernel, and a device as the GLSL of `witness`. A draw of
/// passes has one with nothing in it.
struct Kernel {
    std::span<const std::string_view> functions;  // Its parts, by the names that --shader knows.
    std::span<const BuiltInLayer> outputs;
    std::span<const std::string_view> probes;  // Those of its values that are shown as layers.
    Faults faults;                             // Those that it has a switch for.
    std::span<const Layer> layers;             // Those that it blends.
    const Mesh* material = nullptr;            // Null for the terrain's.
    bool reads_tangents = false;
    int anisotropy = 1;
};

extern const Heightfield no_grid;
extern const MeshGeometry no_triangles;
extern const ClipVertices no_clip_vertices;

/// It points into its scene. No pointer of its own is null: what it lacks is empty.
struct Draw {
    static constexpr int grid_owner = -1;

    int owner = grid_owner;  // Counts up through the list, from 0 after a grid. A mesh's is its index.
    int object = 0;          // In the `object` layer.

    // For messages, and for edits to the scene file.
    std::string_view table;  // That which binds its passes. Empty where they are bound as a kernel is.
    int entry = 0;           // Among the tables of that name.
    std::string_view noun = "mesh", name, label;  // The terrain has no name, and the label "the terrain".
    std::string_view if_nothing_shows = sees_only_sky;

    // Geometry.
    const Heightfield* grid = &no_grid;
    const MeshGeometry* triangles = &no_triangles;
    const ClipVertices* clip = &no_clip_vertices;  // Without any, the camera or a vertex stage places it.

    // State, unless a pass's says otherwise.
    Cull cull = Cull::back;
    Comparison depth_test = Comparison::less;
    bool in_order =
        false;  // It keeps its place in the list. The others come first, as an engine's opaque ones.

    // Program: a kernel, or passes, each with its bindings, state and targets.
    Kernel kernel;
    std::span<const ShaderPass> passes;
    std::span<const ShaderPass> user_passes;  // Those that are traced, linted and counted.
    std::span<const ShaderPass> last_pass;    // The one that draws the frame, or none.

    bool reads_pages = false, writes_pages = false;

    std::size_t vertex_count() const { return grid->heights.size() + triangles->vertices.size(); }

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

/// The owners of the draws whose kernels have a function of that name.
std::vector<int> owners_running(const Scene& scene, std::string_view function);

/// Of all the scene's kernels: the layers that they blend, the indices of their meshes, and their probes.
std::span<const Layer> kernel_layers(const Scene& scene);
inline std::vector<int> kernel_meshes(const Scene& scene) { return owners_running(scene, "mesh_material"); }
std::vector<std::string> kernel_probes(const Scene& scene);

bool pages_are_read(const Scene& scene);
bool uses_anisotropy(const Scene& scene);

/// Whether a frame's pixels must take their fragments in order.
bool needs_order(const Scene& scene);

}  // namespace gt
