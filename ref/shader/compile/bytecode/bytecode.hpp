#pragma once

#include "shader/compile/compile.hpp"

/// Shaders that Microsoft's compilers made: for Direct3D 9, DXBC and DXIL. vkd3d-compiler translates them.
namespace gt {

/// By its first bytes.
bool is_bytecode_file(const std::filesystem::path& file);

/// Refuses a file that holds another stage than `stage`.
ShaderModulePtr compile_bytecode(const ShaderSource& source, const std::filesystem::path& file,
                                 std::optional<ShaderStage> stage, CompiledShader& compiled);

/// Whichever stage the source's file holds. The other is null.
CompiledShader compile_bytecode_alone(const ShaderSource& source);

}  // namespace gt
