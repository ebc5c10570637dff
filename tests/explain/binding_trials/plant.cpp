#include "plant.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "scene/scene_values.hpp"

namespace gt::trials {
namespace {

template <class Item>
const Item& any_of(const std::vector<Item>& items, Dice& dice) {
    return items[dice.below(static_cast<int>(items.size()))];
}

/// As if the file had been saved with another green, or loaded with the other sRGB flag.
TexturePtr reloaded(const Texture& texture, bool flip_green, bool srgb) {
    Texels texels = texture.texels;
    const auto stored = static_cast<std::size_t>(texture.stored_levels);
    if (stored < texels.levels.size()) texels.bytes.resize(texels.levels[stored].offset);
    texels.levels.resize(stored);
    for (std::size_t i = 1; flip_green && i < texels.bytes.size(); i += 4)
        texels.bytes[i] = 255 - texels.bytes[i];
    return make_texture(texture.name, texels, srgb);
}

bool plant_in_texture(const std::string& cause, TextureBinding& binding, Dice& dice) {
    SamplerState& sampler = binding.sampler;
    for (TexturePtr& slice : binding.slices) {
        const bool bytes = !slice->is_constant() && slice->texels.format == TexelFormat::rgba8;
        if (!bytes && (cause == "texture-srgb" || cause == "texture-green-flipped")) return false;
        if (cause == "texture-srgb") slice = reloaded(*slice, false, !slice->srgb);
        if (cause == "texture-green-flipped") slice = reloaded(*slice, true, slice->srgb);
        if (cause == "texture-unbound") slice = constant_texture({0, 0, 0, 1});
    }
    if (cause == "texture-channels-swapped")
        std::swap(binding.swizzle[dice.below(2)], binding.swizzle[2 + dice.below(2)]);
    if (cause == "texture-address")
        sampler.address.fill(sampler.address[0] == Address::wrap
                                 ? dice.one_of({Address::clamp, Address::mirror})
                                 : Address::wrap);
    if (cause == "texture-no-mips") sampler.mips = false;
    if (cause == "lod-bias") sampler.lod_bias += dice.one_of({-2.0, -1.0, -0.5, 0.5, 1.0, 2.0});
    if (cause == "anisotropy") sampler.anisotropy = sampler.anisotropy == 1 ? dice.one_of({4, 8, 16}) : 1;
    return true;
}

bool plant_in_uniform(const Scene& scene, const ShaderPass& pass, Dice& dice, PlantedBinding& planted) {
    std::vector<UniformDeclaration> uniforms = pass.pixel->uniforms;
    if (pass.vertex) std::ranges::copy(pass.vertex->uniforms, std::back_inserter(uniforms));
    Bindings bindings = bindings_of(scene, pass);
    const bool transpose = planted.cause == "matrix-transposed";
    std::erase_if(uniforms, [&](const UniformDeclaration& u) {
        return !u.used || u.type != ScalarType::real || bindings.numbers[u.name].empty() ||
               (u.rows > 1) != transpose || (transpose && u.rows != u.columns);
    });
    if (uniforms.empty()) return false;
    const UniformDeclaration& uniform = any_of(uniforms, dice);
    std::vector<double> values = bindings.numbers[uniform.name];
    for (int i = 0; transpose && i < uniform.rows; ++i) {
        for (int j = 0; j < i; ++j) std::swap(values[i * uniform.rows + j], values[j * uniform.rows + i]);
    }
    if (!transpose) {  // Three digits, from 1.3 to 4 times too large or too small.
        double& value = values[dice.below(static_cast<int>(values.size()))];
        const double factor = dice.between(1.3, 4);
        const double wrong = dice.chance(0.5) ? value * factor : value / factor;
        planted.detail = fmt::format("{:.3g} for {:.3g}", wrong, value);
        value = std::stod(planted.detail);
    }
    for (ShaderPass& each : passes_of(planted.drawn)) {
        each.scene_values.erase(uniform.name);
        each.bindings.numbers[uniform.name] = values;
    }
    planted.subjects = {uniform.name};
    return true;
}

/// An engine binds a texture once, for every pass that reads it.
void rebind(Scene& scene, const std::string& name, const TextureBinding& old, const TextureBinding& wrong) {
    for (ShaderPass& pass : passes_of(scene)) {
        const auto found = pass.bindings.textures.find(name);
        if (found != pass.bindings.textures.end() && found->second.slices == old.slices)
            found->second = wrong;
    }
}

}  // namespace

ShaderPasses& passes_of(Scene& scene) {
    return scene.terrain.shader.empty() ? scene.meshes.at(0).shader : scene.terrain.shader;
}

std::optional<PlantedBinding> plant_binding(const Scene& scene, Dice& dice) {
    PlantedBinding planted{
        .cause = dice.one_of({"texture-srgb", "textures-swapped", "texture-green-flipped",
                              "texture-channels-swapped", "texture-unbound", "texture-address",
                              "texture-no-mips", "lod-bias", "anisotropy", "uniform-mistyped",
                              "uniform-mistyped", "matrix-transposed"}),
        .drawn = scene};
    const ShaderPass pass = passes_of(planted.drawn).back();
    if (planted.cause == "uniform-mistyped" || planted.cause == "matrix-transposed")
        return plant_in_uniform(scene, pass, dice, planted) ? std::optional(planted) : std::nullopt;

    std::vector<std::string> names;
    for (const auto& [name, binding] : pass.bindings.textures) {
        if (!binding.slices.empty()) names.push_back(name);
    }
    planted.subjects = {any_of(names, dice)};
    const TextureBinding& given = pass.bindings.textures.at(planted.subjects[0]);
    TextureBinding binding = given;
    if (planted.cause == "textures-swapped") {
        planted.subjects.push_back(any_of(names, dice));
        const TextureBinding& other_given = pass.bindings.textures.at(planted.subjects[1]);
        TextureBinding other = other_given;
        if (other.slices == binding.slices || other.shape != binding.shape) return std::nullopt;
        std::swap(binding.slices, other.slices);
        rebind(planted.drawn, planted.subjects[1], other_given, other);
    }
    if (!plant_in_texture(planted.cause, binding, dice)) return std::nullopt;
    rebind(planted.drawn, planted.subjects[0], given, binding);
    return planted;
}

}  // namespace gt::trials
