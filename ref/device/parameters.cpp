#include "device/parameters.hpp"

#include <fmt/core.h>

namespace gt::gl {

std::vector<Define> scene_defines(const Scene& scene) {
    std::vector<Define> defines = fault_defines(applied_faults(scene));
    const auto define = [&](const char* name, auto value) {
        defines.push_back({name, std::to_string(static_cast<int>(value))});
    };
    const Terrain& terrain = scene.terrain;
    define("TERRAIN400", Family::terrain400);
    define("LANDSCAPE", Family::landscape);
    define("FAMILY", terrain.technique.family);
    define("PROJECTED", terrain.technique.projected);
    define("LAYERS", terrain.layers.size());
    define("WATER", terrain.water.has_value());
    define("ABSORBING_WATER", scene.light.intensity > 2.1);  // Decided here, where 2.1 is not rounded.
    define("SHADER_PAGE", !terrain.shader.empty());
    define("VOLUMES", scene.volumes.size());

    std::string each_layer;
    for (std::size_t j = 0; j < terrain.layers.size(); ++j) each_layer += fmt::format("M({}) ", j);
    defines.push_back({"EACH_LAYER(M)", each_layer});
    return defines;
}

Uniforms to_uniforms(const Bindings& bindings, Textures& textures) {
    Uniforms uniforms;
    for (const auto& [name, numbers] : bindings.numbers)
        uniforms[name].numbers.assign(numbers.begin(), numbers.end());
    for (const auto& [name, texture] : bindings.textures) uniforms[name] = textures.bind(texture);
    return uniforms;
}

}  // namespace gt::gl
