#pragma once

#include <string>
#include <vector>

#include "scene/scene.hpp"
#include "shader/compile/compile.hpp"

namespace gt {

/// What the entry points use and the pass does not set.
struct Unbound {
    std::vector<const VaryingDeclaration*> inputs;
    std::vector<const UniformDeclaration*> uniforms;
    std::vector<const TextureDeclaration*> textures;

    std::size_t count() const { return inputs.size() + uniforms.size() + textures.size(); }
};

Unbound find_unbound(const CompiledShader& shader, const ShaderPass& pass);

/// TOML under `table` that sets each of them, from its name and type, to a value marked as a guess.
std::string guessed_tables(const CompiledShader& shader, const Unbound& unbound, std::string_view table,
                           Vec2d extent);

/// In quotes if TOML needs them.
std::string toml_key(const std::string& name);

}  // namespace gt
