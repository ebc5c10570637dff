#pragma once

#include <optional>
#include <string>

#include "core/files.hpp"

namespace gt {

/// SPIR-V that came with no source, and GLSL that says the same, so that there is a line to point at.
struct ReadableSpirv {
    Bytes spirv;  // The same instructions, with the GLSL's lines and its names of local variables.
    std::string glsl;
};

/// Nothing if the module has lines already, or cannot be written as GLSL. `file` is the GLSL's name.
std::optional<ReadableSpirv> make_readable(const Bytes& spirv, const std::string& entry,
                                           const std::string& file);

}  // namespace gt
