#include "app/cli/device_input.hpp"

#include <algorithm>

#include "image/frame.hpp"
#include "render/render.hpp"
#include "scene/draw.hpp"
#include "scene/scene_values.hpp"
#include "shader/program/endless_loop.hpp"
#include "shader/program/lower.hpp"

namespace gt::cli {

void refuse_endless_loops(const Scene& scene) {
    // Lowering unrolls the loops that uniforms bring to an end, and refuses those that have no way out.
    const auto has_loop_that_pixels_decide = [&](const ShaderPass* pass) {
        shader::LowerOptions options;
        for (std::size_t i = 0; i < pass->pixel->outputs.size(); ++i) options.wanted.push_back({.index = i});
        const shader::Program program = shader::lower(*pass->pixel, bindings_of(scene, *pass), options);
        return std::ranges::count(program.instructions, shader::Op::loop, &shader::Instruction::op) > 0;
    };
    try {
        if (std::ranges::any_of(user_passes(scene), has_loop_that_pixels_decide)) render(scene);
    } catch (const shader::EndlessLoop&) {
        throw;
    } catch (const InputError&) {
        return;  // The device may draw what we cannot evaluate, since the scene's own program judges it.
    }
}

Image capture_shaders(Gpu& gpu, const LoadedScene& tested, std::vector<std::string>& notes) {
    refuse_endless_loops(tested.scene);
    PreparedScene prepared = gpu.prepare(tested.scene);
    prepared.draw();
    std::ranges::copy(prepared.notes(), std::back_inserter(notes));
    Image capture = prepared.read();
    for (const std::string& layer : tested.unwritten) {
        const std::vector<std::string>& names = built_in_layout().find(layer)->channels;
        std::erase_if(capture.channels,
                      [&](const Channel& channel) { return std::ranges::count(names, channel.name) > 0; });
    }
    return capture;
}

}  // namespace gt::cli
