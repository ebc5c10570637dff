#include "app/cli/endless_loops.hpp"

#include <algorithm>

#include "app/cli/pass_scene.hpp"
#include "render/render.hpp"
#include "shader/program/endless_loop.hpp"
#include "shader/program/lower.hpp"

namespace gt::cli {
namespace {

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
