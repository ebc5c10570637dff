#include "app/cli/pass_scene.hpp"

#include <string>
#include <utility>
#include <vector>

#include "scene/built_in_bindings.hpp"

namespace gt::cli {
namespace {

/// The function as the only pass of an object that has these bindings.
ShaderPass bound_pass(ShaderPass pass, const Scene& scene, Bindings own) {
    own.numbers.merge(scene_bindings(scene).numbers);
    own.numbers["origin"] = {0, 0, 0};
    own.textures["ground_albedo"].ground = GroundBuffer::albedo;
    own.textures["ground_normal"].ground = GroundBuffer::normal;
    own.textures["ground_state"].ground = GroundBuffer::state;
    pass.name.clear();
    pass.bindings.textures = std::move(own.textures);
    for (const auto& [name, values] : own.numbers) {
        std::vector<double>& whole =
            pass.bindings.numbers[name.substr(0, name.find('['))];  // Elements are in order.
        whole.insert(whole.end(), values.begin(), values.end());
    }
    for (const VaryingDeclaration& output : pass.pixel->outputs)
        pass.outputs[output.location] = "out" + std::to_string(output.location);
    return pass;
}

}  // namespace

Scene with_pass_as_shader(const Scene& scene, const ShaderPass& pass) {
    Scene trial = scene;
    if (pass.name == "mesh_material") {
        for (Mesh& mesh : trial.meshes) mesh.shader = {bound_pass(pass, scene, mesh_bindings(scene, mesh))};
    } else {
        trial.terrain.shader = {bound_pass(pass, scene, terrain_bindings(scene))};
        trial.meshes.clear();
    }
    return trial;
}

}  // namespace gt::cli
