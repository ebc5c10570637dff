#pragma once

#include <set>
#include <span>

#include "load/scene/read_texture.hpp"
#include "shader/compile/compile.hpp"

/// A shader's table in a scene, laid over a pass that is empty or that holds what an engine supplies.
namespace gt {

struct Binder {
    const Setting& settings;
    const CompiledShader& shader;
    TextureReader& textures;
    ShaderPass& pass;
    bool lenient = false;  // A name that the shader does not declare is no error.

    /// Unless lenient, refuses an entry that names none of `declared`. `kind` is "uniform", "input", ...
    void refuse_unknown(const Setting& entry, std::string_view kind,
                        const std::vector<std::string>& declared) const;
};

/// One of a module's lists, over both stages.
template <class Declaration>
std::vector<const Declaration*> declarations(const CompiledShader& shader,
                                             std::vector<Declaration> ShaderModule::*list) {
    std::vector<const Declaration*> all;
    for (const ShaderModule* stage : {shader.vertex.get(), shader.pixel.get()}) {
        if (stage == nullptr) continue;
        for (const Declaration& declaration : stage->*list) all.push_back(&declaration);
    }
    return all;
}

/// Refuses an entry that names none of `declared`, which are all that `owner` has of that kind.
[[noreturn]] void refuse_name(const Setting& entry, std::string_view kind, const std::string& owner,
                              const std::set<std::string>& declared);

/// The entries of a table whose keys are a shader's names.
std::vector<Setting> named_entries(const Setting& table);

/// Refuses a shader that uses what neither `settings` nor `pass` sets.
ShaderPass bound_pass(const Setting& settings, const CompiledShader& compiled, ShaderPass pass, bool lenient,
                      TextureReader& textures);

void bind_inputs(const Binder& binder);
void bind_outputs(const Binder& binder);
void bind_uniforms(const Binder& binder);

/// Textures and separate samplers.
void bind_textures(const Binder& binder);

/// Files, generators or constants. The entry's keys are laid over `binding`'s sampler and over `srgb`.
TextureBinding read_texture_binding(const Setting& entry, TextureBinding binding, bool srgb,
                                    TextureReader& textures);

/// The name that a scene usually gives a texture: that of the effect's `texture`, if its state names one.
std::string texture_key(const CompiledShader& shader, const TextureDeclaration& texture);

/// The scene's `[sampler]`, under the state that an effect gives this sampler.
SamplerState default_sampler(const Scene& scene, const CompiledShader& shader, const std::string& name);

/// `state` under the keys of a scene's table.
SamplerState read_sampler_state(const Setting& table, SamplerState state);

// In the order of their enums.
inline constexpr auto magnify_words = std::to_array<std::string_view>({"point", "linear"});

inline constexpr auto sampler_keys =
    std::to_array<std::string_view>({"address", "filter", "anisotropy", "mips", "bias", "border", "compare",
                                     "magnify", "min_lod", "max_lod", "seamless", "fixed_point", "swizzle"});

}  // namespace gt
