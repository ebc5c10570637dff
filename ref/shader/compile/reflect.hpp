#pragma once

#include "shader/compile/compile.hpp"
#include "shader/compile/spirv_code.hpp"

namespace gt::compile {

/// A stage on its way to a ShaderModule.
struct Stage {
    ShaderModule module;
    std::map<std::string, std::vector<double>> initial;  // Initialisers that the SPIR-V does not hold.
    std::set<std::string, std::less<>> blocks;
    std::set<std::filesystem::path> files;
    std::map<std::string, std::string, std::less<>> placements;
};

/// Stores `code` in the stage's module and lists what it declares. The module's stage and API must be set.
/// `file` is for messages.
void describe(const SpirvCode& code, const std::string& file, Stage& stage);

/// Validates it first.
void reflect(const SpirvCode& code, const std::string& file, Stage& stage);

/// What the validator finds wrong with a module of ours; empty if nothing. Loose uniforms are let through.
std::string fault_in_module(const ShaderModule& module);

}  // namespace gt::compile
