#pragma once

#include "shader/compile/bytecode/records.hpp"
#include "shader/compile/reflect.hpp"

namespace gt::bytecode {

/// Gives vkd3d's SPIR-V the interface of the shader's source: named uniforms in place of buffers of
/// registers, and named textures. Adds what Direct3D 9 means and vkd3d leaves out. `listing` is its
/// disassembly.
void restore_interface(const Records& records, std::string_view listing, compile::SpirvCode& code,
                       compile::Stage& stage, CompiledShader& compiled);

/// Once the stage is reflected.
void name_varyings(const Records& records, const compile::SpirvCode& code, ShaderModule& module);

}  // namespace gt::bytecode
