#include "app/cli/device_input.hpp"

#include "app/cli/endless_loops.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "load/load_scene.hpp"
#include "scene/frame_layout.hpp"

namespace gt::cli {

PreparedScene prepare_with_shaders(Gpu& gpu, const Context& context, const std::filesystem::path& file,
                                   const Scene& scene, const std::vector<std::filesystem::path>& shaders) {
    if (shaders.empty() || !has_shader(scene)) {
        PreparedScene prepared = gpu.prepare(scene, {.shaders = shaders});
        refuse_endless_loops(scene, prepared.user_passes());
        return prepared;
    }
    if (shaders.size() > 1)
        throw InputError(to_utf8(file) +
                         ": --shader takes the place of this scene's own shader, so give it once");
    LoadOptions options = context.load_options();
    options.swap = ShaderSwap{shaders[0]};
    Scene swapped = load_scene(file, options).scene;
    swapped.faults = scene.faults;
    return gpu.prepare(swapped);
}

}  // namespace gt::cli
