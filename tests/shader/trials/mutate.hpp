#pragma once

#include <string>
#include <vector>

#include "scene/shader_module.hpp"

namespace gt::trials {

/// One small change to a shader's main file.
struct Mutation {
    int line = 0;
    std::size_t at = 0;  // In the file's text.
    std::string before, after;
};

/// On each line that made code: a constant a tenth larger, another swizzle, another operator, and the
/// statement dropped. Some will not compile.
std::vector<Mutation> mutations_of(const ShaderModule& module, const std::string& text);

}  // namespace gt::trials
