#include "witness/bind.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "scene/built_in_bindings.hpp"

namespace gt::witness {
namespace {

struct FedInput {
    std::string_view name;
    std::string_view semantic;
    InputSource source;
};

constexpr auto fed_inputs = std::to_array<FedInput>({{"v_offset", "TEXCOORD0", InputSource::offset},
                                                     {"v_normal", "TEXCOORD1", InputSource::normal},
                                                     {"v_tangent", "TEXCOORD2", InputSource::tangent},
                                                     {"v_bitangent", "TEXCOORD3", InputSource::bitangent},
                                                     {"v_uv", "TEXCOORD4", InputSource::uv},
                                                     {"v_to_eye", "", InputSource::view}});

InputSource source_of(const ShaderModule& module, const VaryingDeclaration& input) {
    const bool by_name = input.semantic.empty();
    const auto* const fed = std::ranges::find(fed_inputs, by_name ? input.name : input.semantic,
                                              by_name ? &FedInput::name : &FedInput::semantic);
    if (fed != fed_inputs.end() && input.span.count <= 4) return fed->source;
    throw InputError(fmt::format("{}: there is no input \"{}\"; the inputs are {}", module.sources[0].name,
                                 input.name,
                                 by_name ? "v_offset, v_normal, v_tangent, v_bitangent and v_uv"
                                         : "those with the semantics TEXCOORD0 to TEXCOORD4, and VPOS"));
}

[[noreturn]] void refuse_slot(const Bindings& table, const ShaderModule& module, const std::string& name) {
    const std::string& file = module.sources[0].name;
    for (const std::string& slot : {name, element(name, 0)}) {
        const std::size_t count = table.numbers.contains(slot) ? table.numbers.at(slot).size() : 0;
        if (count == 0 && !table.textures.contains(slot)) continue;
        throw InputError(fmt::format("{}: \"{}\" has the wrong type; it is {}", file, slot,
                                     count == 0   ? "a sampler2D"
                                     : count == 1 ? "one number"
                                                  : fmt::format("a vector of {}", count)));
    }
    std::vector<std::string_view> known;
    for (const auto& entry : table.numbers) known.emplace_back(entry.first);
    for (const auto& entry : table.textures) known.emplace_back(entry.first);
    throw InputError(fmt::format(
        "{}: this pass of this scene has no uniform \"{}\"; the nearest is \"{}\". A value of your own must "
        "be const in GLSL and static const in HLSL",
        file, name, nearest_word(name, known)));
}

/// The table has an entry for each element of an array.
std::vector<double> numbers_for(const Bindings& table, const ShaderModule& module,
                                const UniformDeclaration& uniform) {
    auto entry = table.numbers.find(uniform.elements == 1 && table.numbers.contains(uniform.name)
                                        ? uniform.name
                                        : element(uniform.name, 0));
    if (entry == table.numbers.end() || entry->second.size() * uniform.elements != uniform.span.count)
        refuse_slot(table, module, uniform.name);
    std::vector<double> numbers;
    for (std::size_t i = 1; entry != table.numbers.end();
         entry = table.numbers.find(element(uniform.name, i++)))
        numbers.insert(numbers.end(), entry->second.begin(), entry->second.end());
    numbers.resize(uniform.span.count);
    return numbers;
}

}  // namespace

ShaderPass bound_to(const Bindings& table, ShaderModulePtr module, std::string_view name) {
    ShaderPass pass{.name = std::string(name), .pixel = std::move(module)};
    const ShaderModule& stage = *pass.pixel;
    const bool on_pages =
        name == pages_pass;  // Far from the camera, perhaps, so their origin is the world's.
    for (const VaryingDeclaration& input : stage.inputs) {
        if (!input.used) continue;
        const InputSource source = source_of(stage, input);
        pass.inputs[input.name] = {on_pages && source == InputSource::offset ? InputSource::position
                                                                             : source};
    }
    for (const UniformDeclaration& uniform : stage.uniforms) {
        if (!uniform.used) continue;
        pass.bindings.numbers[uniform.name] = numbers_for(table, stage, uniform);
        if (uniform.name == "origin" && !on_pages)
            pass.scene_values[uniform.name] = {SceneValue::Kind::camera_position};
        if (uniform.name == "forward") pass.scene_values[uniform.name] = {SceneValue::Kind::camera_forward};
        if (uniform.name == "screen_size") pass.scene_values[uniform.name] = {SceneValue::Kind::size};
    }
    for (const TextureDeclaration& texture : stage.textures) {
        for (int i = 0; texture.used && i < std::max(texture.elements, 1); ++i) {
            const auto entry =
                table.textures.find(texture.elements > 0 ? element(texture.name, i) : texture.name);
            if (i == 0 && (entry == table.textures.end() || texture.shape != TextureShape::flat))
                refuse_slot(table, stage, texture.name);
            if (entry != table.textures.end()) pass.bindings.textures.insert(*entry);
        }
    }
    return pass;
}

}  // namespace gt::witness
