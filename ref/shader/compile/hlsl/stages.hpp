#pragma once

#include "shader/compile/hlsl/syntax.hpp"

/// From a parsed file to its compiled stages.
namespace gt::hlsl {

std::unique_ptr<Unit> read_unit(const ShaderSource& source, const std::filesystem::path& file,
                                const Defines& defines);

/// The stages that the source names, by its entry points or its technique.
CompiledShader compile_source(const ShaderSource& source);

/// A stage that the pass does not set is null.
CompiledShader compile_pass(const Unit& unit, const EffectPass& pass);

/// Adds one stage. A vertex stage takes the API of a pixel stage that is there already.
void compile_stage(const Unit& unit, const EntryCall& call, ShaderStage stage, CompiledShader& to);

/// The functions that give a colour or else a position, themselves or in a struct.
std::vector<std::string> entry_points(const Unit& unit, ShaderStage stage);

std::vector<std::string> faults_of(const Unit& unit);

}  // namespace gt::hlsl
