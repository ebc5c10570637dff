#pragma once

#include <array>
#include <map>
#include <string_view>

#include "scene/scene.hpp"

/// A kernel as ordinary passes, of our GLSL or of a user's functions in its place: docs/reference/passes.md.
namespace gt::witness {

/// A part of a built-in material that has a name.
struct Function {
    std::string_view name;
    std::array<std::size_t, 3> outputs;  // How many components are read at each location.
};

inline constexpr std::array<Function, 4> functions{{{"terrain_normals", {3}},
                                                    {"terrain_albedo", {4}},
                                                    {"page_writer", {4, 4}},
                                                    {"mesh_material", {4, 4, 1}}}};

/// Whether a kernel of the scene has that part.
bool runs(const Scene& scene, std::string_view function);

using Replacements = std::map<std::string_view, ShaderModulePtr>;  // By the function's name.

/// Turns each kernel that has one of these functions into passes. Throws InputError for a function whose
/// inputs or uniforms are not those of the material.
void replace_functions(Scene& scene, const Replacements& replacements);

/// Turns every kernel into passes.
Scene as_passes(Scene scene);

/// Our `terrain_normals` or `terrain_albedo`, as a user's would be.
ShaderModulePtr surface_function(const Scene& scene, std::string_view function);

/// The pass by which the terrain's kernel writes pages.
ShaderPass our_pages_pass(const Scene& scene);

}  // namespace gt::witness
