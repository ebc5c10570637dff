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
    bool names_vertex_stage = false;  // Its technique does.
};

/// Validates `code`, stores it in the stage's module and lists what it declares. The module's stage and API
/// must be set. `file` is for messages.
void reflect(const SpirvCode& code, const std::string& file, Stage& stage);

}  // namespace gt::compile
