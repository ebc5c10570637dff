#pragma once

#include "shader/compile/reflect.hpp"

/// One stage of each language.
namespace gt::compile {

struct StageRequest {
    const ShaderSource& source;
    ShaderStage stage = ShaderStage::pixel;
    std::filesystem::path file;
    std::string entry;  // May be empty.
    Defines defines;
};

/// OpenGL's unless `vulkan` is set or the source uses what only Vulkan has.
Stage compile_glsl(const StageRequest& request, bool vulkan);

/// `api` is the pixel stage's, for a vertex stage. What the file says as an effect goes into `compiled`.
Stage compile_hlsl(const StageRequest& request, std::optional<Api> api, CompiledShader& compiled);

/// A vertex stage does not say whose conventions it follows, so it takes `api`.
Stage read_spirv(const StageRequest& request, Api api);

}  // namespace gt::compile
