#include "exchange/export/export_shader.hpp"

#include <fmt/core.h>

#include "exchange/export/word_for.hpp"
#include "scene/scene_values.hpp"

namespace gt {
namespace {

Json sampler_json(const SamplerState& state) {
    Json address = Json::array();
    for (const Address axis : state.address)
        address.push_back(address_words.at(static_cast<std::size_t>(axis)));
    return {{"address", address},
            {"filter", filter_words.at(static_cast<std::size_t>(state.filter))},
            {"magnify_linear", state.magnify_linear.value_or(state.filter != Filter::point)},
            {"mips", state.mips},
            {"anisotropy", state.anisotropy},
            {"lod_bias", state.lod_bias},
            {"min_lod", state.min_lod},
            {"max_lod", state.max_lod},
            {"border", state.border},
            {"seamless", state.seamless},
            {"fixed_point", state.fixed_point},
            {"comparison", comparison_names.at(static_cast<std::size_t>(state.comparison))}};
}

Json binding_json(const TextureBinding& binding, const std::string& name,
                  const TextureExporter& export_texture) {
    Json out{{"shape", word_for(binding.shape, {"flat", "array", "volume", "cube", "cube_array"})},
             {"swizzle", binding.swizzle},
             {"sampler", sampler_json(binding.sampler)}};
    if (!binding.pass.empty()) out["pass"] = binding.pass;
    if (binding.ground) out["ground"] = word_for(*binding.ground, {"albedo", "normal", "state"});
    for (std::size_t i = 0; i < binding.slices.size(); ++i) {
        out["slices"].push_back(export_texture(
            binding.slices[i], binding.slices.size() == 1 ? name : fmt::format("{}_{}", name, i)));
    }
    return out;
}

Json input_json(const InputBinding& input) {
    return {{"source", word_for(input.source, {"constant", "position", "normal", "tangent", "bitangent", "uv",
                                               "view", "screen", "recorded"})},
            {"swizzle", input.swizzle},
            {"constant", input.constant}};
}

Json stage_file(const ShaderModulePtr& stage) {
    return stage && !stage->sources.empty() ? Json(stage->sources.front().name) : Json();
}

}  // namespace

Json passes_json(const Scene& scene, const ShaderPasses& passes, const std::string& owner,
                 const TextureExporter& export_texture) {
    Json list = Json::array();
    for (const ShaderPass& pass : passes) {
        Json out{{"name", pass.name},
                 {"file", stage_file(pass.pixel)},
                 {"vertex", stage_file(pass.vertex)},
                 {"storage", storage_names.at(static_cast<std::size_t>(pass.storage))},
                 {"write_mask", pass.state.outputs[0].write_mask}};
        for (const auto& [name, value] : settings_of(pass.state)) out["state"][name] = value;
        for (const char* table : {"inputs", "outputs", "uniforms", "textures", "samplers"})
            out[table] = Json::object();
        const Bindings bindings = bindings_of(scene, pass);
        for (const auto& [name, input] : pass.inputs) out["inputs"][name] = input_json(input);
        for (const auto& [location, layer] : pass.outputs) out["outputs"][std::to_string(location)] = layer;
        for (const auto& [name, numbers] : bindings.numbers) out["uniforms"][name] = numbers;
        for (const auto& [name, state] : bindings.samplers) out["samplers"][name] = sampler_json(state);
        for (const auto& [name, binding] : bindings.textures) {
            // By number, since a shader's names may differ only in letter case.
            const std::string file =
                fmt::format("{}_pass{}_texture{}", owner, list.size(), out["textures"].size());
            out["textures"][name] = binding_json(binding, file, export_texture);
        }
        list.push_back(out);
    }
    return list;
}

}  // namespace gt
