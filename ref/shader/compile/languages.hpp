#pragma once

#include "shader/compile/reflect.hpp"

/// One stage of each language that has no effects.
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

/// A vertex stage does not say whose conventions it follows, so it takes `api`.
Stage read_spirv(const StageRequest& request, Api api);

}  // namespace gt::compile
