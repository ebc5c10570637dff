#include "app/cli/endless_loops.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "render/render.hpp"
#include "scene/built_in_bindings.hpp"
#include "shader/program/endless_loop.hpp"
#include "shader/program/lower.hpp"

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

/// Lowering unrolls the loops that uniforms bring to an end, and refuses those that have no way out.
bool has_loop_that_pixels_decide(const ShaderPass& pass) {
    shader::LowerOptions options;
    for (std::size_t i = 0; i < pass.pixel->outputs.size(); ++i) options.wanted.push_back({.index = i});
    const shader::Program program = shader::lower(*pass.pixel, pass.bindings, options);
    return std::ranges::count(program.instructions, shader::Op::loop, &shader::Instruction::op) > 0;
}

void evaluate_loops(const Scene& scene, const ShaderPass& pass) {
    const Scene trial = with_pass_as_shader(scene, pass);
    const auto must_run = [](const ShaderPasses& shader) {
        return std::ranges::any_of(shader, has_loop_that_pixels_decide);
    };
    if (must_run(trial.terrain.shader) || std::ranges::any_of(trial.meshes, must_run, &Mesh::shader))
        render(trial);
}

}  // namespace

Scene with_pass_as_shader(const Scene& scene, const ShaderPass& pass) {
    Scene trial = scene;
    if (pass.name == "mesh_material") {
        for (Mesh& mesh : trial.meshes) mesh.shader = {bound_pass(pass, scene, mesh_bindings(scene, mesh))};
    } else {
        trial.meshes.clear();
        trial.terrain.shader = {bound_pass(pass, scene, terrain_bindings(scene))};
    }
    return trial;
}

void refuse_endless_loops(const Scene& scene, const ShaderPasses& passes) {
    for (const ShaderPass& pass : passes) {
        try {
            evaluate_loops(scene, pass);
        } catch (const shader::EndlessLoop&) {
            throw;
        } catch (const InputError&) {
            continue;  // The device may draw what we cannot evaluate; the built-in formula judges it.
        }
    }
}

}  // namespace gt::cli
