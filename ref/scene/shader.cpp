#include "scene/shader.hpp"

#include <algorithm>

namespace gt {

std::vector<std::string> targets_of(std::span<const ShaderPass> passes, const ShaderPass& pass) {
    for (std::vector<std::string> names{pass.name};;) {
        const std::string next = pass.name + '[' + std::to_string(names.size()) + ']';
        const auto is_it = [&](const auto& texture) { return texture.second.pass == next; };
        const auto reads = [&](const ShaderPass& other) {
            return std::ranges::any_of(other.bindings.textures, is_it);
        };
        if (std::ranges::none_of(passes, reads)) return names;
        names.push_back(next);
    }
}

const VaryingDeclaration* feeding_output(const ShaderModule& vertex, const VaryingDeclaration& input) {
    const auto found = std::ranges::find_if(vertex.outputs, [&](const VaryingDeclaration& output) {
        if (!input.semantic.empty()) return output.semantic == input.semantic;
        if (input.location >= 0 && output.location >= 0) return output.location == input.location;
        return output.name == input.name;
    });
    return found == vertex.outputs.end() ? nullptr : &*found;
}

const VaryingDeclaration* second_source(const ShaderPass& pass) {
    if (!pass.state.uses_second_source()) return nullptr;
    const std::vector<VaryingDeclaration>& outputs = pass.pixel->outputs;
    auto found = std::ranges::find_if(outputs, [&](const VaryingDeclaration& output) {
        constexpr std::uint32_t decorate = 4U << 16U | 71U;  // OpDecorate, of four words.
        constexpr std::uint32_t index = 32;
        return !std::ranges::search(pass.pixel->spirv, std::array{decorate, output.span.variable, index, 1U})
                    .empty();
    });
    if (found == outputs.end()) found = std::ranges::find(outputs, 1, &VaryingDeclaration::location);
    return found == outputs.end() ? nullptr : &*found;
}

TexturePtr with_other_curve(const TexturePtr& texture, bool new_mips) {
    if (texture->is_constant()) return texture;
    Texels texels = texture->texels;
    const auto stored = static_cast<std::size_t>(std::max(texture->stored_levels, 1));
    if (new_mips && stored < texels.levels.size()) {
        texels.bytes.resize(texels.levels[stored].offset);
        texels.levels.resize(stored);
    }
    return make_texture(texture->name, std::move(texels), !texture->srgb, texture->chain);
}

const InputBinding& ShaderPass::binding_of(const VaryingDeclaration& input) const {
    static const InputBinding unbound;
    const auto found = inputs.find(input.name);
    return found == inputs.end() ? unbound : found->second;
}

}  // namespace gt
