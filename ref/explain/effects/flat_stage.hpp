#pragma once

#include <functional>

#include "shader/compile/compile.hpp"
#include "shader/program/program.hpp"

namespace gt {

/// A stage with nothing bound, whose inputs and results go by the names that an engine knows them by.
struct FlatStage {
    /// Of a vertex stage's outputs, only those that `reader` takes, if there is one.
    FlatStage(const CompiledShader& compiled, const ShaderModule& stage, const FlatStage* reader);

    /// The program with only this result. `texture_name` gives the name by which each read is compared.
    shader::Program with_result(
        const std::string& result,
        const std::function<std::string(const shader::SampledTexture&)>& texture_name) const;

    /// "fade, ground.fx:6"
    std::string describe(shader::Place place) const;

    /// Where an engine puts a uniform, a texture or a sampler, beyond its name.
    std::string placement(const std::string& name, std::uint32_t variable, std::size_t first) const;

    const CompiledShader& shader;
    const ShaderModule& module;
    shader::Program program;
    std::vector<std::string> results;  // The name of each of the program's.

    // What the results depend on.
    std::set<std::string> uniforms, textures;  // Separate samplers are among the textures.
    std::vector<const VaryingDeclaration*> inputs;
};

}  // namespace gt
